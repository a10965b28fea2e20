"""Model files as users have them, and files that are no models."""

import numpy as np
import onnx
import pytest
from onnx import TensorProto, helper

import seeds
import tflite_net
import weebill
from onnx_net import Net

X = np.float32([[1, 2, 3]])


def doubler(**options):
    net = Net(**options)
    return net.model(net.Relu(net.MatMul(net.input(X), 2 * np.eye(3))))


def assert_doubles(source, name="x0"):
    session = weebill.Session(
        seeds.keep("onnx", source.SerializeToString()) if isinstance(source, onnx.ModelProto) else source
    )
    assert [tensor.name for tensor in session.get_inputs()] == [name]
    assert session.run(None, {name: X})[0].tolist() == [[2, 4, 6]]


def save_external(folder, location="weights é.bin"):
    folder.mkdir()
    onnx.save(doubler(), folder / "m.onnx", save_as_external_data=True, location=location, size_threshold=0)
    return folder / "m.onnx"


def test_external_weights(tmp_path, monkeypatch):
    path = save_external(tmp_path / "a model")
    assert_doubles(path)
    monkeypatch.chdir(path.parent)
    assert_doubles("m.onnx")
    with pytest.raises(weebill.Error, match="must be loaded from a path"):
        weebill.Session(path.read_bytes())
    (path.parent / "weights é.bin").write_bytes(b"1234")
    with pytest.raises(weebill.Error, match=r"weights é\.bin.*truncated"):
        weebill.Session(path)
    (path.parent / "weights é.bin").unlink()
    with pytest.raises(weebill.Error, match=r"weights é\.bin.*No such file"):
        weebill.Session(path)


@pytest.mark.parametrize("location", ["../outside.bin", "sub/../../outside.bin", "{}/outside.bin", "link.bin"])
def test_external_weights_stay_in_the_folder(tmp_path, location):
    path = save_external(tmp_path / "model", "w.bin")
    (path.parent / "link.bin").symlink_to((path.parent / "w.bin").rename(tmp_path / "outside.bin"))
    model = onnx.load(path, load_external_data=False)
    model.graph.initializer[0].external_data[0].value = location.format(tmp_path)
    path.write_bytes(model.SerializeToString())
    with pytest.raises(weebill.Error, match="outside the model's folder"):
        weebill.Session(path)


def test_initializers_listed_as_inputs_in_an_old_opset():
    model = doubler(opset=7)
    model.graph.input.insert(0, helper.make_tensor_value_info("c0", TensorProto.FLOAT, [3, 3]))
    assert_doubles(model)


def test_nodes_out_of_order_and_names_in_any_script():
    model = doubler(prefix="層/слой:")
    model.graph.input[0].name = model.graph.node[0].input[0] = "入力 🙂"
    model.graph.node.reverse()
    assert_doubles(model, "入力 🙂")


@pytest.mark.parametrize("dtype", [np.float32, np.float16, np.int8, np.uint8, np.int32, np.int64, bool])
def test_typed_fields(dtype):
    net, values = Net(), np.array([-3, 0, 100]).astype(dtype)
    net.initializers.append(helper.make_tensor("c", helper.np_dtype_to_tensor_dtype(values.dtype), [3], values))
    assert not net.initializers[0].raw_data
    np.testing.assert_array_equal(net.run("c")[0], values, strict=True)


@pytest.mark.parametrize("is_packed", [False, True])
def test_packed_and_unpacked_repeated_fields(is_packed):
    def field(number, contents):
        assert len(contents) < 128
        return bytes([number << 3 | 2, len(contents)]) + contents

    numbers = 2 * np.eye(3, dtype="<f4").ravel()
    sizes = field(1, b"\3\3") if is_packed else b"\x08\3\x08\3"
    elements = field(4, numbers.tobytes()) if is_packed else b"".join(b"\x25" + number.tobytes() for number in numbers)
    model = doubler()
    model.graph.ClearField("initializer")
    # A message that is given twice is merged.
    assert_doubles(model.SerializeToString() + field(7, field(5, sizes + b"\x10\1" + field(8, b"c0") + elements)))


@pytest.mark.parametrize(
    ("contents", "phrase"),
    [
        (b"", "empty"),
        (b"version https://git-lfs.github.com/spec/v1\noid sha256:4d7a\nsize 12\n", "Git LFS pointer"),
        (b"\xef\xbb\xbf\r\n<!DOCTYPE html><title>404</title>", "HTML page"),
        (b"PK\3\4 weights", "ZIP archive"),
        (b"\x89PNG\r\n", "PNG picture"),
        (b'{"error": "not found"}', "JSON"),
        (b"just some words", "it is no model"),
    ],
)
def test_other_files_are_named(tmp_path, contents, phrase):
    (tmp_path / "m.onnx").write_bytes(contents)
    with pytest.raises(weebill.Error, match=f"m.onnx: .*{phrase}"):
        weebill.Session(tmp_path / "m.onnx")


def test_paths_that_are_no_files(tmp_path):
    for path, phrase in [(tmp_path / "none", "No such file"), (tmp_path, "not a regular file")]:
        with pytest.raises(weebill.Error, match=phrase):
            weebill.Session(path)


def test_a_file_cut_anywhere_is_called_truncated():
    net = tflite_net.Net()
    for file in (doubler().SerializeToString(), net.file(net.RELU(net.input(X)))):
        # It takes eight bytes to tell the format, and a FlatBuffer may end in padding.
        for length in range(8, len(file) - 4):
            with pytest.raises(weebill.Error, match="truncated"):
                weebill.Session(file[:length])


def test_one_error_lists_all_unsupported_operators():
    net = Net(opset=17)
    with pytest.raises(
        weebill.Error, match=r'opset 17.*StringConcat in "n1"; StringSplit in "n0", "n2"; com\.example\.Relu in "n3"'
    ):
        net.run(net.Relu(net.StringSplit(net.StringConcat(net.StringSplit(net.input(X)))), domain="com.example"))
    net = tflite_net.Net()
    with pytest.raises(weebill.Error, match=r'Mine in "t2"; SKIP_GRAM in "t1"'):
        weebill.Session(net.file(net.Mine(net.SKIP_GRAM(net.input(X)))))


def test_broken_graphs_are_refused():
    for phrase, write in {
        "cycle": lambda net: net.Relu(net.Relu("n1_0")),
        'nothing gives the value "gone"': lambda net: net.Relu("gone"),
        "attribute novel": lambda net: net.Relu(net.input(X), novel=1),
        r'node "n0" \(Add\).*\[1, 3\].*\[2\]': lambda net: net.Add(net.input(X), [1.0, 2.0]),
    }.items():
        net = Net()
        with pytest.raises(weebill.Error, match=phrase):
            net.run(write(net))


def test_tflite_signatures():
    def signature(key, subgraph, x, y):
        ports = [
            [tflite_net.make("TensorMap", name=name, tensorIndex=index)] for name, index in (("in", x), ("out", y))
        ]
        return tflite_net.make(
            "SignatureDef", signatureKey=key, subgraphIndex=subgraph, inputs=ports[0], outputs=ports[1]
        )

    net = tflite_net.Net()
    x = net.input(X, shapeSignature=[-1, 3])
    negated, squared = net.NEG(x), net.SQUARE(x)
    net.other_subgraphs.append(net.subgraph(squared))
    net.signatures = [signature("square", 1, x, squared), signature("negate", 0, x, negated)]
    file = net.file(negated)
    session = weebill.Session(file)
    assert [(tensor.name, tensor.alias, tensor.shape) for tensor in session.get_inputs()] == [("t0", "in", [None, 3])]
    assert session.run(["out"], {"in": np.tile(X, (2, 1))})[0].tolist() == [[-1, -2, -3]] * 2
    assert weebill.Session(file, signature="square").run(["t2"], {"t0": X})[0].tolist() == [[1, 4, 9]]
    with pytest.raises(weebill.Error, match=r'no signature "cube". It has "square", "negate"'):
        weebill.Session(file, signature="cube")
