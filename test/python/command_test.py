import io
import json
import os
import pty
import re
import resource
import shutil
import signal
import subprocess
import sys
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
    arguments = ["run", data / "models" / model]
    # The TFLite file states its preprocessing and its labels.
    arguments += ["--pixels=keras", "--labels", data / "labels/imagenet_labels_1001.txt"] if "fp32" in model else []
    runs = json.loads(command(*arguments, *photos, "--json").stdout)["runs"]
    assert {photo.stem: run["classes"][0][0]["index"] for photo, run in zip(photos, runs, strict=True)} == CLASSES
    lines = command(*arguments, photos[0]).stdout.splitlines()
    assert len(lines) == 5
    assert re.fullmatch(r" +\d+\.\d% +163 +beagle", lines[0])


def test_the_commands_of_the_readme(command, data, tmp_path):
    for folder in data.iterdir():
        (tmp_path / folder.name).symlink_to(folder.resolve())
    readme = (Path(__file__).parents[2] / "README.md").read_text()
    examples = re.findall(r"^\$ weebill (.*)\n((?: .*\n)+)", readme, re.MULTILINE)
    assert examples
    for arguments, shown in examples:
        assert re.findall("%.*", command(*arguments.split()).stdout) == re.findall("%.*", shown)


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


@pytest.mark.parametrize("save", [np.savez, np.savez_compressed])
def test_npz_files(command, identity, tmp_path, save):
    five, three = np.float32([5]), np.float32([3])
    save(tmp_path / "one.npz", any_name=five)
    assert identity(five, "one.npz") == 5
    net = Net()
    (tmp_path / "m.onnx").write_bytes(net.file(net.Sub(net.input((1,)), net.input((1,), name="a=b"))))
    save(tmp_path / "named.npz", **{"a=b": three, "x0": five})
    save(tmp_path / "plain.npz", three, five)
    np.save(tmp_path / "c=d.npy", np.float32([1]))

    def results(*arguments):
        runs = json.loads(command("run", "m.onnx", *arguments, "--json").stdout)["runs"]
        return [run["outputs"][0]["values"][0] for run in runs]

    assert results("named.npz", "plain.npz") == [2, -2]
    assert results("named.npz", "a=b=c=d.npy") == results("x0=one.npz", "c=d.npy") == [4]
    assert json.loads(command("inspect", "m.onnx", "--shape", "a=b=1", "--json").stdout)["arena_bytes"] >= 0
    save(tmp_path / "other.npz", p=five, q=five)
    assert 'no array for the input "x0". It has "p", "q"' in identity(five, "other.npz", status=1)
    (tmp_path / "cut.npz").write_bytes(seeds.keep("npz", (tmp_path / "named.npz").read_bytes())[:-30])
    assert "truncated or damaged .npz" in identity(five, "cut.npz", status=1)
    save(tmp_path / "large.npz", np.zeros(100_000, np.float32))
    assert "memory limit" in identity(five, "large.npz", "--memory-limit=100kb", status=1)


@pytest.mark.parametrize(
    ("array", "text", "values"),
    [
        (np.int64([123456789, 2**53 + 1, -(2**63)]), "123456789 9007199254740993 -9223372036854775808", None),
        (np.float32([1.0000001, 16777216, 0.1]), "1.0000001 16777216 0.1", None),
        (np.float32([np.nan, np.inf, -np.inf]), "nan inf -inf", ["NaN", "Infinity", "-Infinity"]),
    ],
)
def test_outputs_are_printed_exactly(command, identity, tmp_path, array, text, values):
    np.save(tmp_path / "x.npy", array)
    identity(array, "x.npy")
    assert command("run", "m.onnx", "x.npy").stdout.endswith(f" {text}\n")
    [run] = json.loads(command("run", "m.onnx", "x.npy", "--json").stdout)["runs"]
    assert run["outputs"][0]["values"] == (values or array.tolist())


def test_the_layout_and_the_levels_of_a_photo(identity):
    photo = PHOTOS / "rgb.png"
    pixels = np.asarray(Image.open(photo))[None]
    like, close = pixels.astype(np.float32), np.testing.assert_allclose
    close(identity(like, photo, "--pixels=keras"), pixels / 127.5 - 1, atol=1e-6)
    close(
        identity(like.transpose(0, 3, 1, 2), photo, "--pixels=keras", "--size=photo", free=(0, 2, 3)),
        pixels.transpose(0, 3, 1, 2) / 127.5 - 1,
        atol=1e-6,
    )
    close(
        identity(like, "--mean", "0.4,0.5,0.6", "--std", "0.25", photo), (pixels / 255 - [0.4, 0.5, 0.6]) * 4, atol=1e-6
    )
    close(identity(like, photo, "--mean", "104,117,123", "--bgr"), pixels[..., ::-1] - [104, 117, 123], atol=1e-4)
    close(identity(like, photo, "--range", "255"), pixels, atol=1e-4)
    close(identity(pixels, photo), pixels)
    close(identity(pixels.astype(np.int8), photo), pixels.astype(int) - 128)
    close(identity(pixels[..., :1], photo)[0, ..., 0], np.asarray(Image.open(photo).convert("L")), atol=1)


def test_presets(identity):
    photo = PHOTOS / "rgb.png"
    pixels = np.asarray(Image.open(photo), np.float32)[None]
    imagenet = (pixels / 255 - [0.485, 0.456, 0.406]) / [0.229, 0.224, 0.225]
    caffe = pixels[..., ::-1] - [103.939, 116.779, 123.68]
    message = identity(pixels, photo, status=2)
    for preset, expected in {"torchvision": imagenet, "caffe": caffe, "unit": pixels / 255, "raw": pixels}.items():
        assert preset in message
        np.testing.assert_allclose(identity(pixels, photo, "--pixels", preset), expected, atol=1e-4)
    np.testing.assert_allclose(identity(pixels, photo, "--pixels=caffe", "--rgb"), caffe[..., ::-1], atol=1e-4)
    np.testing.assert_allclose(identity(pixels, photo, "--pixels=torchvision", "--bgr"), imagenet[..., ::-1], atol=1e-4)
    assert "--pixels" in identity(pixels, photo, "--bgr", status=2)
    assert "can't hold" in identity(pixels.astype(np.uint8), photo, "--pixels=unit", status=2)


@pytest.mark.parametrize(("free", "missing", "given"), [((), "--pixels", "--size=8"), ((2, 3), "--size", "--range=1")])
def test_no_subcommand_guesses(command, tmp_path, free, missing, given):
    net = Net()
    (tmp_path / "m.onnx").write_bytes(net.file(net.Conv(net.input((1, 3, 8, 8), free), net.normal(4, 3, 8, 8))))
    (tmp_path / "set").mkdir()
    photo = shutil.copy(PHOTOS / "lossless.webp", tmp_path / "set")
    for arguments in [
        ["run", "m.onnx", photo],
        ["inspect", "m.onnx", photo],
        ["bench", "m.onnx", photo, "--runs=1"],
        ["accuracy", "m.onnx", "set", "--against=m.onnx"],
        ["quantize", "m.onnx", "q.weebill", "--calibrate=set"],
        ["tensor", photo, "x.npy", "--model=m.onnx"],
    ]:
        assert missing in command(*arguments, given, status=2).stderr
        command(*arguments, "--size=8", "--pixels=unit")


def test_sizes(identity):
    like, photo = np.zeros((1, 5, 6, 3), np.uint8), PHOTOS / "rgb.png"
    for size, free, expected in [("7", (1, 2), (7, 7)), ("7x9", (1, 2), (7, 9)), ("7", (2,), (5, 7))]:
        assert identity(like, photo, "--size", size, free=free).shape == (1, *expected, 3)
    assert "doesn't fit" in identity(like, photo, "--size=7", status=2)
    assert "--size takes" in identity(like, photo, "--size=0", free=(1, 2), status=2)
    assert "past the limit" in identity(like, photo, "--size=20000", free=(1, 2), status=1)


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
    (tmp_path / "bad.onnx").write_bytes(net.file(net.StringSplit("c")))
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


def test_arguments_and_file_names_stay_text(command, tmp_path, hostile):
    name = "\x1b[31m\x9b\u202e"
    (tmp_path / "set").mkdir()
    shutil.copy(tmp_path / "x.npy", tmp_path / f"set/{name}.npy")
    (tmp_path / f"set/{name}.txt").touch()
    ours, theirs = pty.openpty()
    subprocess.run(
        [sys.executable, "-m", "weebill", "list", tmp_path / "set"], stdout=theirs, stderr=theirs, check=True
    )
    for text in [
        os.read(ours, 9999).decode(),
        command("run", "m.onnx", f"--{name}", status=2).stderr,
        command("run", "m.onnx", "--pixels", name, status=2).stderr,
        command("run", "m.onnx", f"set/{name}.txt", status=1).stderr,
        command("run", "m.onnx", "x.npy", f"set/{name}.npy").stdout,
    ]:
        assert "[31m" in text
        assert not re.search("[\x1b\x9b\u202e]", text)
    os.close(ours)
    os.close(theirs)


def test_inspect(command, hostile):
    report = json.loads(command("inspect", "m.onnx", "--shape", "7,5", "--json").stdout)
    assert (report["operators"], report["nodes"]) == ({"MatMul": 1, "Relu": 1}, {"fully_connected": 1})
    assert (report["flops"], report["weight_bytes"]) == (2 * 7 * 5 * 6, 4 * 5 * 6)
    assert command("inspect", "m.onnx", "--dot").stdout.count("->") == 2
    assert command("inspect", "m.onnx", "--dot=loaded").stdout.count("->") > 2
    assert "StringSplit in" in json.loads(command("inspect", "bad.onnx", "--json", status=1).stdout)["unsupported"]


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


def test_an_output_replaces_only_a_file_of_its_kind(command, tmp_path, hostile):
    for name in ("a.jpg", "b.jpg", "photo.npy"):
        shutil.copy(PHOTOS / "baseline.JPG", tmp_path / name)
    (tmp_path / "link.npy").symlink_to("a.jpg")
    (tmp_path / "truth.csv").write_text("file,class\nx.npy,3\n")
    (tmp_path / "config.json").write_text('{"mine": 1}')
    [result] = json.loads(command("run", "m.onnx", "x.npy", "-o", ".", "--json").stdout)["runs"][0]["outputs"]
    before = {path: path.read_bytes() for path in tmp_path.iterdir()}
    for status, *arguments in [
        (1, "tensor", "a.jpg", "b.jpg", "--range=1"),
        (1, "tensor", "a.jpg", "photo.npy", "--range=1"),
        (2, "tensor", "a.jpg", "link.npy", "--range=1"),
        (1, "convert", "m.onnx", "bad.onnx"),
        (1, "quantize", "m.onnx", "a.jpg", "--calibrate=x.npy"),
        (1, "bench", "m.onnx", "--trace=config.json"),
        (1, "list", ".", "--output=truth.csv"),
        (2, "run", "m.onnx", result["file"], "--output=."),
    ]:
        assert re.search("is not replaced|one of the inputs", command(*arguments, status=status).stderr)
    assert {path: path.read_bytes() for path in tmp_path.iterdir()} == before
    for *arguments, name in [
        ("tensor", "a.jpg", "--range=1", "tensor"),
        ("convert", "m.onnx", "model"),
        ("bench", "m.onnx", "--runs=1", "--trace", "trace"),
        ("list", ".", "--output", "list"),
    ]:
        command(*arguments, name)
        (tmp_path / name).chmod(0o600)
        command(*arguments, name)
        assert (tmp_path / name).stat().st_mode & 0o777 == 0o600


def test_usage(command):
    for name in re.findall(r"^  (\w+)  ", command("--help").stdout.lower().split("subcommands:")[1], re.MULTILINE):
        assert f"weebill {name} " in command(name, "--help").stdout.split("Example:")[1]
        command(name, status=0 if name == "backends" else 2)
    command(status=2)
    command("bench", "m.onnx", "--threads", "0", status=2)
    assert "m.onnx: No such file" in command("bench", "m.onnx", status=1).stderr
