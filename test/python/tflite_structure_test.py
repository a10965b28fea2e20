"""Versions, sparse weights and the names of inputs and outputs."""

import numpy as np
import pytest

import weebill
from forms import converted
from tflite_net import Net, make

every = pytest.mark.parametrize


@pytest.fixture
def net():
    return Net()


def test_unknown_versions_are_refused_by_name(net):
    x = net.input((2,))
    outputs = net.ADD(x, x, options="Add"), net.TANH(x)
    net.codes[0].version = 6
    net.check(*outputs)
    net.codes[0].version, net.codes[1].version = 7, 99
    with pytest.raises(weebill.Error, match=r'ADD of version 7 in "t1"; TANH of version 99 in "t2"'):
        weebill.Session(net.file(*outputs))
    # An operator code that no node has is no reason.
    net.codes[0].version = 1
    net.operators.pop()
    assert len(weebill.Session(net.file(outputs[0])).run(None, net.feed)) == 1


def test_a_custom_operator_is_not_the_builtin_of_its_name(net):
    y = net.Mine(net.input((2,)))
    net.codes[0].customCode = "RELU"
    with pytest.raises(weebill.Error, match=r"CUSTOM\.RELU"):
        weebill.Session(net.file(y))


def thinned(net, dense):
    return dense * (net.random.random(dense.shape) < 0.1).astype(dense.dtype)


@every("index_type", [np.int32, np.uint16, np.uint8])
@every(
    ("order", "compressed", "blocks"),
    [
        ([0, 1, 2], [2], {}),
        ([2, 0, 1], [0, 2], {}),
        ([0, 1, 2, 3], [2], {2: 4}),
        ([1, 0, 2, 3, 4], [1, 2], {0: 2, 2: 2}),
    ],
)
def test_densify(net, order, compressed, blocks, index_type):
    dense = [
        thinned(net, each)
        for each in (net.normal(4, 3, 8), net.normal(4, 3, 8).astype(np.float16), net.bytes(np.int8, 4, 3, 8))
    ]
    quantizations = (), (), ([1, 2, 3, 4],)
    outputs = [
        net.DENSIFY(net.sparse(each, order, compressed, blocks, index_type, scales))
        for each, scales in zip(dense, quantizations, strict=True)
    ]
    net.tensors[outputs[2]].shape = [4, 3, 8]
    outputs[1:] = [net.DEQUANTIZE(each, to=[np.float32]) for each in outputs[1:]]
    net.check(*outputs, net.NEG(net.input((1,))))
    np.testing.assert_array_equal(weebill.Session(net.file(*outputs)).run(None, net.feed)[0], dense[0])


@every(("order", "blocks"), [([0, 1], {}), ([0, 1, 2], {1: 4})])
def test_sparse_weights(net, order, blocks):
    filter = net.sparse(thinned(net, net.normal(6, 16)), order, [1], blocks)
    net.check(
        net.FULLY_CONNECTED(net.input((3, 16)), filter, net.normal(6), options="FullyConnected"), uses_reference=False
    )


@every(
    ("phrase", "damage"),
    [
        ("indices", lambda tensor, level: level.arrayIndices.values.append(3)),
        ("segments", lambda tensor, level: level.arraySegments.values.pop()),
        ("segments", lambda tensor, level: level.arraySegments.values.insert(1, 3)),
        ("levels", lambda tensor, level: tensor.sparsity.traversalOrder.append(2)),
        ("elements", lambda tensor, level: setattr(tensor, "buffer", 0)),
        ("past the limit", lambda tensor, level: setattr(tensor, "shape", [3, 1 << 26])),
    ],
)
def test_damaged_sparse_tensors_are_refused(net, phrase, damage):
    constant = net.sparse(np.eye(3, dtype=np.float32), [0, 1], [1])
    damage(net.tensors[constant], net.tensors[constant].sparsity.dimMetadata[1])
    with pytest.raises(weebill.Error, match=phrase):
        weebill.Session(net.file(net.DENSIFY(constant)))


@every(
    ("name", "inputs", "outputs"),
    [(None, ["input_0", "input_1"], ["output_0", "output_1"]), ("x", ["x_0", "x_1"], ["x_0", "x_1"])],
)
def test_ports_that_share_a_name_are_told_apart(net, name, inputs, outputs):
    a, b = net.input((1,)), net.input((1,))
    results = net.SUB(a, b, options="Sub"), net.NEG(b)
    net.inputs.append(a)
    for tensor in net.tensors:
        tensor.name = name
    session = weebill.Session(net.file(*results))
    assert [port.name for port in session.get_inputs()] == inputs
    assert [each.item() for each in session.run(outputs, dict(zip(inputs, [[5], [3]], strict=True)))] == [2, -3]


@every("listed", [1, 2])
def test_every_key_of_an_output_finds_it(net, listed):
    def signature(key, x_key, *y_keys):
        inputs = [make("TensorMap", name=x_key, tensorIndex=x)]
        outputs = [make("TensorMap", name=name, tensorIndex=y) for name in y_keys]
        return make("SignatureDef", signatureKey=key, inputs=inputs, outputs=outputs)

    x = net.input((1,))
    y = net.NEG(x)
    net.signatures = [signature("first", "in", "a", "b", "c"), signature("second", "other", "d")]
    file = net.file(net.ABS(x), *[y] * listed)
    for session in map(weebill.Session, [file, converted(file)]):
        assert [port.alias for port in session.get_outputs()] == [None, "a", "b"][: 1 + listed]
        for key in ("in", "other"):
            assert [each.item() for each in session.run(list("abcd"), {key: [2]})] == [-2] * 4
