"""Caffe's files as people have them, and public models."""

import json
import pickle
import re

import numpy as np
import pytest

import seeds
import weebill
from caffe_net import Net, blob, field
from forms import check_other_forms, converted
from peers import error_in_fp32

every = pytest.mark.parametrize


@pytest.fixture
def net():
    net = Net()
    blobs = [net.normal(4, 3, 3, 3), net.normal(4)]
    y = net.Convolution(net.input((1, 3, 6, 6)), "convolution_param { num_output: 4 kernel_size: 3 }", blobs)
    net.Softmax(net.ReLU(y, tops=[y]))
    return net


def run(net, text, weights=None, **options):
    file = seeds.keep("caffe", text.encode() if isinstance(text, str) else text)
    return weebill.Session(file, weights=weights or net.weights, **options).run(None, net.feed)


@every(
    "resave",
    [
        lambda text: text.replace("\n", "\r\n"),
        lambda text: text.replace("\n", "  # Größe: {'\r"),
        lambda text: "# A comment.\n\n" + text.replace('"', "'"),
        lambda text: text.replace(" {", ": {").replace("  ", "\t"),
        lambda text: text.replace("{", "<").replace("}", ">;"),
        lambda text: text.replace("\n", " ").replace("  ", "\N{NO-BREAK SPACE}"),
        lambda text: text.replace('"n0"', '"n" "\\x30"').replace("output: 4", "output:0x4,"),
        lambda text: re.sub(r"input_shape \{(.*)\}", lambda found: found[1].replace("dim", "input_dim"), text),
        lambda text: re.sub(r"input: (.*)\ninput_(.*)", r'layer { type: "Input" top: \1 input_param { \2 } }', text),
        lambda text: (
            text.replace("layer", "layers")
            .replace('"Convolution"', "CONVOLUTION")
            .replace('"ReLU"', "RELU")
            .replace('"Softmax"', "SOFTMAX")
        ),
        lambda text: text + 'layer { type: "Odd" bottom: "n2" top: "loss" include { phase: TRAIN } }',
        lambda text: text + 'layer { type: "Odd" bottom: "n2" top: "n2" exclude { phase: TEST } }',
        lambda text: text + 'layer { type: "Odd" bottom: "n2" top: "n2" include { stage: "val" } }',
        lambda text: text.encode("utf-8-sig"),
        lambda text: text.encode("utf-16"),
        lambda text: b"\xfe\xff" + text.encode("utf-16-be"),
    ],
)
def test_text_as_people_save_it(net, resave):
    np.testing.assert_array_equal(run(net, resave(net.text)), run(net, net.text))


@every(
    ("old", "new", "phrase"),
    [
        ("kernel_size: 3 }", "kernel_size: 3", "line 21: the file ends within the layer that begins on line 3"),
        ('"ReLU"', '"ReLU', "line 11: a string has no closing quote"),
        ("num_output: 4", "num_output: four", 'node "n0" .Convolution.: line 7: num_output must be an integer'),
        ("num_output: 4", "num_output = 4", "line 7: there is `= 4"),
        ("num_output: 4", "num_output: 4 hole: 2", "its parameter hole is not supported"),
        ("convolution_param", "convolution_params", "its field convolution_params is not supported"),
        ('"ReLU"', '"Python"', 'not supported: Python in "n1"'),
        ('bottom: "x0"', 'bottom: "data"', 'the layer "n0" reads "data", which no input or earlier layer gives'),
        (
            "num_output: 4",
            "num_output: 5",
            r'"n0".*the weights don\'t match: its blob 0 is \[4, 3, 3, 3\], and must be \[5,',
        ),
        ("dim: 3", "dim: -1", 'the input "x0" has a negative size'),
        ("dim: 3", "dim: 1", "the weights don't match"),
        ("num_output: 4", "num_output: 4 bias_term: false", "they have 2 blobs for it, not 1"),
        ('name: "n0"', 'name: "other"', '"other".*it has no weights'),
        ("input_shape", "a {" * 100, "line 2: .*limit of 64"),
    ],
)
def test_errors_name_the_file_and_the_place(net, tmp_path, old, new, phrase):
    (tmp_path / "deploy.prototxt").write_text(net.text.replace(old, new, 1))
    with pytest.raises(weebill.Error, match=f"deploy.prototxt: .*({phrase})"):
        weebill.Session(tmp_path / "deploy.prototxt", weights=net.weights)


def test_bad_weights_are_named(net, tmp_path):
    for contents, phrase in [(net.weights[:-5], "truncated"), (b"<html>", "an HTML page"), (b"\xff" * 9, "no model")]:
        (tmp_path / "w.caffemodel").write_bytes(contents)
        with pytest.raises(weebill.Error, match=f"the weights in .*w.caffemodel: it is {phrase}"):
            run(net, net.text, tmp_path / "w.caffemodel")
    with pytest.raises(weebill.Error, match=r"the weights in .*missing"):
        run(net, net.text, tmp_path / "missing")


@every("is_old", [False, True])
def test_a_caffemodel_that_declares_its_inputs_loads_alone(is_old):
    weights = np.arange(12, dtype=np.float32).reshape(2, 6)
    if is_old:
        stored = b"".join(field(number, size) for number, size in enumerate([1, 1, 2, 6], 1)) + field(
            5, weights.tobytes()
        )
        layer = field(
            2,
            field(4, "fc")
            + field(5, 14)
            + field(2, "x")
            + field(3, "y")
            + field(6, stored)
            + field(17, field(1, 2) + field(2, 0)),
        )
    else:
        ends = field(3, "x") + field(4, "y")
        layer = field(
            100,
            field(1, "fc")
            + field(2, "InnerProduct")
            + ends
            + field(7, blob(weights))
            + field(117, field(1, 2) + field(2, 0)),
        )
    file = seeds.keep("caffe", field(3, "x") + b"".join(field(4, size) for size in (1, 1, 2, 3)) + layer)
    assert weebill.Session(file).run(["y"], {"x": np.ones((1, 1, 2, 3), np.float32)})[0].tolist() == [[15, 51]]
    with pytest.raises(weebill.Error, match="the weights don't match"):
        weebill.Session(file.replace(field(4, 3), field(4, 4)))


def test_declared_sizes_are_only_defaults(net):
    small, file = net.session(), converted(net.text.encode(), weights=net.weights)
    net.feed["x0"] = net.normal(3, 3, 9, 14)
    for session in (small, weebill.Session(file)):
        assert [port.shape for port in (*session.get_inputs(), *session.get_outputs())] == [[1, 3, 6, 6], [1, 4, 4, 4]]
        assert error_in_fp32(session.run(None, net.feed)[0], net.opencv("n2")[0]) <= 1
        with pytest.raises(weebill.Error, match='"x0" must have the shape'):
            session.run(None, {"x0": net.normal(1, 2, 6, 6)})


def test_a_cut_takes_a_blob_after_what_works_on_it_in_place(net):
    rectified, probabilities = net.session("n0", "n2").run(None, net.feed)
    assert rectified.min() == 0
    tail = weebill.Session(net.text.replace("Convolution", "Odd").encode(), inputs=["n0"])
    np.testing.assert_array_equal(tail.run(None, {"n0": rectified}), [probabilities])


@every("name", ["mtcnn_p", "mtcnn_r", "slim_320"])
def test_public_models(data, name):
    recorded, model = np.load(data / f"caffe/{name}.npz"), data / f"caffe/{name}.prototxt"
    feed = {key[3:]: value for key, value in recorded.items() if key.startswith("in:")}
    session = pickle.loads(pickle.dumps(weebill.Session(model, weights=model.with_suffix(".caffemodel"))))
    assert {f"out:{port.name}" for port in session.get_outputs()} == {key for key in recorded if key.startswith("out:")}
    for port, ours in zip(session.get_outputs(), session.run(None, feed), strict=True):
        assert error_in_fp32(ours, recorded[f"out:{port.name}"]) <= 1
    check_other_forms(model, feed, weights=model.with_suffix(".caffemodel"))


def test_every_subcommand(command, net, tmp_path):
    (tmp_path / "m.prototxt").write_text(net.text)
    (tmp_path / "m.caffemodel").write_bytes(net.weights)
    (tmp_path / "samples").mkdir()
    np.save(tmp_path / "samples/x.npy", net.feed["x0"])
    model = "m.prototxt", "--weights", "m.caffemodel"
    assert json.loads(command("inspect", *model, "--json").stdout)["format"] == "Caffe"
    command("bench", *model, "--runs=1")
    command("convert", *model, "m.weebill", "--outputs", "n0,n2")
    command("quantize", *model, "q.weebill", "--calibrate", "samples")
    command("accuracy", *model, "samples", "--against", "q.weebill")
    command("run", *model, "samples/x.npy", "--output", "out")
    np.testing.assert_array_equal(np.load(tmp_path / "out/0_n2.npy"), run(net, net.text)[0])
    assert "the model itself" in command("convert", *model, "m.caffemodel", status=2).stderr


def test_a_window_that_lies_the_other_way_is_refused():
    net = Net()
    fields = "convolution_param { num_output: 2 kernel_h: 1 kernel_w: 3 bias_term: false }"
    net.Convolution([net.input((1, 2, 5, 5))], fields, [net.normal(2, 2, 3, 1)])
    with pytest.raises(weebill.Error, match="the weights don't match"):
        net.session()
