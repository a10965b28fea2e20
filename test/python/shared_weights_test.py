"""Weights that several nodes read are held and saved once, and folding keeps none that it has done with."""

import json
import subprocess
import sys

import numpy as np
import pytest

from forms import converted
from onnx_net import Net

ROWS, WIDTH = 16400, 256
every = pytest.mark.parametrize


@pytest.fixture
def memory_of(command, tmp_path):
    """The most that loading and running a model adds to the process, over the size of its file."""

    def measure(file, *arguments):
        (tmp_path / "m.onnx").write_bytes(file)
        report = json.loads(command("bench", "m.onnx", "--runs=1", "--threads=1", "--json", *arguments).stdout)
        return (report["peak_memory_bytes"] - report["idle_memory_bytes"]) / len(file)

    return measure


def tied(net, kind):
    indices = net.input(np.array([0, 63, 64, 1000, -1]), free=(0,))
    if kind in {np.float32, np.float16}:
        table = net.Cast(net.normal(ROWS, WIDTH).astype(kind), to=1)
        rows, columns = net.Gather(table, indices), net.Transpose(table)
    elif kind == "INT4":
        scales = net.random.uniform(0.1, 0.2, (ROWS, WIDTH // 32))
        table = net.DequantizeLinear(net.nibbles(kind, ROWS, WIDTH), scales, axis=1, block_size=32)
        rows, columns = net.Gather(table, indices), net.Transpose(table)
    else:
        table = net.operand(net.random.integers(0, 256, (ROWS, WIDTH)).astype(kind))
        moved = net.Gather(table, indices), net.Transpose(table, perm=[1, 0])
        rows, columns = (net.DequantizeLinear(each, 0.01, kind(100)) for each in moved)
    return rows, net.MatMul(rows, columns)


@every("kind", [np.float32, np.float16, np.int8, np.uint8, "INT4"])
def test_a_tied_table(kind):
    net = Net()
    outputs = tied(net, kind)
    net.check(*outputs)
    assert len(converted(net.file(*outputs))) < 1.01 * len(net.file(*outputs))


def test_a_session_holds_a_tied_table_once(tmp_path):
    net = Net()
    size = (tmp_path / "m.onnx").write_bytes(net.file(*tied(net, np.float32)))
    code = "import resource, sys, weebill\npages = lambda: int(open('/proc/self/statm').read().split()[1])\n"
    code += "old = pages(); session = weebill.Session(sys.argv[1], 1); print((pages() - old) * resource.getpagesize())"
    assert int(subprocess.check_output([sys.executable, "-c", code, tmp_path / "m.onnx"])) < 1.6 * size


def test_layers_that_share_their_weights_share_the_packed_form(memory_of):
    net = Net()
    x, weights, bias = net.input((2, 1500)), net.operand(net.normal(1500, 1500) / 40), net.operand(net.normal(1500))
    for _ in range(10):
        x = net.Tanh(net.Mul(net.Add(net.MatMul(x, weights), bias), 0.5))
    net.check(x)
    assert memory_of(net.file(x)) < 3


def test_folding_frees_each_step_but_not_what_is_read_later(memory_of):
    net = Net()
    x, filters = net.input((1, 512, 5)), []
    for _ in range(24):
        filters.append(net.Mul(net.Neg(net.normal(512, 512, 3)), 0.025))
        x = net.Conv(x, filters[-1], pads=[1, 1])
    outputs = net.Conv(x, filters[0]), net.Conv(x, net.initializers[0].name)
    net.check(*outputs)
    assert memory_of(net.file(*outputs)) < 2
