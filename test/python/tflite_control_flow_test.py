"""Branches, loops and resource variables, beside LiteRT and over several runs."""

import numpy as np
import pytest

import weebill
from tflite_net import Net

ZERO = np.int32(0)


@pytest.fixture
def net():
    return Net()


def add(net, a, b):
    return net.ADD(a, b, options="Add")


def assign(net, name, value):
    net.ASSIGN_VARIABLE(net.variable(name), value, outputs=0)


def read(net, name, shape, dtype=np.float32, *quantization):
    return net.READ_VARIABLE(net.variable(name), to=(dtype, shape, *quantization))


def initialize(net, **values):
    first = net.nested()
    for name, value in values.items():
        assign(first, name, first.constant(*value) if isinstance(value, tuple) else value)
    net.CALL_ONCE(outputs=0, options="CallOnce", initSubgraphIndex=first.add_subgraph())


def repeat(net, count, values, body):
    """A WHILE of a counter and some FP32 `values`, which are pairs of a tensor and its shape."""
    graphs = [net.nested(), net.nested()]
    inputs = [[graph.input(np.array(ZERO)), graph.input(np.array(ZERO))] for graph in graphs]
    rest = [[graph.input(shape) for _, shape in values] for graph in graphs]
    condition = graphs[0].add_subgraph(graphs[0].LESS(*inputs[0], to=[bool]))
    step = graphs[1].add_subgraph(add(graphs[1], inputs[1][0], 1), inputs[1][1], *body(graphs[1], *rest[1]))
    operands = 0, count, *(value for value, _ in values)
    results = net.WHILE(
        *operands, outputs=len(operands), options="While", condSubgraphIndex=condition, bodySubgraphIndex=step
    )
    for result in results[2:]:
        net.tensors[result].type = 0
    return results[2:]


def branch(net, condition, x, shape, then, otherwise):
    graphs = [net.nested(), net.nested()]
    first, second = (
        graph.add_subgraph(body(graph, graph.input(shape)))
        for graph, body in zip(graphs, (then, otherwise), strict=True)
    )
    return net.IF(condition, x, like=1, options="If", thenSubgraphIndex=first, elseSubgraphIndex=second)


@pytest.mark.parametrize("count", [0, 1, 5])
def test_while_carries_values_that_swap_and_grow(net, count):
    def body(inner, a, b, longer):
        return b, inner.TANH(add(inner, a, b)), inner.CONCATENATION(longer, a, options="Concatenation")

    values = [(net.input((3,)), (3,)) for _ in range(3)]
    net.check(*repeat(net, net.input(np.array(count, np.int32)), values, body), runs=2)


@pytest.mark.parametrize("flag", [False, True])
def test_if_gives_shapes_that_differ(net, flag):
    x = net.input((2, 3))
    net.check(
        branch(net, net.input(np.array([flag])), x, (2, 3), lambda g, y: g.NEG(y), lambda g, y: g.TILE(y, [2, 1]))
    )


def test_variables_start_as_initialized_and_carry_over(net):
    initialize(net, a=net.normal(3), b=np.zeros(3, np.float32), frozen=net.normal(3), q=(np.int8([-128, 5]), 0.1, -128))
    a, b, q = read(net, "a", [3]), read(net, "b", [3]), read(net, "q", [2], np.int8, 0.1, -128)
    # Each gets what the other began with.
    assign(net, "a", b)
    assign(net, "b", a)
    assign(net, "q", net.input(np.int8([7, 9]), 0.1, -128))
    outputs = add(net, add(net, net.input((3,)), a), read(net, "frozen", [3])), read(net, "a", [3]), q
    net.check(*outputs, runs=4)
    session = weebill.Session(net.file(*outputs))
    first, second = session.run(None, net.feed), session.run(None, net.feed)
    session.reset()
    assert not np.array_equal(first[0], second[0])
    for again, expected in zip(session.run(None, net.feed), first, strict=True):
        np.testing.assert_array_equal(again, expected)


@pytest.mark.parametrize("flag", [False, True])
def test_branches_and_loops_assign_variables(net, flag):
    def accumulate(inner, x):
        total = add(inner, read(inner, "total", [2]), x)
        assign(inner, "total", total)
        return inner.TANH(total)

    initialize(net, total=net.normal(2))
    chosen = branch(net, net.input(np.array([flag])), net.input((2,)), (2,), accumulate, lambda g, y: g.NEG(y))
    (looped,) = repeat(net, 3, [(chosen, (2,))], lambda inner, x: [accumulate(inner, x)])
    net.check(looped, read(net, "total", [2]), runs=3)


def test_a_variable_that_changes_its_shape_is_refused(net):
    initialize(net, v=net.normal(2))
    longer = net.CONCATENATION(read(net, "v", [2]), net.input((1,)), options="Concatenation")
    assign(net, "v", longer)
    with pytest.raises(weebill.Error, match=r'"v".*changes its shape from \[2\] to \[3\]'):
        weebill.Session(net.file(longer))


def test_a_subgraph_that_calls_itself_is_refused(net):
    y = net.IF(net.input(np.array([True])), outputs=1, options="If", thenSubgraphIndex=0, elseSubgraphIndex=0)
    with pytest.raises(weebill.Error):
        weebill.Session(net.file(y))


@pytest.mark.parametrize("count", [1, 3])
def test_a_recurrent_layer_in_a_loop_starts_each_run_afresh(net, count):
    def body(inner, x):
        weights = inner.normal(2, 2), inner.normal(2, 2), inner.normal(2)
        state = inner.tensor(np.float32, (1, 2), isVariable=True)
        return [inner.RNN(x, *weights, state, options="RNN", fusedActivationFunction=4)]

    net.check(*repeat(net, count, [(net.input((1, 2)), (1, 2))], body), runs=3)
