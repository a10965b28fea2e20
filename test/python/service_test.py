"""Forks, signals, exits, pickles and memory, as a long-lived process meets them."""

import contextlib
import ctypes
import gc
import multiprocessing
import os
import pickle
import resource
import signal
import subprocess
import sys
import threading
import time
from pathlib import Path

import numpy as np
import pytest

import tflite_net
import weebill
from onnx_net import Net

pytestmark = pytest.mark.filterwarnings("ignore:.*fork")


def counter(steps):
    """An LSTM of one unit whose gates are open, so that its state is the sum of tanh(x) over all its steps so far."""
    net = tflite_net.Net()
    x, states = net.input((1, steps, 1)), [net.tensor(np.float32, (1, 1), isVariable=True) for _ in range(2)]
    weights = np.float32([0, 0, 1, 0, 0, 0, 0, 0]).reshape(8, 1, 1)
    biases = np.float32([[50], [50], [0], [50]])
    operands = [*weights, None, None, None, *biases, None, None, *states]
    y = net.UNIDIRECTIONAL_SEQUENCE_LSTM(x, *operands, options="UnidirectionalSequenceLSTM", fusedActivationFunction=4)
    return net.file(y)


def count(session, x=0.0):
    """Adds about `x` to a counter's state, and gives the state that it found."""
    [port] = session.get_inputs()
    feed = np.zeros(port.shape, np.float32)
    feed[0, -1] = x
    return round(float(np.arctanh(session.run(None, {port.name: feed})[0][0, 0, 0])), 3)


def long_run(is_nested):
    """A model, a feed that takes many seconds on any CPU, and a quick one."""
    net = Net()
    if is_nested:
        x = net.input((1, 1, 1), free=[0])
        y = net.GRU(x, net.normal(1, 3000, 1), net.normal(1, 3000, 1000) / 50, outputs=2, hidden_size=1000)[1]
        return net.file(y), {"x0": np.ones((10000, 1, 1), np.float32)}, net.feed
    x, weights = net.input((1, 256), free=[0]), net.operand(net.normal(256, 256) / 16)
    for _ in range(4000):
        x = net.MatMul(x, weights) if len(net.nodes) % 2 else net.Softmax(x)
    return net.file(x), {"x0": np.ones((4000, 256), np.float32)}, net.feed


def in_child(work):
    child = multiprocessing.get_context("fork").Process(target=work)
    child.start()
    child.join(60)
    child.kill()
    assert child.exitcode == 0


@contextlib.contextmanager
def alarm(handler):
    previous = signal.signal(signal.SIGALRM, handler)
    signal.setitimer(signal.ITIMER_REAL, 0.05)
    try:
        yield
    finally:
        signal.setitimer(signal.ITIMER_REAL, 0)
        signal.signal(signal.SIGALRM, previous)


@pytest.mark.parametrize("threads", [1, 2])
@pytest.mark.parametrize("is_busy", [False, True])
def test_a_forked_child_has_the_state_of_the_last_finished_run(threads, is_busy):
    session, stop = weebill.Session(counter(2000), threads), threading.Event()
    count(session, 0.05)

    def serve():
        while is_busy and not stop.is_set():
            count(session)

    def grandchild():
        assert count(session) == 0.1

    def child():
        assert count(session, 0.05) == 0.05
        in_child(grandchild)

    server = threading.Thread(target=serve)
    server.start()
    try:
        for _ in range(4):
            in_child(child)
    finally:
        stop.set()
        server.join()
    assert count(session) == 0.05


@pytest.mark.parametrize("threads", [1, 2])
@pytest.mark.parametrize("is_nested", [False, True])
def test_ctrl_c_ends_a_run_and_the_session_goes_on(threads, is_nested):
    file, slow, quick = long_run(is_nested)
    session = weebill.Session(file, threads)
    expected, start = session.run(None, quick), time.process_time()
    with alarm(signal.default_int_handler), pytest.raises(KeyboardInterrupt):
        session.run(None, slow)
    assert time.process_time() - start < 2
    np.testing.assert_array_equal(session.run(None, quick), expected)


def test_ctrl_c_ends_an_endless_loop():
    net = Net()
    forever = net.input(np.array(True))
    session = weebill.Session(net.file(*net.loop("", forever, [net.input((1,))], lambda g, _, x: (forever, g.Neg(x)))))
    with alarm(signal.default_int_handler), pytest.raises(KeyboardInterrupt):
        session.run(None, net.feed)
    assert session.run(None, net.feed | {forever: np.array(False)}) == [net.feed["x1"]]


def test_a_signal_handler_cannot_deadlock_its_own_session():
    file, slow, _ = long_run(is_nested=False)
    session = weebill.Session(file, 1)
    with alarm(lambda *_: session.reset()), pytest.raises(weebill.Error, match="a signal handler can't use"):
        session.run(None, slow)


@pytest.mark.parametrize("threads", [1, 2])
@pytest.mark.parametrize("work", ["session.run(None, feed)", "weebill.Session('m.onnx', threads)", "session.clone()"])
def test_exit_while_daemon_threads_work(tmp_path, threads, work):
    net = Net()
    (tmp_path / "m.onnx").write_bytes(net.file(net.Relu(net.MatMul(net.input((50, 50)), net.normal(50, 50)))))
    script = f"""
import threading, time, numpy, weebill
threads = {threads}
session, feed = weebill.Session("m.onnx", threads), dict(x0=numpy.ones((50, 50), "f"))
def serve():
    while True: {work}
for _ in range(2): threading.Thread(target=serve, daemon=True).start()
time.sleep(0.1)
"""
    done = subprocess.run([sys.executable, "-B", "-c", script], cwd=tmp_path, capture_output=True, timeout=60)
    assert (done.returncode, done.stderr) == (0, b"")


def test_ctrl_c_ends_the_wait_for_another_thread(tmp_path):
    file, slow, _ = long_run(is_nested=False)
    (tmp_path / "m.onnx").write_bytes(file)
    script = f"""
import os, signal, threading, time, numpy, weebill
signal.signal(signal.SIGINT, signal.default_int_handler)
session, feed = weebill.Session("m.onnx", 1), dict(x0=numpy.ones({slow["x0"].shape}, "f"))
server = threading.Thread(target=session.run, args=(None, feed), daemon=True)
server.start()
time.sleep(0.2)
try:
    threading.Timer(0.1, os.kill, (os.getpid(), signal.SIGINT)).start()
    session.reset()
except KeyboardInterrupt:
    print(server.is_alive())
"""
    assert subprocess.check_output([sys.executable, "-B", "-c", script], cwd=tmp_path, timeout=60) == b"True\n"


def test_a_session_from_a_path_pickles_with_its_options(tmp_path, monkeypatch):
    net = Net()
    file = net.file(net.Neg(net.input((1, 1000), free=[0])))
    (tmp_path / "m.onnx").write_bytes(file)
    monkeypatch.chdir(tmp_path)
    session = weebill.Session("m.onnx", 2, memory_limit=100_000).clone()
    os.chdir("/")
    with pytest.raises(weebill.Error, match="memory limit of 100000"):
        pickle.loads(pickle.dumps(session)).run(None, {"x0": np.zeros((100, 1000), np.float32)})
    with multiprocessing.get_context("spawn").Pool(1) as pool:
        np.testing.assert_array_equal(pool.apply(session.run, (None, net.feed))[0], -net.feed["x0"])
    with pytest.raises(weebill.Error, match="loaded from bytes can't be pickled"):
        pickle.dumps(weebill.Session(file).clone())


def resident_megabytes():
    return int(Path("/proc/self/statm").read_text().split()[1]) * resource.getpagesize() / 2**20


def growing_net(kind):
    """A model, and a function from a number of megabytes to a feed that takes about so many."""
    net, then, otherwise = Net(), Net(prefix="a"), Net(prefix="b")

    def summed_copies(scope, sizes):
        return scope.ReduceMax(scope.Relu(scope.Expand(np.float32(1), sizes)))

    if kind == "shapes":
        x = net.Neg(net.input((1, 1024), free=[0]))
        return net.file(net.Add(x, net.Relu(x))), lambda size: {"x0": np.ones((128 * size + 1, 1024), np.float32)}
    sizes = net.input(np.ones(2, np.int64))
    if kind == "data":
        y = summed_copies(net, sizes)
    else:
        branches = [scope.graph(summed_copies(scope, sizes)) for scope in (then, otherwise)]
        y = net.If(net.input(np.array(True)), then_branch=branches[0], else_branch=branches[1])
    return net.file(y), lambda size: net.feed | {"x0": np.array([128 * size + 1, 1024])}


@pytest.mark.parametrize("kind", ["shapes", "data", "nested"])
def test_memory_is_given_back_once_runs_are_small_again(kind):
    file, feed = growing_net(kind)
    session = weebill.Session(file, 1)
    # Otherwise a run may take pages that earlier tests have freed, and which still count.
    gc.collect()
    ctypes.CDLL(None).malloc_trim(0)
    expected, idle = session.run(None, feed(0)), resident_megabytes()
    for small_runs in (2, 20):
        session.run(None, feed(48))
        assert resident_megabytes() - idle > 20
        for _ in range(small_runs):
            np.testing.assert_array_equal(session.run(None, feed(0)), expected)
        assert resident_megabytes() - idle < 8
