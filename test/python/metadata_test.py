"""The preprocessing and the labels that a model's file states, from the importers to the command."""

import io
import json
import zipfile
from pathlib import Path

import flatbuffers
import numpy as np
import pytest
from ai_edge_litert import schema_py_generated as schema
from onnx import helper
from PIL import Image

import onnx_net
import seeds
import tflite_net
import weebill
from peers import OnnxRuntime

PHOTO = Path(__file__).parents[1] / "tools/photos/rgb.png"
PIXELS = np.asarray(Image.open(PHOTO), np.float32)[None]


def tflite_metadata(mean, deviation):
    """A ModelMetadata for an RGB input of 8 by 12, and an output with labels. Keys are the numbers of fields."""
    builder = flatbuffers.Builder()

    def table(offsets, enums=None, numbers=None):
        builder.StartObject(8)
        for add, fields in (
            (builder.PrependUOffsetTRelativeSlot, offsets),
            (builder.PrependInt8Slot, enums),
            (builder.PrependUint32Slot, numbers),
        ):
            for field, value in (fields or {}).items():
                add(field, value, 0)
        return builder.EndObject()

    def list_of(offset):
        builder.StartVector(4, 1, 4)
        builder.PrependUOffsetTRelative(offset)
        return builder.EndVector()

    image = table({1: table({}, numbers={0: 12, 1: 8})}, {0: 1})
    numbers = table({field: builder.CreateNumpyVector(np.float32(x)) for field, x in enumerate([mean, deviation])})
    source = table({3: table({1: image}, {0: 2}), 4: list_of(table({1: numbers}, {0: 1}))})
    result = table({6: list_of(table({0: builder.CreateString("names.txt")}, {2: 2}))})
    builder.Finish(table({3: list_of(table({2: list_of(source), 3: list_of(result)}))}), b"M001")
    return bytes(builder.Output())


def save_tflite(path, metadata, labels="red\ngreen\nblue\n", **input_fields):
    """Its scores are the means of the channels."""
    net = tflite_net.Net()
    y = net.MEAN(net.input(PIXELS, **input_fields), [1, 2], options="Reducer")
    y = net.FULLY_CONNECTED(y, np.eye(3, dtype=np.float32), None, options="FullyConnected")
    model = schema.ModelT.InitFromPackedBuf(net.file(y))
    model.metadata = []
    for name, contents in {"TFLITE_METADATA": metadata, "blob": b"\xff\0\1"}.items():
        model.metadata.append(tflite_net.make("Metadata", name=name, buffer=len(model.buffers)))
        model.buffers.append(tflite_net.make("Buffer", data=np.frombuffer(contents, np.uint8)))
    builder = flatbuffers.Builder()
    builder.Finish(model.Pack(builder), b"TFL3")
    file = io.BytesIO(builder.Output())
    with zipfile.ZipFile(file, "a") as archive:
        archive.writestr("names.txt", labels)
    path.write_bytes(seeds.keep("tflite", file.getvalue()))


@pytest.fixture
def tensor(command, tmp_path):
    def make(model, *arguments, status=0):
        result = command("tensor", PHOTO, "x.npy", "--model", model, *arguments, status=status)
        return result.stderr if status else np.load(tmp_path / "x.npy")

    return make


def test_tflite_metadata_is_used_and_kept(command, tensor, tmp_path):
    save_tflite(tmp_path / "m.tflite", tflite_metadata([200, 10, 100], [50]))
    command("convert", "m.tflite", "m.weebill")
    command("quantize", "m.weebill", "q.weebill", "--calibrate", PHOTO)
    for model in ("m.tflite", "m.weebill", "q.weebill"):
        np.testing.assert_allclose(tensor(model), (PIXELS - [200, 10, 100]) / 50, atol=1e-5)
        [run] = json.loads(command("run", model, PHOTO, "--json").stdout)["runs"]
        assert [guess["label"] for guess in run["classes"][0]] == ["green", "blue", "red"]
    np.testing.assert_allclose(tensor("m.tflite", "--pixels=unit"), PIXELS / 255, atol=1e-6)
    (tmp_path / "truth.txt").write_text("".join(f"{path.name},green\n" for path in PHOTO.parent.iterdir()))
    assert json.loads(command("accuracy", "q.weebill", PHOTO.parent, "--truth=truth.txt", "--json").stdout)["top1"] == 1


def test_a_stated_size_fills_free_sides(tensor, tmp_path):
    save_tflite(tmp_path / "m.tflite", tflite_metadata([0], [1]), shapeSignature=[1, -1, -1, 3])
    assert tensor("m.tflite").shape == (1, 8, 12, 3)


def test_damaged_metadata_is_not_guessed_at(command, tensor, tmp_path):
    for metadata, phrase in [(tflite_metadata([0], [0]), "deviation is 0"), (b"?" * 20, "damaged")]:
        save_tflite(tmp_path / "m.tflite", metadata)
        assert phrase in tensor("m.tflite", status=2)
        np.testing.assert_allclose(tensor("m.tflite", "--pixels=raw"), PIXELS, atol=1e-4)
    save_tflite(tmp_path / "m.tflite", tflite_metadata([0], [1]), "red\ngreen\n")
    result = command("run", "m.tflite", PHOTO)
    assert "2 labels" in result.stderr
    assert "green" not in result.stdout


@pytest.mark.parametrize(
    ("order", "levels", "expected"),
    [
        ("Bgr8", "NominalRange_0_255", PIXELS[..., ::-1]),
        ("rgb8", "normalized_0_1", PIXELS / 255),
        ("Rgb8", "Normalized_1_1", PIXELS / 127.5 - 1),
        ("Rgb8", "NominalRange_16_235", 16 + PIXELS * 219 / 255),
        ("Rgb8", "Unheard of", "Unheard of"),
        ("Gray8", "Normalized_0_1", "calls it grey"),
    ],
)
def test_onnx_image_metadata(command, tensor, tmp_path, order, levels, expected):
    net = onnx_net.Net()
    model = net.model(net.Relu(net.input(PIXELS)))
    helper.set_model_props(model, {"Image.BitmapPixelFormat": order, "Image.NominalPixelRange": levels})
    (tmp_path / "m.onnx").write_bytes(seeds.keep("onnx", model.SerializeToString()))
    command("convert", "m.onnx", "m.weebill")
    for name in ("m.onnx", "m.weebill"):
        if isinstance(expected, str):
            assert expected in tensor(name, status=2)
        else:
            np.testing.assert_allclose(tensor(name), expected, atol=1e-4)


def test_onnx_metadata_reads_as_in_onnx_runtime_and_is_kept(command, tmp_path):
    net = onnx_net.Net()
    model = net.model(net.MatMul(net.input((1, 200)), net.normal(200, 200)))
    model.producer_name, model.domain, model.doc_string, model.model_version = "maker", "org.lab", "Größe\x1b[2J", 7
    model.graph.doc_string, model.graph.input[0].doc_string = "a graph", "some features"
    helper.set_model_props(model, {"names": "{0: 'cat'}\n" * 50, "empty": ""})
    (tmp_path / "m.onnx").write_bytes(seeds.keep("onnx", model.SerializeToString()))
    expected = OnnxRuntime(tmp_path / "m.onnx").session.get_modelmeta()
    command("convert", "m.onnx", "m.weebill")
    command("quantize", "m.onnx", "q.weebill", "--scheme=dynamic")
    for name in ("m.onnx", "m.weebill", "q.weebill"):
        session = weebill.Session(tmp_path / name)
        for field, value in vars(session.get_modelmeta()).items():
            assert value == getattr(expected, field)
        assert session.metadata["weebill.input.0.description"] == "some features"
        assert json.loads(command("inspect", name, "--json").stdout)["metadata"] == session.metadata
    page = command("inspect", "m.onnx").stdout
    assert "Größe?[2J" in page
    assert page.count("cat") == 1


def test_tflite_metadata_has_the_packed_files_and_the_named_buffers(command, tmp_path):
    save_tflite(tmp_path / "m.tflite", tflite_metadata([0], [1]))
    command("convert", "m.tflite", "m.weebill")
    for name in ("m.tflite", "m.weebill"):
        entries = weebill.Session(tmp_path / name).metadata
        assert entries["weebill.file.names.txt"] == "red\ngreen\nblue\n"
        assert entries["blob"] == b"\xff\0\1"
        report = json.loads(command("inspect", name, "--json").stdout)["metadata"]
        assert report["blob"] == {"bytes": 3}


def test_a_public_models_descriptions(data):
    entries = weebill.Session(data / "more/yamnet.tflite").metadata
    assert entries["weebill.name"].startswith("yamnet")
    assert entries["weebill.output.0.labels"].splitlines()[0] == "Speech"
