"""The steps by which a random graph grows. Each adds a node or a few, and gives an FP32 value."""

import numpy as np
from onnx import TensorProto

from onnx_net import Net

RUNS = 4
STEPS = []
I64 = np.int64


class Unsuitable(Exception):
    """The step doesn't fit the graph so far."""


def step(weight=1, is_exact=False):
    def register(function):
        function.is_exact = is_exact
        STEPS.extend([function] * weight)
        return function

    return register


def require_elements(g, x, axes=None):
    """Where ONNX leaves the result of an empty axis open, or ONNX Runtime doesn't write it."""
    arrays = [g.values[x].arrays[run] for run in g.valid_runs]
    if any(
        0 in (array.shape if axes is None else [array.shape[axis % array.ndim] for axis in axes if array.ndim])
        for array in arrays
    ):
        raise Unsuitable


def require_one_rank(g, x):
    """Where ONNX Runtime takes a rank that the operator doesn't allow."""
    if len({g.values[x].arrays[run].ndim for run in g.valid_runs}) > 1:
        raise Unsuitable


def require_axes(g, x):
    """ONNX Runtime finds any axis in a scalar."""
    if any(g.values[x].arrays[run].ndim == 0 for run in g.valid_runs):
        raise Unsuitable


def any_axis(g, shape):
    return int(g.random.integers(-len(shape), len(shape)))


def some_axes(g, rank):
    axes = g.random.permutation(rank)[: g.random.integers(1, rank + 1)]
    return [int(axis) - g.pick(0, rank) for axis in axes]


def integers(g, numbers):
    """Mostly a constant, and sometimes an input."""
    return g.fed([np.array(numbers, I64)] * RUNS) if g.chance(0.15) else I64(numbers)


def partner(g, x, shape):
    """Something that broadcasts with x, and may add axes to it or lengthen those of size 1."""
    if g.chance(0.25):
        return g.take()[0]
    axes = range(-g.random.integers(0, len(shape) + 2), 0)
    if g.chance(0.6):
        return g.eighths(*(g.pick(1, 1, g.sizes_of(x, axis)[0]) for axis in axes))
    return g.new_input(
        [g.pick(g.sizes_of(x, axis), g.sizes_of(x, axis), [1] * RUNS, g.pick(*"abcde")) for axis in axes]
    )


def reduced(g, kind, x, axes, **attributes):
    if kind == "ReduceSum" or g.opset >= 18:
        return getattr(g, kind)(x, *([] if axes is None else [integers(g, axes)]), **attributes)
    return getattr(g, kind)(x, **attributes, **({} if axes is None else {"axes": axes}))


def either_order(g, kind, a, b):
    return getattr(g, kind)(*g.pick((a, b), (b, a)))


@step(3, is_exact=True)
def exact_unary(g):
    x, _ = g.take()
    kind = g.pick("Relu", "Relu", "Neg", "Abs", "Identity", "Clip")
    return getattr(g, kind)(x, *((g.pick(-1.0, 0.0, ""), g.pick(0.5, 6.0, "")) if kind == "Clip" else ()))


@step(2)
def smooth_unary(g):
    kind = g.pick("Sigmoid", "Tanh", "Erf", "Elu", "Celu", "LeakyRelu", "Softplus", "HardSigmoid", "Softsign", "Sin")
    return getattr(g, kind)(g.take()[0])


@step(is_exact=True)
def rounding(g):
    x, _ = g.take(exact=True)
    if g.chance():
        return getattr(g, g.pick("Floor", "Ceil", "Round", "Sign"))(x)
    return g.Cast(g.Cast(x, to=g.pick(TensorProto.INT32, TensorProto.INT64, TensorProto.BOOL)), to=TensorProto.FLOAT)


@step(5, is_exact=True)
def arithmetic(g):
    x, shape = g.take()
    return either_order(g, g.pick("Add", "Add", "Sub", "Mul", "Mul", "Max", "Min"), x, partner(g, x, shape))


@step()
def division(g):
    x, shape = g.take()
    other = partner(g, x, shape)
    return g.pick(lambda: g.Div(x, g.Add(g.Abs(other), 1.0)), lambda: g.Pow(x, np.full([1] * g.pick(0, 1, 4), 2.0)))()


@step(is_exact=True)
def selection(g):
    x, shape = g.take(exact=True)
    return g.Where(
        getattr(g, g.pick("Less", "Greater", "Equal"))(x, g.eighths(shape[-1:][0] if shape else 1)),
        x,
        partner(g, x, shape),
    )


@step(4, is_exact=True)
def transpose(g):
    x, shape = g.take(range(1, 7))
    return g.Transpose(x, perm=g.random.permutation(len(shape)).tolist()) if g.chance(0.8) else g.Transpose(x)


@step(3, is_exact=True)
def reshape(g):
    x, shape = g.take()
    kept = int(g.random.integers(0, len(shape) + 1))
    form = g.pick("zeros", "zeros", "numbers", "shape", "flatten")
    if form == "flatten":
        return g.Flatten(x, axis=kept - g.pick(0, len(shape)) * (kept < len(shape)))
    if form == "shape":
        return g.Reshape(x, g.Concat(g.Slice(g.Shape(x), I64([0]), I64([kept])), I64([-1, *g.pick([], [1])]), axis=0))
    sizes = [0] * kept if form == "zeros" else list(shape[:kept])
    return g.Reshape(x, integers(g, [*sizes, *g.pick([-1], [-1, 1], [1, -1], [2, -1])]))


@step(3, is_exact=True)
def unit_axes(g):
    x, shape = g.take()
    if g.chance(0.4):
        return g.Unsqueeze(x, integers(g, some_axes(g, len(shape) + 1)[:1]))
    units = [axis - g.pick(0, len(shape)) for axis, size in enumerate(shape) if size == 1]
    return g.Squeeze(x, integers(g, units)) if units and g.chance(0.3) else g.Squeeze(x)


@step(2, is_exact=True)
def slicing(g):
    x, shape = g.take(range(1, 7))
    axes = some_axes(g, len(shape))[:2]
    bounds = [g.pick(0, 0, 1, -1, -2, 3, 99, -99, count=len(axes)), g.pick(99, 99, -1, 2, 0, -99, count=len(axes))]
    steps = g.pick(1, 1, 1, 2, -1, -2, count=len(axes))
    starts, ends = np.where(np.less(steps, 0), bounds[::-1], bounds)
    return g.Slice(x, integers(g, starts), I64(ends), integers(g, axes), I64(steps))


@step(2, is_exact=True)
def concatenation(g):
    x, shape = g.take(range(1, 7))
    axis = any_axis(g, shape)
    sizes = [g.sizes_of(x, each) for each in range(len(shape))]
    sizes[axis] = g.pick(*"abcde")
    require_one_rank(g, x)
    return g.Concat(*g.pick([x], [x, x], [x, g.Relu(x)], [g.new_input(sizes), x]), axis=axis)


@step(is_exact=True)
def split(g):
    x, shape = g.take(range(1, 7))
    axis = any_axis(g, shape)
    first = g.random.integers(0, shape[axis] + 1)
    return g.pick(*g.Split(x, integers(g, [first, shape[axis] - first]), axis=axis, outputs=2))


@step(2, is_exact=True)
def padding(g):
    x, shape = g.take(range(1, 6))
    mode = g.pick("constant", "constant", "edge", "reflect")
    if mode != "constant":
        require_elements(g, x)
    amounts = g.pick(0, 0, 0, 1, 2, count=2 * len(shape))
    return g.Pad(x, integers(g, amounts), g.pick("", 0.0, 1.5), mode=mode)


@step(is_exact=True)
def repetition(g):
    x, shape = g.take(range(1, 5))
    if g.chance():
        return g.Tile(x, integers(g, g.pick(1, 1, 2, count=len(shape))))
    require_elements(g, x)
    return g.Expand(x, integers(g, g.pick(1, 1, 3, count=g.pick(1, len(shape), len(shape) + 1))))


@step(is_exact=True)
def gather(g):
    x, shape = g.take(range(1, 6))
    axis = any_axis(g, shape)
    require_elements(g, x, [axis])
    return g.Gather(x, integers(g, g.random.integers(-1, 2, g.pick((), (3,), (2, 1)))), axis=axis)


@step(3)
def reduction(g):
    x, shape = g.take(range(1, 7))
    axes = some_axes(g, len(shape)) if g.chance(0.85) else None
    require_elements(g, x)
    require_axes(g, x)
    kind = g.pick("ReduceSum", "ReduceMean", "ReduceMean", "ReduceMax", "ReduceMin", "ReduceL2", "ReduceLogSumExp")
    return reduced(g, kind, x, axes, keepdims=g.pick(0, 1))


@step()
def along_an_axis(g):
    x, shape = g.take(range(1, 7), exact=True)
    axis = any_axis(g, shape)
    require_elements(g, x)
    # ONNX Runtime lets a scalar have the axis -1, which ONNX does not.
    if any(g.values[x].arrays[run].ndim == 0 for run in g.valid_runs):
        raise Unsuitable
    return g.pick(
        lambda: g.Cast(g.ArgMax(x, axis=axis, keepdims=g.pick(0, 1)), to=TensorProto.FLOAT),
        lambda: g.TopK(x, I64([1]), axis=axis, outputs=2)[0],
        lambda: g.CumSum(x, I64(axis), reverse=g.pick(0, 1)),
    )()


@step(2)
def softmax(g):
    x, shape = g.take(range(1, 7))
    require_one_rank(g, x)
    return getattr(g, g.pick("Softmax", "Softmax", "LogSoftmax"))(x, axis=g.pick(-1, any_axis(g, shape)))


@step(3)
def matrix_product(g):
    x, shape = g.take(range(1, 6))
    columns = g.pick(1, 3, 8)
    if len(shape) == 2 and g.chance():
        require_elements(g, x, [1])
        require_one_rank(g, x)
        return g.Gemm(x, g.normal(columns, shape[1]), g.normal(*g.pick((), (columns,), (1, columns))), transB=1)
    require_elements(g, x, range(-len(shape), -2))
    if g.chance(0.6):
        return g.MatMul(x, g.normal(*g.pick((), (), (), (1,), (2,)), shape[-1], columns) / 2)
    return g.MatMul(x, g.new_input([*g.pick([], [g.sizes_of(x, -3)]), g.sizes_of(x, -1), g.pick(*"abcde")]))


def window(g, count, dilates=True):
    taps = g.pick(1, 2, 3, 3, count=count)
    attributes = {"kernel_shape": taps, "strides": g.pick(1, 1, 2, count=count)}
    if g.chance(0.2):
        return attributes | {
            "auto_pad": g.pick("SAME_UPPER", "SAME_LOWER"),
            "strides": np.minimum(attributes["strides"], taps).tolist(),
        }
    pads = [int(g.random.integers(size)) for size in 2 * taps]
    return attributes | {"pads": pads} | ({"dilations": g.pick(1, 1, 2, count=count)} if dilates else {})


def convolve(g, x, shape, weights=lambda array: array):
    groups = g.pick(1, 1, shape[1])
    outputs = groups * g.pick(1, 1, 2) if groups > 1 else g.pick(1, 4, 5)
    attributes = window(g, len(shape) - 2)
    taps = weights(g.normal(outputs, shape[1] // groups, *attributes["kernel_shape"]) / 3)
    return g.Conv(x, taps, g.pick("", g.normal(outputs)), group=groups, **attributes)


@step(6)
def convolution(g):
    x, shape = g.take((3, 4, 5))
    if g.chance(0.3):
        before, after = ([0, 0, *g.pick(0, 1, 2, count=len(shape) - 2)] for _ in range(2))
        x = g.Pad(x, I64(before + after))
    return convolve(g, x, shape)


@step()
def deconvolution(g):
    x, shape = g.take((3, 4))
    require_elements(g, x)
    size, count = g.pick(2, 3), len(shape) - 2
    taps = g.normal(shape[1], g.pick(1, 3, 6), *[size] * count) / 3
    return g.ConvTranspose(x, taps, strides=[g.pick(1, size)] * count, pads=[g.pick(0, 0, 1) * (size - 2)] * 2 * count)


@step(3)
def pooling(g):
    x, shape = g.take((3, 4, 5))
    require_elements(g, x, range(1, len(shape)))
    require_one_rank(g, x)
    if g.chance(0.3):
        return getattr(g, g.pick("GlobalAveragePool", "GlobalMaxPool"))(x)
    attributes = window(g, len(shape) - 2, dilates=False)
    # ONNX Runtime pools a window that is larger than the padded input.
    if any(min(g.sizes_of(x, 2 + axis)) < taps for axis, taps in enumerate(attributes["kernel_shape"])):
        raise Unsuitable
    return g.MaxPool(x, **attributes) if g.chance() else g.AveragePool(x, count_include_pad=g.pick(0, 1), **attributes)


@step(2)
def normalization(g):
    x, shape = g.take(range(3, 6))
    require_elements(g, x, range(1, len(shape)))
    require_one_rank(g, x)

    def vector(size):
        # A squeeze of a free size hides the rank.
        return g.Squeeze(g.new_input([[1] * RUNS, [size] * RUNS])) if size > 1 and g.chance(0.2) else g.normal(size)

    if g.opset >= 17 and g.chance(0.4):
        return g.LayerNormalization(x, vector(shape[-1]), vector(shape[-1]), epsilon=0.1)
    if g.chance():
        return g.InstanceNormalization(x, vector(shape[1]), vector(shape[1]), epsilon=0.1)
    return g.BatchNormalization(x, *(vector(shape[1]) for _ in range(3)), np.abs(g.normal(shape[1])) + 0.5)


@step()
def resize(g):
    x, _ = g.take((4,))
    require_elements(g, x)
    mapping = g.pick("half_pixel", "asymmetric", "align_corners")
    mode = "linear" if mapping != "asymmetric" else g.pick("linear", "nearest")
    return g.Resize(
        x, "", [1.0, 1.0, g.pick(1.0, 2.0), g.pick(2.0, 4.0)], mode=mode, coordinate_transformation_mode=mapping
    )


@step(2)
def written_out_norm(g):
    x, shape = g.take(range(1, 6))
    axes = [g.pick(-1, -1, len(shape) - 1, any_axis(g, shape))]
    require_elements(g, x)
    require_axes(g, x)
    centred = g.Sub(x, reduced(g, "ReduceMean", x, axes))
    squares = g.Mul(centred, centred) if g.chance() else g.Pow(centred, 2.0)
    y = g.Div(centred, g.Sqrt(either_order(g, "Add", reduced(g, "ReduceMean", squares, axes), 0.1)))
    width = max(g.sizes_of(x, -1))
    return either_order(g, "Add", either_order(g, "Mul", y, g.normal(width)), g.normal(width)) if g.chance(0.7) else y


@step(2)
def written_out_activation(g):
    x, _ = g.take()

    def number(value):
        return np.full([1] * g.pick(0, 0, 0, 1, 5), value, np.float32)

    gate = g.pick(
        lambda: g.Sigmoid(x),
        lambda: g.HardSigmoid(x, alpha=1 / 6),
        lambda: g.Mul(either_order(g, "Add", g.Erf(g.Div(x, number(2**0.5))), number(1)), number(0.5)),
    )()
    return either_order(g, "Mul", x, gate)


@step(2)
def attention(g):
    query, shape = g.take(range(2, 6))
    require_elements(g, query, range(-len(shape), -2))

    def batch():
        return [g.pick(g.sizes_of(query, axis), [1] * RUNS) for axis in range(-len(shape), -2)]

    tokens = g.pick(*"abcde")
    logits = g.MatMul(query, g.new_input([*batch(), g.sizes_of(query, -1), tokens]))
    logits = g.Mul(logits, 0.5) if g.chance() else logits
    if g.chance(0.7):
        rows = g.pick(g.sizes_of(query, -2), [1] * RUNS, g.pick(*"abcde"))
        logits = either_order(g, "Add", logits, g.new_input([*batch(), rows, g.pick(tokens, tokens, [1] * RUNS)]))
    return g.MatMul(g.Softmax(logits, axis=-1), g.new_input([*batch(), tokens, g.pick(*"abcde")]))


@step(is_exact=True)
def channel_shuffle(g):
    x, shape = g.take((4,))
    groups = g.Reshape(x, I64([0, 2, shape[1] // 2, *g.pick(shape[2:], (shape[2], -1))]))
    return g.Reshape(g.Transpose(groups, perm=[0, 2, 1, 3, 4]), g.pick(g.Shape(x), I64([0, -1, *shape[2:]])))


@step(2)
def quantized(g):
    x, shape = g.take(exact=True)
    element = g.pick(np.int8, np.uint8)

    def rounded(value, scale):
        numbers = (np.float32(scale), element(g.pick(0, 3, 100)))
        return g.DequantizeLinear(g.QuantizeLinear(value, *numbers), *numbers)

    def weights(array):
        return g.DequantizeLinear(np.rint(array * 50).astype(np.int8), np.float32(0.02), np.int8(0))

    x = rounded(x, g.pick(0.25, 0.05))
    y = g.pick(
        lambda: convolve(g, x, shape, weights) if len(shape) in (3, 4) else x,
        lambda: g.MatMul(x, weights(g.normal(shape[-1], 3) / 2)) if len(shape) == 2 else x,
        lambda: g.Add(x, rounded(g.Neg(x), 0.1)),
        lambda: g.Sigmoid(x),
        lambda: g.Transpose(x),
    )()
    g.slack = 0.1001
    return rounded(g.Relu(y) if g.chance(0.3) else y, 0.1)


@step()
def integer_product(g):
    x, shape = g.take((2, 3, 4), exact=True)
    require_elements(g, x)
    bytes_, zero = g.Cast(g.Abs(g.Floor(x)), to=TensorProto.UINT8), np.uint8(g.pick(0, 2))
    if len(shape) > 2 and g.chance():
        attributes = window(g, len(shape) - 2)
        taps = g.random.integers(0, 4, (3, shape[1], *attributes["kernel_shape"])).astype(np.uint8)
        sums = g.ConvInteger(bytes_, taps, zero, np.uint8(1), **attributes)
    else:
        sums = g.MatMulInteger(bytes_, g.random.integers(-3, 4, (shape[-1], 3)).astype(np.int8), zero)
    return g.Cast(sums, to=TensorProto.FLOAT)


@step(is_exact=True)
def branch(g):
    x, _ = g.take()
    graphs = {}
    for side in ("then_branch", "else_branch"):
        inner = Net(g.opset, prefix=f"{side}{len(g.nodes)}")
        graphs[side] = inner.graph(getattr(inner, g.pick("Relu", "Neg", "Squeeze", "Transpose"))(x))
    return g.If(g.fed([np.array(g.chance()) for _ in range(RUNS)]), **graphs)
