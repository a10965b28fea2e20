"""Naming other inputs and outputs, and telling formats apart."""

import numpy as np
import pytest

import onnx_net
import tflite_net
import weebill
from forms import converted


def onnx_file():
    net = onnx_net.Net()
    first = net.Cast(net.Odd(net.input((2, 3))), to=1)
    a, b = net.Split(net.Neg(first), axis=0, num_outputs=2, outputs=2)
    last = net.Sub(net.Mul(a, net.input((1, 3))), b)
    return net.file(net.Odd(last)), first, a, "x1", last


def tflite_file():
    net = tflite_net.Net()
    first = net.Odd(net.input((2, 3)))
    a, b = net.SPLIT(0, net.NEG(first), like=1, outputs=2, options="Split", numSplits=2)
    other = net.input((1, 3))
    last = net.SUB(net.MUL(a, other, options="Mul"), b, options="Sub")
    net.tensors[first].shape, net.tensors[a].shape = [2, 3], [1, 3]
    return net.file(net.Odd(last)), *(f"t{index}" for index in (first, a, other, last))


@pytest.mark.parametrize("make", [onnx_file, tflite_file])
def test_what_lies_outside_need_not_be_supported(make):
    file, first, part, other, last = make()
    x, factor = np.float32([[1, 2, 3], [4, 5, 6]]), np.float32([[2, 2, 2]])
    session = weebill.Session(file, inputs=[first], outputs=[last, part])
    assert [port.name for port in session.get_inputs()] == [first, other]
    np.testing.assert_array_equal(session.run(None, {first: x, other: factor}), [[[2, 1, 0]], [[-1, -2, -3]]])
    # The node that gives it still runs, for its other output.
    session = weebill.Session(file, inputs=[part, first], outputs=last)
    assert session.run(None, {first: x, part: factor, other: factor})[0].tolist() == [[8, 9, 10]]
    assert [port.name for port in weebill.Session(file, inputs=first, outputs=part).get_inputs()] == [first]
    for options, phrase in [
        ({"outputs": last}, "Odd in"),
        ({"inputs": ["nothing"]}, 'no tensor "nothing"'),
        ({"outputs": ["nothing"]}, 'no tensor "nothing"'),
        ({"inputs": [first, first]}, "named twice"),
        ({"weights": b"1"}, "only a Caffe model"),
    ]:
        with pytest.raises(weebill.Error, match=phrase):
            weebill.Session(file, **options)


def test_an_input_gets_the_type_and_the_shape_that_the_nodes_before_it_give():
    net = onnx_net.Net()
    places = net.ArgMax(net.input((2, 3), free=[1]), axis=1)
    [port] = weebill.Session(net.file(net.Neg(places)), inputs=places).get_inputs()
    assert (port.dtype, port.shape) == (np.int64, [2, 1])


def test_a_saved_model_is_cut_only_at_its_own_outputs():
    net = onnx_net.Net()
    inner = net.Neg(net.input((3,)))
    first, second = net.Abs(inner), net.Relu(inner)
    file = converted(net.file(first, second))
    np.testing.assert_array_equal(weebill.Session(file, outputs=second).run(None, net.feed), net.run(second))
    with pytest.raises(weebill.Error, match="only at its own inputs and outputs"):
        weebill.Session(file, outputs=inner)


@pytest.mark.parametrize(
    ("contents", "phrase"),
    [
        (b"Some notes\n", "it is no model"),
        (b"key: value\nother: [1, 2\n", "it is no model"),
        (bytes(range(256)), "it is no model"),
        (np.random.default_rng(1).bytes(5000), "it is no model"),
        (b'net: "train.prototxt"\nbase_lr: 0.01\n', "a Caffe solver"),
        (b"\x08\x01\x12\x06\x0a\x01a\x12\x01b", "a TensorFlow SavedModel"),
    ],
)
def test_a_file_of_no_format_is_called_that(contents, phrase):
    with pytest.raises(weebill.Error, match=phrase):
        weebill.Session(contents)
