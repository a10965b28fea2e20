"""ONNX's operators on larger tensors and with more attributes than its node tests have, beside ONNX Runtime."""

import numpy as np
import pytest
from onnx import TensorProto

import weebill
from onnx_net import Net

every = pytest.mark.parametrize


def window(net, rank):
    def numbers(low, high, count=rank):
        return net.random.integers(low, high, count, endpoint=True).tolist()

    kernel = numbers(2, 3)
    attributes = {
        "kernel_shape": kernel,
        "strides": numbers(1, 3),
        "pads": numbers(0, 1, 2 * rank),
        "dilations": numbers(1, 2),
    }
    return (
        net.input((2, 4, *numbers(6, 11)), free=range(2 + rank) if net.random.random() < 0.3 else ()),
        kernel,
        attributes,
    )


@every("seed", range(45))
def test_convolution_and_pooling(seed):
    net = Net(seed=seed)
    x, kernel, attributes = window(net, seed % 3 + 1)
    groups = [1, 2, 4][seed // 3 % 3]
    extras = [int(net.random.integers(stride)) for stride in attributes["strides"]]
    net.check(
        net.Conv(x, net.normal(8, 4 // groups, *kernel), net.normal(8), group=groups, **attributes),
        net.ConvTranspose(
            x, net.normal(4, 3, *kernel), net.normal(3 * groups), group=groups, output_padding=extras, **attributes
        ),
        *net.MaxPool(x, outputs=2, ceil_mode=seed % 2, **attributes),
        net.AveragePool(x, count_include_pad=seed % 2, **attributes),
        net.LpPool(x, p=2 + seed % 2, **attributes),
    )


@every("mode", ["SAME_UPPER", "SAME_LOWER", "VALID"])
@every("free", [(), (2, 3)])
@every("stride", [1, 2, 3])
def test_automatic_padding(mode, free, stride):
    net = Net()
    x, attributes = net.input((1, 3, 9, 10), free), {"auto_pad": mode, "strides": [stride] * 2, "kernel_shape": [4, 3]}
    net.check(
        net.Conv(x, net.normal(5, 3, 4, 3), **attributes),
        net.MaxPool(x, **attributes),
        net.AveragePool(x, **attributes),
        net.AveragePool(x, count_include_pad=1, **attributes),
        net.ConvTranspose(x, net.normal(3, 2, 4, 3), **attributes),
    )


@every("direction", ["forward", "reverse", "bidirectional"])
@every("has_lengths", [False, True])
def test_recurrent_layers(direction, has_lengths):
    net, count = Net(), 2 if direction == "bidirectional" else 1
    x, lengths = net.input((6, 3, 10), free=(0, 1)), net.input(np.array([6, 2, 4], np.int32)) if has_lengths else ""

    def parameters(gates):
        sizes = [(gates * 20, 10), (gates * 20, 20), (gates * 40,)]
        return [x, *(net.normal(count, *size) / 3 for size in sizes), lengths, net.input((count, 3, 20))]

    attributes = {"direction": direction, "hidden_size": 20}
    net.check(
        *net.LSTM(*parameters(4), net.normal(count, 3, 20), net.normal(count, 60), outputs=3, **attributes),
        *net.LSTM(*parameters(4), outputs=3, **attributes),
        *net.GRU(*parameters(3), outputs=2, linear_before_reset=1, **attributes),
        *net.GRU(*parameters(3), outputs=2, activations=["HardSigmoid", "Relu"] * count, clip=1.5, **attributes),
    )


@every(
    "equation",
    [
        "bij,bjk->bik",
        "bhid,bhjd->bhij",
        "ij,kj",
        "...ii->...i",
        "ab,bc,cd->da",
        "i,j->ij",
        "abc,abc->",
        "b...d,de->b...e",
    ],
)
def test_einsum(equation):
    net = Net()
    terms = equation.split("->")[0].replace("...", "yz").split(",")
    net.check(
        net.Einsum(
            *(net.input(tuple(2 + ord(letter) % 5 for letter in term), free=[0]) for term in terms), equation=equation
        )
    )


@every("mode", ["nearest", "linear", "cubic"])
@every("mapping", ["half_pixel", "pytorch_half_pixel", "align_corners", "asymmetric"])
@every("scales", [(2, 2), (0.5, 1.75), (3, 0.25)])
def test_resize_between_convolutions(mode, mapping, scales):
    net = Net()
    x = net.Conv(net.input((2, 3, 12, 16), free=(2, 3)), net.normal(6, 3, 1, 1))
    y = net.Resize(x, "", np.float32([1, 1, *scales]), mode=mode, coordinate_transformation_mode=mapping)
    net.check(net.Conv(y, net.normal(2, 6, 1, 1)))


@every("opset", [7, 9, 10, 11, 12, 13, 17, 18])
def test_forms_that_changed_between_opsets(opset):
    net = Net(opset)
    x = net.input((2, 6, 4, 5))

    def listing(op_type, since, x, outputs=1, **lists):
        add = getattr(net, op_type)
        return add(x, *lists.values(), outputs=outputs) if opset >= since else add(x, outputs=outputs, **lists)

    scales = np.float32([1, 1, 2, 3])
    net.check(
        listing("Clip", 11, x, min=-0.5, max=1.0),
        listing("Pad", 11, x, pads=[0, 0, 1, 0, 0, 0, 2, 1]),
        listing("Slice", 10, x, starts=[1], ends=[-1], axes=[2]),
        listing("Squeeze", 13, listing("Unsqueeze", 13, x, axes=[0, 3]), axes=[0]),
        *listing("Split", 13, x, 2, split=[1, 1]),
        listing("ReduceSum", 13, x, axes=[1, 3]),
        listing("ReduceMax", 18, x, axes=[2]),
        net.Softmax(x, axis=1),
        net.LogSoftmax(x),
        *(net.TopK(x, [3], outputs=2) if opset >= 10 else net.TopK(x, k=3, outputs=2)),
        listing("Upsample", 9, x, scales=scales)
        if opset < 10
        else net.Resize(x, *[np.float32([])] * (opset > 10), scales),
    )


@every("dtype", [np.int8, np.uint8])
@every("per_channel", [False, True])
def test_quantized_operators(dtype, per_channel):
    net = Net()

    def integers(kind, *shape):
        return (
            net.random.integers(-60, 60, shape).astype(kind)
            if kind == np.int8
            else net.random.integers(0, 255, shape).astype(kind)
        )

    x, rows, zero = net.input(integers(dtype, 2, 8, 7, 7)), net.input(integers(dtype, 5, 300)), dtype(9)
    scale, zeros = (net.random.uniform(0.01, 0.02, 6), np.zeros(6, np.int8)) if per_channel else (0.01, np.int8(0))
    filter, matrix = integers(np.int8, 6, 8, 3, 3), integers(np.int8, 300, 6)
    net.check(
        net.QLinearConv(
            x, 0.02, zero, filter, scale, zeros, 0.2, zero, np.arange(6, dtype=np.int32) * 999, pads=[1] * 4
        ),
        net.QLinearMatMul(rows, 0.02, zero, matrix, scale, zeros, 0.3, zero),
        steps=1,
    )
    net.check(
        net.MatMulInteger(rows, matrix, zero, zeros),
        net.ConvInteger(x, integers(dtype, 6, 8, 3, 3), zero, dtype(3), pads=[1] * 4),
    )


def test_dynamic_quantization():
    net = Net()
    stored, scale, zero = net.DynamicQuantizeLinear(net.input((2, 9, 400), free=[1]), outputs=3)
    sums = net.MatMulInteger(stored, net.random.integers(-60, 60, (400, 33)).astype(np.int8), zero, np.int8(0))
    net.check(stored, net.Mul(net.Cast(sums, to=TensorProto.FLOAT), net.Mul(scale, 0.01)))


def test_branches_read_outer_values_and_differ_in_shape():
    net, then, otherwise = Net(), Net(prefix="a"), Net(prefix="b")
    x = net.Relu(net.input((2, 3), free=[0]))
    condition = net.Greater(net.ReduceSum(x, keepdims=0), 0.0)
    y = net.If(
        condition,
        then_branch=then.graph(then.MatMul(x, then.normal(3, 4))),
        else_branch=otherwise.graph(otherwise.Concat(x, x, axis=0)),
    )
    session = weebill.Session(net.file(net.Add(y, 1.0)))
    for value, shape in [(np.ones((2, 3)), (2, 4)), (-np.ones((5, 3)), (10, 3)), (np.ones((1, 3)), (1, 4))]:
        net.feed["x0"] = value.astype(np.float32)
        net.check(y)
        assert session.run(None, net.feed)[0].shape == shape


def test_a_large_branch_after_runs_that_needed_no_threads():
    net, then, otherwise = Net(), Net(prefix="a"), Net(prefix="b")
    x, condition = net.input((1, 1, 1, 1)), net.input(np.array(False))
    wide = then.Conv(then.Mul(x, then.normal(1, 8, 64, 64)), then.normal(48, 8, 1, 1))
    block = then.Conv(then.Conv(wide, then.normal(48, 1, 3, 3), group=48), then.normal(8, 48, 1, 1))
    file = net.file(net.If(condition, then_branch=then.graph(block), else_branch=otherwise.graph(otherwise.Neg(x))))
    session, taken = weebill.Session(file, 2), net.feed | {condition: np.array(True)}
    (expected,) = weebill.Session(file, 1).run(None, taken)
    for feed in [net.feed, taken] * 10:
        np.testing.assert_array_equal(session.run(None, feed)[0], expected if feed is taken else -net.feed[x])


def test_a_branch_that_cannot_work_fails_only_when_it_is_taken():
    net, then, otherwise = Net(), Net(prefix="a"), Net(prefix="b")
    x, condition = net.input((2, 3)), net.input(np.array(False))
    file = net.file(
        net.If(condition, then_branch=then.graph(then.Squeeze(x, [1])), else_branch=otherwise.graph(otherwise.Neg(x)))
    )
    session = weebill.Session(file)
    np.testing.assert_array_equal(session.run(None, net.feed)[0], -net.feed[x])
    with pytest.raises(weebill.Error, match="Squeeze"):
        session.run(None, net.feed | {condition: np.array(True)})


def test_an_index_out_of_range_fails_the_run_and_no_other():
    net = Net()
    session = weebill.Session(net.file(net.Gather(np.arange(5.0), net.input(np.array([1])))))
    with pytest.raises(weebill.Error, match=r"Gather.*7"):
        session.run(None, {"x0": np.array([7])})
    assert session.run(None, {"x0": np.array([-1])})[0] == [4]


@pytest.mark.parametrize("shape", [(2, 1500), (3, 70, 19), (2, 5, 1100)])
@pytest.mark.parametrize(("exclusive", "reverse"), [(0, 0), (1, 0), (0, 1), (1, 1)])
def test_cumulative_sums_across_blocks(shape, exclusive, reverse):
    net = Net()
    net.check(net.CumSum(net.input(shape), np.array(1), exclusive=exclusive, reverse=reverse))


@pytest.mark.parametrize("dtype", [np.int8, np.uint8, np.int16, np.uint16, np.int32, np.uint32])
def test_integers_wrap_round_in_their_own_width(dtype):
    net = Net()
    a, b = (np.frombuffer(net.random.bytes(2800), dtype).reshape(2, -1) for _ in range(2))
    ops = {
        "Add": np.add,
        "Sub": np.subtract,
        "Mul": np.multiply,
        "BitwiseXor": np.bitwise_xor,
        "Max": np.maximum,
        "Less": np.less,
    }
    x, y = net.input(a), net.input(b[0])
    for ours, formula in zip(net.run(*(getattr(net, op)(x, y) for op in ops)), ops.values(), strict=True):
        np.testing.assert_array_equal(ours, formula(a, b[0]), strict=True)


@pytest.mark.parametrize(
    "dtype", [np.float32, np.float16, np.float64, np.int8, np.uint8, np.uint32, np.int64, np.uint64]
)
@pytest.mark.parametrize("shape", [(700, 21), (2, 5, 300), (3, 900), (2, 600, 3)])
def test_ranking_and_extremes_with_ties(dtype, shape):
    net = Net()
    extremes = (
        [-np.inf, np.inf, -0.0, 1e-42] if np.dtype(dtype).kind == "f" else [np.iinfo(dtype).min, np.iinfo(dtype).max]
    )
    values = net.random.choice(np.array([*extremes, *range(30)], dtype), shape)
    x, length = net.input(values), shape[1]
    ranks = np.unique(values, return_inverse=True)[1].reshape(shape)
    for largest, keys in ((1, -ranks), (0, ranks)):
        order = np.argsort(keys, 1, kind="stable")
        for count in (1, 4, length // 2, length):
            taken, places = net.run(*net.TopK(x, np.array([count]), axis=1, largest=largest, outputs=2))
            np.testing.assert_array_equal(places, order[:, :count])
            np.testing.assert_array_equal(taken, np.take_along_axis(values, places, 1), strict=True)
        (last,) = net.run((net.ArgMax if largest else net.ArgMin)(x, axis=1, keepdims=0, select_last_index=1))
        np.testing.assert_array_equal(last, length - 1 - np.flip(keys, 1).argmin(1))
    np.testing.assert_array_equal(net.run(net.ReduceMax(x, np.array([1]), keepdims=0))[0], values.max(1), strict=True)
