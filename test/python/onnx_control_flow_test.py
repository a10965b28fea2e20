"""Loops, sequences and optionals, beside ONNX Runtime."""

import numpy as np
import pytest
from onnx import TensorProto, helper

import weebill
from onnx_net import Net

FLOAT = TensorProto.FLOAT
TENSOR = helper.make_tensor_type_proto(FLOAT, None)
SEQUENCE = helper.make_sequence_type_proto(TENSOR)
TRUE = np.array(True)


@pytest.fixture
def net():
    return Net()


def integer(net, value):
    return net.input(np.array(value, np.int64))


@pytest.mark.parametrize("count", [0, 1, 6])
@pytest.mark.parametrize("size", [3, 3000])
def test_values_swap_and_are_recorded(net, count, size):
    a, b, outer = (net.input((2, size), free=[0]) for _ in range(3))

    def body(inner, number, a, b):
        mixed = inner.Tanh(inner.Add(inner.Mul(a, outer), inner.Cast(number, to=FLOAT)))
        return TRUE, b, mixed, a, inner.ReduceSum(mixed, keepdims=0)

    first, second, olds, sums = net.loop(integer(net, count), TRUE, [a, b], body)
    net.check(first, second, net.Reshape(olds, [-1]), net.Reshape(sums, [-1]))


@pytest.mark.parametrize("start", [0.5, 1e9])
def test_a_condition_ends_it(net, start):
    x = net.input(np.array(start, np.float32))

    def body(inner, _, x):
        return inner.Less(inner.Mul(x, 3.0), 100.0), inner.Mul(x, 3.0)

    net.check(*net.loop("", net.Less(x, 100.0), [x], body))


@pytest.mark.parametrize("count", [0, 1, 4])
@pytest.mark.parametrize(
    "grow",
    [
        lambda net, x, row: net.Concat(x, row, axis=0),
        lambda net, x, row: net.Concat(row, x, axis=0),
        lambda net, x, row: net.Concat(x, net.Add(row, net.ReduceSum(x, [0])), axis=0),
        lambda net, x, _: net.Concat(x, x, axis=1),
        lambda net, x, _: net.Slice(x, [1], [99]),
        lambda net, x, _: net.Transpose(x),
        lambda net, x, _: net.Unsqueeze(x, [0]),
    ],
)
def test_a_value_changes_its_shape(net, count, grow):
    x, row = net.input((2, 3)), net.input((1, 3))
    net.check(*net.loop(integer(net, count), TRUE, [x], lambda inner, _, x: (TRUE, grow(inner, x, row))))


@pytest.mark.parametrize("shape", [(0,), (0, 0)])
def test_a_tensor_grows_from_nothing(net, shape):
    x = net.input((3, 2))
    (y,) = net.loop(integer(net, 2), TRUE, [net.normal(*shape)], lambda g, _, y: (TRUE, g.Concat(y, x, axis=0)))
    np.testing.assert_array_equal(net.run(y)[0], np.tile(net.feed[x], (2, 1)))


def test_a_value_that_grows_by_nothing_keeps_its_size(net):
    x, empty = net.input((3, 2)), net.input((0, 2))
    net.check(*net.loop(integer(net, 2), TRUE, [x], lambda g, _, x: (TRUE, g.Concat(x, empty, axis=0), g.Size(x))))


def test_records_of_no_iterations_have_their_declared_shape(net):
    x = net.input((0, 2), free=[0, 1])
    (rows,) = net.loop(integer(net, 0), TRUE, [], lambda inner, number: (TRUE, inner.Gather(x, number)))
    net.nodes[-1].attribute[0].g.output[1].type.CopyFrom(helper.make_tensor_type_proto(FLOAT, [2]))
    net.check(net.Mul(rows, net.normal(1, 2)))


def test_a_body_that_can_only_fail_does_so_when_it_runs(net):
    empty, count = net.input((0, 2)), integer(net, 0)
    (y,) = net.loop(count, TRUE, [net.input((1, 2))], lambda g, _, x: (TRUE, g.Add(x, g.Cast(g.ArgMax(empty), to=1))))
    net.check(y)
    net.feed[count] = np.array(1)
    with pytest.raises(weebill.Error, match="ArgMax"):
        net.run(y)


def test_nested_loops_read_what_is_outside_both(net):
    weights = net.operand(net.normal(4, 4))

    def outer(middle, number, x):
        (y,) = middle.loop(number, TRUE, [x], lambda inner, _, x: (TRUE, inner.Tanh(inner.MatMul(x, weights))))
        return TRUE, middle.Add(x, y), y

    net.check(*net.loop(integer(net, 4), TRUE, [net.input((2, 4))], outer))


def test_one_session_takes_any_count_and_size(net):
    x, count = net.input((1, 2), free=[0]), integer(net, 1)
    session = weebill.Session(net.file(*net.loop(count, TRUE, [x], lambda g, _, x: (TRUE, g.Add(x, 1.0), x))))
    for rows, steps in [(1, 3), (4000, 2), (0, 2), (3, 500), (1, 1)]:
        given = np.ones((rows, 2), np.float32)
        last, olds = session.run(None, {x: given, count: np.array(steps)})
        np.testing.assert_array_equal(last, given + steps)
        np.testing.assert_array_equal(olds, given * np.arange(1, steps + 1)[:, None, None])


@pytest.mark.parametrize("is_a_record", [False, True])
def test_endless_growth_meets_the_memory_limit(net, is_a_record):
    def body(inner, _, x):
        return (TRUE, x, inner.Neg(x)) if is_a_record else (TRUE, inner.Concat(x, x, axis=1))

    session = weebill.Session(net.file(*net.loop("", TRUE, [net.input((1, 100))], body)), memory_limit=2**20)
    with pytest.raises(weebill.Error, match=r"Loop.*memory limit of 1048576 bytes"):
        session.run(None, net.feed)


def test_records_of_different_shapes_are_refused(net):
    _, olds = net.loop(2, TRUE, [net.input((1,))], lambda g, _, x: (TRUE, g.Concat(x, x, axis=0), x))
    with pytest.raises(weebill.Error, match=r"Loop.*can't be joined"):
        net.run(olds)


def test_deep_loops_whose_values_all_change_load_quickly(net):
    def nest(depth):
        def body(inner, _, x):
            longer = inner.Concat(x, x, axis=0)
            return TRUE, *(inner.loop(1, TRUE, [longer], nest(depth - 1)) if depth else [longer])

        return body

    assert net.run(*net.loop(1, TRUE, [net.input((1,))], nest(5)))[0].shape == (64,)
    with pytest.raises(weebill.Error, match="limit of"):
        net.run(*net.loop(1, TRUE, [net.input((1,))], nest(16)))


@pytest.mark.parametrize("length", [0, 1, 5])
def test_scan_in_each_direction(net, length):
    body = Net(prefix="b")
    state, first, second = (body.input((2,), name=name) for name in "sab")
    total = body.Add(body.Mul(state, first), second)
    results = net.Scan(
        net.input((2,)),
        *(net.input(shape, free=[axis]) for axis, shape in enumerate([(length, 2), (2, length)])),
        body=body.graph(total, body.Neg(total)),
        num_scan_inputs=2,
        scan_input_axes=[0, 1],
        scan_input_directions=[0, 1],
        scan_output_axes=[1],
        scan_output_directions=[1],
        outputs=2,
    )
    if length:
        net.check(*results)
    else:  # ONNX Runtime refuses it.
        last, records = net.run(*results)
        np.testing.assert_array_equal(last, net.feed["x0"])
        assert records.shape == (2, 0)


@pytest.mark.parametrize("is_known", [False, True])
@pytest.mark.parametrize("position", [0, 1, -1, -3])
def test_a_sequence_of_any_shapes(net, is_known, position):
    items = net.SequenceConstruct(net.input((2, 3)), net.input((0,)), net.input(()))
    position = position if is_known else integer(net, position)
    longer = net.SequenceInsert(items, net.input((4, 1, 2)), position)
    shorter = net.SequenceErase(longer, position)
    picks = [net.SequenceAt(each, index) for each in (longer, shorter) for index in (position, 0, 2, -1)]
    net.check(*picks, net.SequenceLength(longer), net.SequenceLength(net.SequenceErase(shorter)))


@pytest.mark.parametrize("is_known", [False, True])
def test_a_position_out_of_range_is_refused(net, is_known):
    item = net.SequenceAt(net.SequenceConstruct(net.input((2,))), 1 if is_known else integer(net, 1))
    with pytest.raises(weebill.Error, match="SequenceAt"):
        net.run(item)


@pytest.mark.parametrize("free", [(), (0, 1)])
@pytest.mark.parametrize("axis", [0, 1, -1])
@pytest.mark.parametrize("split", [None, 2, [1, 0, 4]])
def test_split_and_join(net, free, axis, split):
    x, is_new = net.input((5, 5), free=free), int(split is None)
    parts = net.SplitToSequence(x, *([] if split is None else [split]), axis=axis, keepdims=1 - is_new)
    net.check(net.ConcatFromSequence(parts, axis=1 if is_new else axis, new_axis=is_new), net.SequenceAt(parts, -1))


@pytest.mark.parametrize("count", [1, 4])
@pytest.mark.parametrize("axis", [0, 1])
def test_a_loop_fills_a_sequence(net, count, axis):
    x = net.input((6, 6))

    def body(inner, number, items):
        part = inner.Slice(x, [0], inner.Unsqueeze(number, [0]), [axis])
        return TRUE, inner.SequenceInsert(items, inner.Neg(part))

    (items,) = net.loop(integer(net, count), TRUE, [net.SequenceEmpty()], body, [SEQUENCE])
    net.check(net.ConcatFromSequence(items, axis=axis), net.SequenceLength(items), net.SequenceAt(items, -1))


def test_a_loop_frees_the_items_that_it_erases(net):
    def rotate(inner, _, items):
        return TRUE, inner.SequenceInsert(inner.SequenceErase(items, 1), inner.Neg(inner.SequenceAt(items, 1)), 0)

    first = net.SequenceConstruct(*(net.input((size,)) for size in (10000, 0, 3)))
    items = net.loop(integer(net, 201), TRUE, [first], rotate, [SEQUENCE])[0]
    picks = [net.SequenceAt(items, index) for index in range(3)]
    net.check(*picks)
    weebill.Session(net.file(*picks), memory_limit=2**20).run(None, net.feed)


@pytest.mark.parametrize("free", [(), (0,)])
def test_sequence_map(net, free):
    body = Net(prefix="b")
    total = body.Add(body.input((2,), name="item"), body.input((2,), name="shared"))
    graph = body.graph(total, body.ReduceMax("item"))
    for output in graph.output:
        output.type.CopyFrom(TENSOR)
    rows = net.SplitToSequence(net.input((3, 2), free=free), keepdims=0)
    lists = net.SequenceMap(rows, net.input((2,)), body=graph, outputs=2)
    net.check(*(net.ConcatFromSequence(each, axis=0) for each in lists))


@pytest.mark.parametrize("flag", [False, True])
def test_branches_give_sequences_and_optionals(net, flag):
    x, then, otherwise = net.input((2,)), Net(prefix="a"), Net(prefix="b")
    items, maybe = net.If(
        net.input(np.array(flag)),
        then_branch=then.graph(then.SequenceConstruct(x, then.Neg(x)), then.Optional(x)),
        else_branch=otherwise.graph(otherwise.SequenceConstruct(x), otherwise.Optional(type=TENSOR)),
        outputs=2,
    )
    net.check(net.ConcatFromSequence(items, axis=0), net.OptionalHasElement(maybe))
    element = net.OptionalGetElement(maybe)
    if flag:
        net.check(element)
    else:
        with pytest.raises(weebill.Error, match="its optional is empty"):
            net.run(element)


def test_a_sequence_is_no_output_or_operand(net):
    items = net.SequenceConstruct(net.input((2,)))
    with pytest.raises(weebill.Error, match="sequence"):
        net.run(items)
    with pytest.raises(weebill.Error, match=r"Neg.*sequence"):
        net.run(net.Neg(items))
