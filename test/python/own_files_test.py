"""A loaded model needs none of the user's files, and holds its weights once."""

import os
import subprocess
import sys
import threading
from pathlib import Path

import numpy as np
import onnx
import pytest

import tflite_net
import weebill
from onnx_net import Net

OPTIONS = [{}, {"optimize": False}, {"check": True}, {"backends": ["reference"]}]


def shared_weights_net():
    """Each constant spans pages. Some are packed, some are read in each run, and some are both."""
    net, then, otherwise = Net(), Net(prefix="a"), Net(prefix="b")
    table, twice, inner = (net.operand(net.normal(96, 96) / 9) for _ in range(3))
    x = net.Gather(table, net.input(np.arange(96)[::-1].copy()))
    x = net.MatMul(net.MatMul(net.MatMul(x, table), twice), twice)
    x = net.MatMul(net.MatMul(x, net.normal(2, 96, 96) / 9), net.normal(96, 96) / 9)
    x = net.MatMul(net.Add(x, net.normal(96, 96)), inner)
    branches = {
        "then_branch": then.graph(then.Add(then.MatMul(x, then.normal(96, 96) / 9), inner)),
        "else_branch": otherwise.graph(otherwise.MatMul(x, twice)),
    }
    return net, net.If(net.input(np.array(True)), **branches)


@pytest.fixture(params=["onnx", "external", "tflite", "weebill", "cold cache", "warm cache"])
def saved(request, tmp_path):
    """A model alone in its folder, the options that it needs, and its inputs."""
    path = tmp_path / "models/m"
    path.parent.mkdir()
    if request.param == "tflite":
        net = tflite_net.Net()
        y = net.FULLY_CONNECTED(net.input((96, 96)), net.normal(96, 96), net.normal(96), options="FullyConnected")
        path.write_bytes(net.file(net.ADD(y, net.normal(96, 96), options="Add")))
        return path, {}, net.feed
    net, y = shared_weights_net()
    onnx.save(net.model(y), path, "protobuf", save_as_external_data=request.param == "external", location="weights")
    if request.param not in ("onnx", "external"):
        weebill.convert(path, path)
    options = {"cache": tmp_path / "cache"} if "cache" in request.param else {}
    if request.param == "warm cache":
        weebill.Session(path, **options)
        options["verify"] = False
    return path, options, net.feed


@pytest.mark.parametrize("more", OPTIONS, ids=str)
def test_files_may_be_overwritten_cut_and_removed(saved, more):
    path, options, feed = saved
    [expected] = weebill.Session(path, 1, map_file=True, backends=["reference"]).run(None, feed)
    session = weebill.Session(path, 1, **options, **more)
    for spoil in (lambda file: file.write_bytes(b"\x7f" * 2**20), lambda file: file.write_bytes(b""), Path.unlink):
        for file in list(path.parent.iterdir()):
            spoil(file)
        np.testing.assert_allclose(session.clone().run(None, feed)[0], expected, atol=1e-3)
    np.testing.assert_allclose(session.run(None, feed)[0], expected, atol=1e-3)


def test_mapping_is_asked_for(saved):
    path, options, feed = saved
    session = weebill.Session(path, 1, **options)
    assert str(path.parent) not in Path("/proc/self/maps").read_text()
    mapped = weebill.Session(path, 1, map_file=True)
    assert all(str(file) in Path("/proc/self/maps").read_text() for file in path.parent.iterdir())
    np.testing.assert_array_equal(mapped.run(None, feed), session.run(None, feed))


@pytest.mark.parametrize("padding", range(4))
def test_weights_lie_at_any_offset(tmp_path, padding):
    net, y = shared_weights_net()
    model = net.model(y)
    model.producer_name = "x" * padding
    onnx.save(model, tmp_path / "m.onnx")
    np.testing.assert_array_equal(weebill.Session(tmp_path / "m.onnx", 1).run(None, net.feed), net.run(y))


def test_a_file_that_is_rewritten_during_loading_gives_an_error_or_a_whole_model(tmp_path):
    files = []
    for value in (1, 2):
        net = Net()
        files.append(net.file(net.Add(net.input(np.zeros(1, np.float32)), np.full(2**19, value, np.float32))))
    path, stop = tmp_path / "m.onnx", threading.Event()

    def rewrite():
        while not stop.wait(0.002):
            files.reverse()
            path.write_bytes(files[0])

    writer = threading.Thread(target=rewrite)
    writer.start()
    try:
        results = set()
        for _ in range(200):
            try:
                [y] = weebill.Session(path, 1).run(None, net.feed)
                results.add((y.min(), y.max()))
            except weebill.Error:
                pass
    finally:
        stop.set()
        writer.join()
    assert results <= {(1, 1), (2, 2)}


def test_a_warm_cache_spares_reading_the_model_but_hides_no_damage(tmp_path):
    def bytes_read():
        return int(Path("/proc/self/io").read_text().split()[1])

    net = Net()
    path, cache = tmp_path / "m.weebill", tmp_path / "cache"
    weebill.convert(net.file(net.MatMul(net.input((1, 512)), net.normal(512, 512))), path)
    weebill.Session(path, 1, cache=cache)
    before = bytes_read()
    weebill.Session(path, 1, cache=cache, verify=False)
    assert bytes_read() - before < path.stat().st_size / 20

    good = path.read_bytes()
    for bad, verify, cause in [
        (good[:-1], False, "truncated"),
        (good[:60] + bytes([good[60] ^ 1]) + good[61:], False, "damaged"),
        (good[:-1] + bytes([good[-1] ^ 1]), True, "damaged"),
    ]:
        path.write_bytes(bad)
        with pytest.raises(weebill.Error, match=cause):
            weebill.Session(path, 1, cache=cache, verify=verify)


def test_a_huge_file_is_refused_unread(tmp_path):
    for start, cause in [(b"GGUF", "a GGUF file"), (b"\x08\x07", "more than the memory limit")]:
        (tmp_path / "m").write_bytes(start)
        os.truncate(tmp_path / "m", 9 << 30)
        with pytest.raises(weebill.Error, match=cause):
            weebill.Session(tmp_path / "m")


@pytest.mark.parametrize("form", ["onnx", "external", "weebill"])
def test_weights_are_never_held_twice(tmp_path, form):
    net, path = Net(), tmp_path / "m"
    x = net.input((1, 1024))
    for _ in range(24):
        x = net.MatMul(x, net.random.random((1024, 1024), np.float32))
    onnx.save(net.model(x), path, "protobuf", save_as_external_data=form == "external")
    if form == "weebill":
        weebill.convert(path, path)
    script = f"""
import weebill
def memory(field): return int(open("/proc/self/status").read().split(field)[1].split()[0]) / 1024
idle = memory("VmRSS:")
session = weebill.Session({str(path)!r}, 1)
print(memory("VmHWM:") - idle, memory("VmRSS:") - idle)
"""
    peak, kept = map(float, subprocess.check_output([sys.executable, "-B", "-c", script]).split())
    assert 96 < kept < 1.15 * 96
    assert peak < 1.4 * 96
