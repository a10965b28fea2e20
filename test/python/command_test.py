import io
import json
import re
import resource
import signal
from pathlib import Path

import numpy as np
import pytest
from PIL import Image

import seeds
from onnx_net import Net

PHOTOS = Path(__file__).parents[1] / "tools/photos"
CLASSES = {"beagle": 163, "cat_chelsea": 286, "espresso": 968, "pizza": 964, "space_shuttle": 813, "taxis": 469}


@pytest.fixture
def identity(command, tmp_path):
    """Saves a model that gives its input back, and returns what it makes of some arguments."""

    def run(like, *arguments, free=(), status=0):
        net = Net()
        (tmp_path / "m.onnx").write_bytes(net.file(net.Identity(net.input(like, free))))
        result = command("run", "m.onnx", *arguments, "--output", "out/put", status=status)
        return result.stderr if status else np.load(tmp_path / "out/put/0_n0_0.npy")

    return run


@pytest.mark.parametrize("model", ["mobilenet_v2_fp32.onnx", "tf2_mobilenet_v2_1.0_224_ptq.tflite"])
def test_classifies_the_photos(command, data, model):
    photos = sorted((data / "photos").iterdir())
    arguments = ["run", data / "models" / model, "--labels", data / "labels/imagenet_labels_1001.txt"]
    runs = json.loads(command(*arguments, *photos, "--json").stdout)["runs"]
    assert {photo.stem: run["classes"][0][0]["index"] for photo, run in zip(photos, runs, strict=True)} == CLASSES
    lines = command(*arguments, photos[0]).stdout.splitlines()
    assert len(lines) == 5
    assert re.fullmatch(r" +\d+\.\d% +163 +beagle", lines[0])


@pytest.mark.parametrize("dtype", ["<f4", ">f4", "f2", "i1", "u1", ">i4", "i8", "?"])
@pytest.mark.parametrize(
    ("shape", "order", "version"), [((), "C", 1), ((2, 3, 4), "F", 2), ((5,), "C", 3), ((0, 2), "C", 1)]
)
def test_npy_files(identity, tmp_path, random, dtype, shape, order, version):
    array, file = np.array(random.integers(0, 9, shape), dtype, order=order), io.BytesIO()
    np.lib.format.write_array(file, array, (version, 0))
    (tmp_path / "a=é.npy").write_bytes(seeds.keep("npy", file.getvalue()))
    native = array.astype(array.dtype.newbyteorder("="))
    np.testing.assert_array_equal(identity(native, "a=é.npy"), native, strict=True)


def test_bad_inputs(identity, tmp_path):
    like = np.zeros((2, 3), np.float32)
    for array, phrase in [
        (like.astype(float), "float64"),
        (like.astype(np.int8), "must be float32, not int8"),
        (like.T, r"\[2, 3\], not \[3, 2\]"),
    ]:
        np.save(tmp_path / "x.npy", array)
        assert re.search(phrase, identity(like, "x.npy", status=1))
    (tmp_path / "cut.npy").write_bytes((tmp_path / "x.npy").read_bytes()[:-1])
    assert "cut.npy: it is truncated" in identity(like, "cut.npy", status=1)
    assert 'no input "y". It has "x0"' in identity(like, "y=x.npy", status=1)
    assert "no picture's" in identity(like, PHOTOS / "rgb.png", status=1)
    assert '"x0" needs a file of float32 [2, 3]' in identity(like, status=2)
    assert not (tmp_path / "out").exists()


def test_several_inputs_by_name_or_in_order(command, tmp_path):
    net = Net()
    (tmp_path / "m.onnx").write_bytes(net.file(net.Sub(net.input((1,)), net.input((1,)))))
    np.save(tmp_path / "a.npy", np.float32([5]))
    np.save(tmp_path / "b.npy", np.float32([3]))
    for arguments in (["a.npy", "b.npy"], ["x1=b.npy", "x0=a.npy"], ["b.npy", "x0=a.npy"]):
        assert json.loads(command("run", "m.onnx", *arguments, "--json").stdout)["runs"][0]["outputs"][0]["values"] == [
            2
        ]


def test_the_layout_and_the_levels_of_a_photo(identity):
    photo = PHOTOS / "rgb.png"
    pixels = np.asarray(Image.open(photo))[None]
    like, close = pixels.astype(np.float32), np.testing.assert_allclose
    close(identity(like, photo), pixels / 127.5 - 1, atol=1e-6)
    close(
        identity(like.transpose(0, 3, 1, 2), photo, free=(0, 2, 3)), pixels.transpose(0, 3, 1, 2) / 127.5 - 1, atol=1e-6
    )
    close(
        identity(like, "--mean", "0.4,0.5,0.6", "--std", "0.25", photo), (pixels / 255 - [0.4, 0.5, 0.6]) * 4, atol=1e-6
    )
    close(identity(like, photo, "--mean", "104,117,123", "--bgr"), pixels[..., ::-1] - [104, 117, 123], atol=1e-4)
    close(identity(like, photo, "--range", "255"), pixels, atol=1e-4)
    close(identity(pixels, photo), pixels)
    close(identity(pixels.astype(np.int8), photo), pixels.astype(int) - 128)
    close(identity(pixels[..., :1], photo)[0, ..., 0], np.asarray(Image.open(photo).convert("L")), atol=1)


def test_cropping(identity):
    like, photo = np.zeros((1, 8, 8, 3), np.uint8), PHOTOS / "rgb.png"
    pixels = np.asarray(Image.open(photo))
    np.testing.assert_array_equal(identity(like, photo, "--crop", "0.5")[0], pixels[4:12, 8:16])
    np.testing.assert_allclose(
        identity(like, photo, "--crop", "0")[0], Image.open(photo).resize((8, 8), Image.BILINEAR), atol=1
    )


@pytest.fixture
def hostile(tmp_path):
    name = '../../evil "\\N&amp;\x1b[2J\x9b\n<b>'
    net = Net(prefix=name)
    (tmp_path / "m.onnx").write_bytes(
        net.file(net.Relu(net.MatMul(net.input((4, 5), free=[0], name=name), net.normal(5, 6))))
    )
    np.save(tmp_path / "x.npy", net.feed[name])
    (tmp_path / "bad.onnx").write_bytes(net.file(net.Det("c")))
    return name


def test_names_stay_text(command, tmp_path, hostile):
    results = [
        command("run", "m.onnx", "x.npy", "--output", "out"),
        command("inspect", "m.onnx"),
        command("inspect", "m.onnx", "--json"),
        command("inspect", "m.onnx", "--dot"),
        command("bench", "m.onnx", "--runs=1", "--profile", "--trace", "trace.json"),
        command("inspect", "bad.onnx", status=1),
    ]
    for result in results:
        assert "evil" in result.stdout + result.stderr
        assert not re.search("[\x1b\x9b]", result.stdout + result.stderr)
    assert [file.name for file in (tmp_path / "out").iterdir()] == ["0_______evil___N_amp___2J____b_n1_0.npy"]
    assert json.loads(results[2].stdout)["inputs"][0]["name"] == hostile
    assert json.loads((tmp_path / "trace.json").read_text())["traceEvents"][0]["name"].startswith(hostile)
    for line in results[3].stdout.splitlines()[2:-1]:
        assert re.fullmatch(r'  \w+ (-> \w+|\[(shape=ellipse, )?label="([^"\\&]|\\["\\n]|&amp;)*"\]);', line)


def test_inspect(command, hostile):
    report = json.loads(command("inspect", "m.onnx", "--shape", "7,5", "--json").stdout)
    assert (report["operators"], report["nodes"]) == ({"MatMul": 1, "Relu": 1}, {"fully_connected": 1})
    assert (report["flops"], report["weight_bytes"]) == (2 * 7 * 5 * 6, 4 * 5 * 6)
    assert command("inspect", "m.onnx", "--dot").stdout.count("->") == 2
    assert command("inspect", "m.onnx", "--dot=loaded").stdout.count("->") > 2
    assert "Det in" in json.loads(command("inspect", "bad.onnx", "--json", status=1).stdout)["unsupported"]


def test_bench(command, hostile):
    report = json.loads(
        command("bench", "m.onnx", "x.npy", "--runs", "9", "--threads", "2", "--profile", "--json").stdout
    )
    assert (report["runs"], report["threads"]) == (9, 2)
    assert list(report["latency_ms"].values()) == sorted(report["latency_ms"].values())
    assert report["peak_memory_bytes"] >= report["idle_memory_bytes"] > 0
    [node] = report["profile"]
    assert node["shape"] == [4, 6]
    assert node["gflops"] * node["ms"] * 1e6 == pytest.approx(2 * 4 * 5 * 6)


def test_an_output_appears_whole_or_not_at_all(command, tmp_path, hostile):
    def as_on_a_full_disk():
        signal.signal(signal.SIGXFSZ, signal.SIG_IGN)
        resource.setrlimit(resource.RLIMIT_FSIZE, (100, 100))

    (tmp_path / "trace.json").write_text("old")
    before = set(tmp_path.iterdir())
    result = command("bench", "m.onnx", "--runs=1", "--trace", "trace.json", status=1, preexec_fn=as_on_a_full_disk)
    assert "trace.json: File too large" in result.stderr
    assert (set(tmp_path.iterdir()), (tmp_path / "trace.json").read_text()) == (before, "old")


def test_usage(command):
    for name in re.findall(r"^  (\w+)  ", command("--help").stdout.lower().split("subcommands:")[1], re.MULTILINE):
        assert f"weebill {name} " in command(name, "--help").stdout.split("Example:")[1]
        command(name, status=2)
    command(status=2)
    command("bench", "m.onnx", "--threads", "0", status=2)
    assert "m.onnx: No such file" in command("bench", "m.onnx", status=1).stderr
