"""The .weebill format, and the cache of packed weights."""

import json
import os
import struct
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy as np
import pytest

import tflite_net
import weebill
from forms import converted
from onnx_net import Net

STORED = Path(__file__).parent / "stored"


def mixed_net():
    """It has layers, shapes worked out as it runs, branches, a scan, halved constants and integer weights."""
    net, then, otherwise = Net(), Net(prefix="a"), Net(prefix="b")
    x = net.input((2, 3, 6, 6), free=[0], name="image")
    x = net.MaxPool(
        net.Relu(net.Conv(x, net.normal(8, 3, 3, 3) / 4, net.normal(8), pads=[1] * 4)),
        kernel_shape=[2, 2],
        strides=[2, 2],
    )
    x = net.Resize(
        net.Pad(x, [0, 0, 1, 0, 0, 0, 0, 1], mode="reflect"), "", np.float32([1, 1, 0.5, 0.5]), mode="linear"
    )
    rows = net.MatMul(net.Reshape(x, [0, 4, 8]), np.round(net.normal(8, 32) * 8) / 32)
    sequence = net.Transpose(net.LayerNormalization(rows, net.normal(32)), perm=[1, 0, 2])
    _, last = net.GRU(sequence, net.normal(1, 9, 32) / 4, net.normal(1, 9, 3), outputs=2, hidden_size=3)
    branches = {"then_branch": then.graph(then.Softmax(last)), "else_branch": otherwise.graph(otherwise.Neg(last))}
    stored = net.QuantizeLinear(net.Flatten(x), 0.05, np.int8(3))
    scales = net.random.uniform(0.01, 0.02, 4), np.zeros(4, np.int8)
    product = net.QLinearMatMul(
        stored, 0.05, np.int8(3), net.random.integers(-99, 99, (32, 4)).astype(np.int8), *scales, 0.5, np.int8(0)
    )
    return net.file(
        net.If(net.input(np.array(True), name="flag"), **branches), product, net.Shape(x), net.ArgMax(rows, axis=2)
    ), net.feed


def stateful_net():
    net = tflite_net.Net()
    x, states = net.input((1, 2, 3)), [net.tensor(np.float32, (1, 2), isVariable=True) for _ in range(2)]
    weights = [net.normal(*shape) for shape in [(2, 3)] * 4 + [(2, 2)] * 4]
    operands = [*weights, None, None, None, *(net.normal(2) for _ in range(4)), None, None, *states]
    return net.file(
        net.UNIDIRECTIONAL_SEQUENCE_LSTM(x, *operands, options="UnidirectionalSequenceLSTM", fusedActivationFunction=4)
    ), net.feed


@pytest.mark.parametrize(("name", "make"), [("mixed", mixed_net), ("stateful", stateful_net)])
def test_files_of_version_1_still_open(name, make):
    """These files never change. A new version gets new ones, which WEEBILL_WRITE_STORED makes."""
    path, results = STORED / f"{name}_v1.weebill", STORED / f"{name}_v1.npz"
    if os.environ.get("WEEBILL_WRITE_STORED") and not path.exists():
        source, feed = make()
        session = weebill.Session(source)
        np.savez(results, *session.run(None, feed), *session.run(None, feed), **feed)
        path.write_bytes(converted(source))
    assert path.read_bytes()[8:12] == struct.pack("<I", 1)
    session, arrays = weebill.Session(path), np.load(results)
    feed = {tensor.name: arrays[tensor.name] for tensor in session.get_inputs()}
    for index, result in enumerate(session.run(None, feed) + session.run(None, feed)):
        np.testing.assert_allclose(result, arrays[f"arr_{index}"], atol=1e-5, strict=True)


@pytest.fixture
def dense(tmp_path):
    net = Net()
    y = net.Conv(
        net.Relu(net.Conv(net.input((1, 64, 4, 4)), net.normal(64, 64, 3, 3), net.normal(64))),
        net.normal(64, 1, 2, 2),
        group=64,
    )
    (tmp_path / "m.onnx").write_bytes(net.file(y))
    weebill.convert(tmp_path / "m.onnx", tmp_path / "m.weebill")
    return net.feed, net.run(y)[0]


def test_fp16_halves_the_file(command, tmp_path, dense):
    report = json.loads(command("convert", "m.onnx", "half.weebill", "--fp16", "--json").stdout)
    assert 0.5 < report["bytes"] / report["source_bytes"] < 0.52
    [result] = weebill.Session(tmp_path / "half.weebill").run(None, dense[0])
    assert 0 < np.abs(result - dense[1]).max() < 1e-3 * np.abs(dense[1]).max()


def test_fp16_keeps_what_would_overflow():
    net = Net()
    y = net.MatMul(net.input((1, 30)), 1e6 * net.normal(30, 30))
    np.testing.assert_array_equal(weebill.Session(converted(net.file(y), fp16=True)).run(None, net.feed), net.run(y))


def test_a_file_has_version_2_only_if_it_needs_that():
    for dtype, version in [(np.float32, 1), (np.int64, 2)]:
        net = Net()
        file = converted(net.file(net.MatMul(net.input(np.ones((2, 3), dtype)), np.ones((3, 2), dtype))))
        assert file[8:12] == struct.pack("<I", version)


def test_converting_again_changes_nothing():
    file = converted(mixed_net()[0])
    assert converted(file) == file


def test_a_cut_damaged_or_newer_file_is_refused_with_its_cause():
    file = converted(mixed_net()[0])
    for length in range(8, len(file), 7):
        with pytest.raises(weebill.Error, match="truncated"):
            weebill.Session(file[:length], verify=False)
    for place in range(16, len(file), 5):
        damaged = bytearray(file)
        damaged[place] ^= 1
        if any(file[place : place + 64 - place % 64]):  # The padding before the weights means nothing.
            with pytest.raises(weebill.Error, match="damaged"):
                weebill.Session(damaged)
    with pytest.raises(weebill.Error, match=r"format version 3, and Weebill .* reads up to version 2"):
        weebill.Session(file[:8] + struct.pack("<I", 3) + file[12:])
    assert weebill.Session(file[:-1] + bytes([file[-1] ^ 1]), verify=False).get_inputs()


def test_a_bad_cache_is_rebuilt(command, tmp_path, dense):
    def start(*arguments, model="m.weebill", **environment):
        result = command(
            "bench", model, "--cache", "ca che/é", "--runs=1", "--json", *arguments, env=os.environ | environment
        )
        return json.loads(result.stdout)["cache"]

    assert [start(), start(), start("--no-checksum")] == ["written", "used", "used"]
    [path] = (tmp_path / "ca che/é").iterdir()
    good = path.read_bytes()
    np.testing.assert_array_equal(
        weebill.Session(tmp_path / "m.weebill", cache=path.parent).run(None, dense[0])[0], dense[1]
    )

    command("convert", "m.onnx", "other.weebill", "--fp16")
    assert start(model="other.weebill") == "written"
    [foreign] = set(path.parent.iterdir()) - {path}
    middle = len(good) // 2
    for bad in (
        b"",
        good[:20],
        good[:-1],
        good + b"x",
        good[:middle] + bytes([good[middle] ^ 1]) + good[middle + 1 :],
        foreign.read_bytes(),
    ):
        path.write_bytes(bad)
        assert start() == "written"
        assert path.read_bytes() == good
    assert [start(WEEBILL_ISA="scalar"), start()] == ["written", "written"]


def test_a_warm_cache_is_what_runs(tmp_path, dense):
    weebill.Session(tmp_path / "m.weebill", cache=tmp_path / "cache")
    [path] = (tmp_path / "cache").iterdir()
    path.write_bytes(path.read_bytes()[:-4096] + bytes(4096))
    assert not weebill.Session(tmp_path / "m.weebill", cache=path.parent, verify=False).run(None, dense[0])[0].any()


def test_a_cache_that_cannot_be_written_only_costs_speed(command, dense):
    assert "can't be written" in command("bench", "m.weebill", "--cache", "m.onnx/cache", "--runs=1").stderr
    assert "only a .weebill model has a cache" in command("bench", "m.onnx", "--cache", "cache", status=1).stderr


def test_processes_fill_one_cache_at_once(command, tmp_path, dense):
    with ThreadPoolExecutor(6) as pool:
        list(pool.map(lambda _: command("bench", "m.weebill", "--cache", "cache", "--runs=1"), range(6)))
    assert len(list((tmp_path / "cache").iterdir())) == 1
    assert json.loads(command("bench", "m.weebill", "--cache", "cache", "--runs=1", "--json").stdout)["cache"] == "used"


def test_a_process_that_is_killed_halfway_leaves_nothing(tmp_path, dense):
    before = {path: path.read_bytes() for path in tmp_path.iterdir()}
    script = """
import resource, signal, weebill
signal.signal(signal.SIGXFSZ, signal.SIG_DFL)
resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
resource.setrlimit(resource.RLIMIT_FSIZE, (50000, 50000))
weebill.convert("m.onnx", "m.weebill", fp16=True)
"""
    assert subprocess.run([sys.executable, "-B", "-c", script], cwd=tmp_path).returncode < 0
    assert {path: path.read_bytes() for path in tmp_path.iterdir()} == before


def test_the_output_is_never_the_model(command, dense):
    assert "the model itself" in command("convert", "m.onnx", "./m.onnx", status=2).stderr


@pytest.mark.parametrize("precision", ["bf16", "fp16"])
def test_the_report_says_which_precision_ran(command, tmp_path, dense, precision):
    session = weebill.Session(tmp_path / "m.weebill", precision=precision, check=True)
    assert (session.precision == "fp32") == np.array_equal(session.run(None, dense[0])[0], dense[1])
    result = command(
        "bench", "m.weebill", "--precision", precision, "--runs=1", "--json", env=os.environ | {"WEEBILL_ISA": "scalar"}
    )
    assert json.loads(result.stdout)["precision"] == "fp32"
    assert "runs in fp32" in result.stderr
