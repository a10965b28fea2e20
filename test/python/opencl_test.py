"""The OpenCL backend, on the first device. Each session that has check=True compares every node with the reference.

WEEBILL_OPENCL_SEEDS, as in 0:500, names more random graphs than the first few.
"""

import json
import os
import pickle
import subprocess
import sys
import warnings

import numpy as np
import pytest
from onnx import TensorProto

import weebill
from onnx_net import Net
from peers import error_in_fp32
from random_graph import RandomGraph
from shared_models_test import sample

OPENCL = "weebill_opencl"
FIRST, END = map(int, os.environ.get("WEEBILL_OPENCL_SEEDS", "0:6").split(":"))
every_tuning = pytest.mark.parametrize("tuning", ["cpu", "gpu"])


@pytest.fixture(autouse=True, scope="module")
def device():
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")
        devices = weebill.backends().get(OPENCL)
    if not devices and not os.environ.get("CI"):
        pytest.skip("there is no OpenCL device")
    return devices[0]


def on_device(model, *others, check=False, **options):
    return weebill.Session(model, 1, backends=[OPENCL, *others], backend_options={OPENCL: options}, check=check)


@pytest.fixture
def layer(tmp_path):
    net = Net()
    x = net.input((3, 8), free=[0])
    (tmp_path / "m.onnx").write_bytes(net.file(net.Softmax(net.MatMul(x, net.normal(8, 8)))))
    np.save(tmp_path / "x.npy", net.feed[x])
    return net


@pytest.mark.parametrize(
    "name", ["mobilenet_v2_fp32.onnx", "mobilenet_v2_1.0_224_quant.tflite", "tf2_mobilenet_v2_1.0_224_ptq.tflite"]
)
def test_mobilenets_run_wholly_on_the_device(data, name, random):
    path = data / "models" / name
    host, session = weebill.Session(path), on_device(path)
    for photo in sorted((data / "photos").iterdir())[:3]:
        feed = {tensor.name: sample(tensor, 1, photo, random) for tensor in host.get_inputs()}
        ours, expected = session.run(None, feed)[0], host.run(None, feed)[0]
        assert ours.argmax() == expected.argmax()
        assert ours.dtype != np.float32 or error_in_fp32(ours, expected) <= 1
    on_device(path, check=True).run(None, feed)


@every_tuning
def test_convolutions_of_seeded_shapes(tuning):
    net = Net(seed=5)
    outputs = []
    for op in ["Conv", "Conv", "ConvTranspose"] * 8:
        groups, inputs, each = (int(net.random.choice(sizes)) for sizes in ([1, 1, 3, 19], [1, 1, 5, 16], [1, 2, 37]))
        window, strides, dilations = (net.random.integers(1, most, 2).tolist() for most in (4, 3, 3))
        x = net.input((2, groups * inputs, *net.random.integers(7, 14, 2).tolist()))
        weights = net.normal(*((groups * each, inputs) if op == "Conv" else (groups * inputs, each)), *window)
        options = {"group": groups, "strides": strides, "dilations": dilations}
        pads = net.random.integers(0, 2, 4).tolist()
        outputs.append(getattr(net, op)(x, weights, net.normal(groups * each), pads=pads, **options))
    file = net.file(*outputs)
    results = on_device(file, tuning=tuning).run(None, net.feed), weebill.Session(file).run(None, net.feed)
    assert max(map(error_in_fp32, *results)) <= 1


@pytest.mark.parametrize("seed", range(FIRST, END))
def test_a_random_graph_agrees_with_the_reference(seed):
    graph = RandomGraph(seed)
    file, tuning = graph.file(*graph.outputs), ["cpu", "gpu"][seed % 2]
    checked, whole = (on_device(file, "cpu", check=check, tuning=tuning) for check in (True, False))
    for run in graph.valid_runs:
        checked.run(None, graph.feed_of(run))
        for output, ours in zip(graph.outputs, whole.run(None, graph.feed_of(run)), strict=True):
            value = graph.values[output]
            tolerance = 0 if value.is_exact else 1e-4 * value.magnitude + value.slack
            np.testing.assert_allclose(ours, value.arrays[run], 0, tolerance, strict=True)


def test_shapes_change_and_need_no_cpu():
    net = Net()
    x = net.input((1, 4, 6), free=[0, 1])
    hidden = net.MatMul(x, net.normal(6, 6))
    shape = net.Concat(net.Shape(hidden, end=1), np.array([-1, 2]), axis=0)
    file = net.file(net.Softmax(net.Reshape(hidden, shape)))
    session, host = on_device(file), weebill.Session(file)
    for sizes in [(1, 4), (5, 33), (2, 1), (1, 4)]:
        feed = {x: net.normal(*sizes, 6)}
        assert error_in_fp32(session.run(None, feed)[0], host.run(None, feed)[0]) <= 1


def test_a_segmenter_ends_on_the_device():
    net = Net()
    x = net.input((1, 21, 9, 7))
    classes = net.ArgMax(x, axis=1)
    masks = [net.Cast(each, to=TensorProto.FLOAT) for each in (classes, net.Greater(x, 0.5))]
    file = net.file(net.Cast(classes, to=TensorProto.INT32), net.Cast(classes, to=TensorProto.UINT8), *masks)
    for ours, expected in zip(
        *(each.run(None, net.feed) for each in (on_device(file), weebill.Session(file))), strict=True
    ):
        np.testing.assert_array_equal(ours, expected, strict=True)


def test_the_profile_has_each_kernel_and_what_falls_back(command, tmp_path):
    net = Net()
    x = net.input((64, 64))
    sums = net.CumSum(net.MatMul(x, net.normal(64, 64)), np.array(1))
    (tmp_path / "m.onnx").write_bytes(net.file(net.Softmax(sums), net.Tanh(x)))
    report = command("bench", "m.onnx", f"--backends={OPENCL},cpu", "--runs=2", "--profile", "--json").stdout
    rows = json.loads(report)["profile"]
    assert [(row["op"], row["backend"]) for row in rows] == [
        *((op, OPENCL) for op in ("fully_connected", "unary", "transfer")),
        ("cumulative_sum", "cpu"),
        *((op, OPENCL) for op in ("softmax", "transfer")),
    ]
    assert rows[0]["kernel"] == "gemm"
    assert rows[0]["gflops"] > 0
    assert "(CumSum): none of the backends" in command("bench", "m.onnx", "--backends", OPENCL, status=1).stderr


def test_devices_are_listed_and_chosen(command, tmp_path, layer, device):
    assert f"{OPENCL}\n  device 0: {device}" in command("backends").stdout
    expected = weebill.Session(tmp_path / "m.onnx").run(None, layer.feed)[0]
    for choice in (0, device[:6].upper()):
        session = pickle.loads(pickle.dumps(on_device(tmp_path / "m.onnx", device=choice)))
        assert error_in_fp32(session.run(None, layer.feed)[0], expected) <= 1
    arguments = ["run", "m.onnx", "x.npy", "--backends", OPENCL, "--backend-option"]
    assert f"There is 0: {device}" in command(*arguments, f"{OPENCL}.device=99", status=1).stderr
    assert "its options are" in command(*arguments, f"{OPENCL}.colour=red", status=1).stderr
    assert "PLUGIN.OPTION=VALUE" in command(*arguments, "device=0.5", status=2).stderr


def test_programs_are_cached_and_a_damaged_one_is_built_again(command, tmp_path, layer):
    arguments = ["run", "m.onnx", "x.npy", "--check", "--backends", OPENCL, f"--backend-option={OPENCL}.cache=kept"]
    first = command(*arguments).stdout
    files = {path: (path.read_bytes(), path.stat().st_mtime_ns) for path in (tmp_path / "kept").iterdir()}
    damaged, sound = files
    damaged.write_bytes(files[damaged][0][:-100])
    assert command(*arguments).stdout == first
    assert sound.stat().st_mtime_ns == files[sound][1]
    assert damaged.read_bytes() != files[damaged][0][:-100]


def test_with_no_device_it_is_skipped(command, tmp_path, layer):
    (tmp_path / "vendors").mkdir()
    arguments, options = ["run", "m.onnx", "x.npy", "--backends"], {"env": {"OCL_ICD_VENDORS": f"{tmp_path}/vendors"}}
    assert (
        "is skipped: its set-up failed: there is no OpenCL device"
        in command(*arguments, f"{OPENCL},cpu", **options).stderr
    )
    last_line = command(*arguments, OPENCL, status=1, **options).stderr.splitlines()[-1]
    assert "none of the backends listed can be used" in last_line
    assert "no OpenCL device" in last_line


def test_a_failed_build_is_an_error(command, layer, device):
    if not device.startswith(("pthread", "cpu")):
        pytest.skip("only PoCL can be told to fail")
    environment = os.environ | {"POCL_EXTRA_BUILD_FLAGS": "-Dgemm=+"}
    result = command("run", "m.onnx", "x.npy", "--backends", OPENCL, status=1, env=environment)
    assert "could not build a kernel" in result.stderr


def test_a_failed_allocation_leaves_the_session_whole():
    net = Net()
    a, b = net.input((2, 1), free=[0]), net.input((1, 3), free=[1])
    session = weebill.Session(
        net.file(net.ReduceMax(net.Add(a, b), keepdims=0)), backends=[OPENCL], memory_limit=1 << 40
    )
    with pytest.raises(weebill.Error, match=r"weebill_opencl failed: a tensor of .* is above"):
        session.run(None, {a: net.normal(46341, 1), b: net.normal(1, 46341)})
    assert session.run(None, net.feed)[0] == (net.feed[a] + net.feed[b]).max()


def test_a_forked_process_gets_an_error_and_no_hang(tmp_path, layer):
    program = f"""
import os, numpy, weebill
session = weebill.Session("m.onnx", 1, backends=["{OPENCL}"])
feed = {{"x0": numpy.load("x.npy")}}
session.run(None, feed)
if os.fork() == 0:
    try:
        session.run(None, feed)
    except weebill.Error as error:
        print(error)
else:
    os.wait()
"""
    result = subprocess.run([sys.executable, "-c", program], cwd=tmp_path, capture_output=True, text=True, timeout=60)
    assert "forked" in result.stdout, result.stderr
