"""A small file can't take much time or memory, and each refusal names its limit."""

from pathlib import Path

import numpy as np
import pytest
from onnx import helper

import weebill
from onnx_net import Net


def test_rank():
    net = Net()
    assert net.run(net.Neg(net.input((1,) * 8)))[0].ndim == 8
    for deeper in (lambda: net.Unsqueeze("x0", [0]), lambda: net.Reshape("x0", [1] * 9), lambda: net.input((1,) * 9)):
        net.nodes.clear()
        with pytest.raises(weebill.Error, match="limit of 8"):
            net.run(deeper())


def test_nesting():
    def nested(depth):
        net, other = Net(prefix=f"a{depth}"), Net(prefix=f"b{depth}")
        if depth == 0:
            return net.graph(net.Identity("x"))
        return net.graph(net.If("x", then_branch=nested(depth - 1), else_branch=other.graph(other.Not("x"))))

    def load(depth):
        graph = nested(depth)
        graph.input.append(helper.make_tensor_value_info("x", helper.TensorProto.BOOL, []))
        return weebill.Session(helper.make_model(graph).SerializeToString())

    assert load(16).run(None, {"x": np.array(True)}) == [True]
    with pytest.raises(weebill.Error, match="limit of 16"):
        load(17)


def test_node_count():
    nodes = b"\x0a\0" * 2**20
    with pytest.raises(weebill.Error, match="limit of 1000000 nodes"):
        weebill.Session(b"\x3a\x80\x80\x80\x01" + nodes)


def test_a_long_chain_needs_no_deep_stack():
    net = Net()
    x = net.input(np.float32([0]))
    for _ in range(20000):
        x = net.Neg(x)
    net.nodes.reverse()
    assert net.run(net.Add(x, 1.0)) == [1]


def test_memory():
    net = Net()
    with pytest.raises(weebill.Error, match="memory limit of 8589934592 bytes"):
        net.run(net.ConstantOfShape([2**20, 2**20]))
    net = Net()
    session = weebill.Session(net.file(net.ConstantOfShape(net.input(np.array([1])))), memory_limit=1000)
    with pytest.raises(weebill.Error, match="memory limit of 1000 bytes"):
        session.run(None, {"x0": np.array([251])})
    assert session.run(None, {"x0": np.array([200])})[0].shape == (200,)


def test_folding_takes_little_memory():
    def resident_bytes():
        return int(Path("/proc/self/status").read_text().split("VmRSS:")[1].split()[0]) * 1024

    net = Net()
    sums = [net.Add(net.ConstantOfShape([2**21 + index]), float(index)) for index in range(400)]
    file = net.file(*sums, net.MatMul(net.input((1, 2**14)), net.ConstantOfShape([2**14, 2**14])))
    before = resident_bytes()
    session = weebill.Session(file, 1)
    assert len(session.get_outputs()) == 401
    assert resident_bytes() - before < 200e6
