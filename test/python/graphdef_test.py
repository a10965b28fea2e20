"""TensorFlow's operators on seeded shapes and its files, beside TensorFlow."""

import numpy as np
import pytest
import tensorflow as tf
from google.protobuf import text_format
from tensorflow.python.framework import function

import seeds
import weebill
from forms import check_other_forms
from frozen_keras import freeze
from peers import error_in_fp32

every = pytest.mark.parametrize
raw = tf.raw_ops


class Net:
    def __init__(self, seed=1):
        self.random, self.graph, self.feed = np.random.default_rng(seed), tf.Graph(), {}

    def normal(self, *shape):
        return self.random.standard_normal(shape).astype(np.float32)

    def sizes(self, count, least=2, most=7):
        return self.random.integers(least, most + 1, count).tolist()

    def input(self, value, free=(0,)):
        value = self.normal(*value) if isinstance(value, tuple) else np.asarray(value)
        x = tf.compat.v1.placeholder(value.dtype, [None if axis in free else n for axis, n in enumerate(value.shape)])
        self.feed[x.name] = value
        return x

    def file(self):
        return seeds.keep("graphdef", self.graph.as_graph_def().SerializeToString())

    def check(self, *outputs, like=None):
        """`like` has the tensors whose values are expected, where TensorFlow's CPU can't run the outputs."""
        names = [each.name for each in outputs]
        needed = [each.op.name for each in like or outputs] + [name[:-2] for name in self.feed]
        with tf.Graph().as_default(), tf.compat.v1.Session() as peer:
            tf.import_graph_def(tf.compat.v1.graph_util.extract_sub_graph(self.graph.as_graph_def(), needed), name="")
            expected = peer.run([each.name for each in like or outputs], self.feed)
        options = {"inputs": list(self.feed), "outputs": names}
        check_other_forms(self.file(), self.feed, **options)
        text = seeds.keep("graphdef", text_format.MessageToString(self.graph.as_graph_def()).encode())
        for file, optimize in ((self.file(), True), (text, False)):
            results = weebill.Session(file, optimize=optimize, **options).run(names, self.feed)
            for name, ours, theirs in zip(names, results, map(np.asarray, expected), strict=True):
                assert (ours.dtype, ours.shape) == (theirs.dtype, theirs.shape), name
                assert error_in_fp32(ours, theirs) <= 1 if theirs.dtype == np.float32 else (ours == theirs).all(), name


@pytest.fixture(params=range(2))
def net(request):
    net = Net(request.param)
    with net.graph.as_default():
        yield net


def check_in_both_layouts(net, x, apply):
    """apply(x, format, arrange) is given a function that makes a list for all axes of one for those in space."""
    rank = len(x.shape)
    last, first = ("NHWC", "NCHW") if rank == 4 else ("NDHWC", "NCDHW")
    order = [0, rank - 1, *range(1, rank - 1)]
    y = apply(x, last, lambda space, other=1: [other, *space, other])
    moved = apply(tf.transpose(x, order), first, lambda space, other=1: [other, other, *space])
    net.check(y, moved, like=[y, tf.transpose(y, order)])


@every("free", [(0,), (0, 1, 2)])
@every("padding", ["SAME", "VALID", "EXPLICIT"])
@every(("strides", "dilations"), [([1, 1], [1, 1]), ([2, 2], [1, 1]), ([1, 1], [2, 3])])
@every(("op", "channels"), [("Conv2D", 6), ("Conv2D", 2), ("DepthwiseConv2dNative", 6)])
def test_convolutions(net, op, channels, strides, dilations, padding, free):
    if op != "Conv2D" and dilations != [1, 1]:  # TensorFlow's own kernel ignores them.
        dilations = [1, 1]
    weights = net.normal(*net.sizes(2, 1, 3), channels, 3)

    def apply(x, layout, arrange):
        pads = np.ravel(arrange([(1, 2), (0, 1)], (0, 0))).tolist() if padding == "EXPLICIT" else []
        options = {"padding": padding, "explicit_paddings": pads, "data_format": layout}
        return getattr(raw, op)(
            input=x, filter=weights, strides=arrange(strides), dilations=arrange(dilations), **options
        )

    check_in_both_layouts(net, net.input((2, *net.sizes(2, 7, 12), 6), free), apply)


@every("free", [(), (0, 1, 2)])
@every("padding", ["SAME", "VALID"])
@every(("taps", "stride"), [(3, 1), (3, 2), (4, 2), (1, 2), (2, 3)])
def test_deconvolutions(net, taps, stride, padding, free):
    weights = net.normal(taps, taps, 3, 4)
    source = net.input((2, *net.sizes(2, 5, 12), 3), free)

    def apply(x, layout, arrange):
        sizes = tf.shape(source if layout == "NHWC" else tf.transpose(source, [0, 3, 1, 2]))
        options = {"strides": arrange([stride] * 2), "padding": padding, "data_format": layout}
        return raw.Conv2DBackpropInput(input_sizes=sizes, filter=weights, out_backprop=x, **options)

    check_in_both_layouts(net, tf.nn.conv2d(source, weights, stride, padding), apply)


@every("padding", ["SAME", "VALID"])
def test_three_dimensions_and_atrous_convolution(net, padding):
    x, weights = net.input((2, *net.sizes(3, 4), 2)), net.normal(2, 3, 2, 2, 3)
    y, image = tf.nn.conv3d(x, weights, [1, 2, 1, 2, 1], padding), net.input((2, 9, 8, 2))
    net.check(
        y,
        tf.nn.conv3d_transpose(y, weights, tf.shape(x), [1, 2, 1, 2, 1], padding),
        tf.nn.max_pool3d(x, 2, 2, padding),
        tf.nn.avg_pool3d(x, 3, 2, padding),
        tf.nn.atrous_conv2d(image, weights[0], 2, padding),
        tf.nn.depthwise_conv2d(image, weights[0], [1] * 4, padding, dilations=[2, 2]),
        tf.nn.conv1d(image[:, 0], weights[0, 0], 2, padding),
    )


@every("padding", ["SAME", "VALID"])
@every("op", ["MaxPool", "MaxPoolV2", "AvgPool"])
def test_pooling(net, op, padding):
    taps, strides = net.sizes(2, 1, 4), net.sizes(2, 1, 3)

    def apply(x, layout, arrange):
        options = {"value" if op == "AvgPool" else "input": x, "padding": padding, "data_format": layout}
        return getattr(raw, op)(ksize=arrange(taps), strides=arrange(strides), **options)

    check_in_both_layouts(net, net.input((2, *net.sizes(2, 4, 9), 3), (0, 1)), apply)


@every("is_training", [False, True])
@every("op", ["FusedBatchNorm", "FusedBatchNormV2", "FusedBatchNormV3"])
def test_batch_normalization(net, op, is_training):
    numbers = {name: net.normal(3) ** 2 for name in ("scale", "offset", "mean", "variance")}

    def apply(x, layout, _):
        y = getattr(raw, op)(x=x, **numbers, epsilon=0.01, is_training=is_training, data_format=layout)[0]
        return tf.nn.bias_add(y, numbers["mean"], layout)

    check_in_both_layouts(net, net.input((*net.sizes(3), 3)), apply)


def test_blocks(net):
    x = net.input((4, 4, 6, 8))
    for move in (tf.nn.depth_to_space, tf.nn.space_to_depth):
        check_in_both_layouts(net, x, lambda x, layout, _, move=move: move(x, 2, layout))
    pairs = [[1, 1], [0, 2]]
    net.check(
        raw.SpaceToBatch(input=x, paddings=pairs, block_size=2),
        raw.BatchToSpace(input=x, crops=pairs, block_size=2),
        tf.space_to_batch(x, [3, 4], pairs),
        tf.batch_to_space(x[..., 0], [2], [[1, 2]]),
    )


def test_products(net):
    rows, depth, columns = net.sizes(3)
    a, b, weights = net.input((2, rows, depth)), net.input((2, columns, depth)), net.normal(columns, depth)
    net.check(
        tf.matmul(a[0], weights, transpose_b=True),
        tf.matmul(tf.transpose(a[0]), weights.T, transpose_a=True),
        raw.BatchMatMul(x=a, y=b, adj_y=True),
        raw.BatchMatMulV2(x=a, y=weights.T),
        raw.BatchMatMulV3(x=a, y=a, Tout=tf.float32, adj_x=True),
        tf.einsum("bij,bkj->ikb", a, b),
    )


def test_functions_of_one_input(net):
    x = net.input(tuple(net.sizes(3)))
    unit = tf.sigmoid(x)
    net.check(
        *(
            getattr(raw, op)(features=4 * x)
            for op in ["Elu", "LeakyRelu", "Relu", "Relu6", "Selu", "Softplus", "Softsign"]
        ),
        *(getattr(raw, op)(logits=x) for op in ("Softmax", "LogSoftmax")),
        *(
            getattr(raw, op)(x=3 * x)
            for op in [
                "Abs",
                "Asinh",
                "Atan",
                "Ceil",
                "Cos",
                "Cosh",
                "Erf",
                "Erfc",
                "Exp",
                "Expm1",
                "Floor",
                "Inv",
                "Neg",
            ]
        ),
        *(getattr(raw, op)(x=3 * x) for op in ["Reciprocal", "Rint", "Round", "Sign", "Sin", "Sinh", "Square", "Tanh"]),
        *(getattr(raw, op)(x=unit) for op in ["Acos", "Asin", "Atanh", "Log", "Log1p", "Rsqrt", "Sqrt", "Tan"]),
        *(getattr(raw, op)(x=tf.math.log(tf.round(x))) for op in ("IsFinite", "IsInf", "IsNan")),
        tf.acosh(unit + 1),
        tf.nn.gelu(x),
        tf.nn.lrn(x[None], 1, 2, 0.3, 0.7),
        raw.ClipByValue(t=x, clip_value_min=-0.5, clip_value_max=0.2),
        *(tf.cast(tf.round(40 * unit) / 4, each) for each in (tf.int32, tf.uint8, tf.bool, tf.float64)),
    )


@every("dtype", [np.float32, np.int32])
def test_functions_of_two_inputs(net, dtype):
    shape = net.sizes(3)
    x, y = (net.input(np.asarray(net.random.choice([-7, -2, 1, 3, 4], each), dtype)) for each in (shape, shape[1:]))
    ops = "Add AddV2 Div Equal FloorDiv FloorMod Greater GreaterEqual Less LessEqual Maximum Minimum Mod Mul NotEqual"
    ops += " SquaredDifference Sub TruncateMod"
    ops += " Atan2 DivNoNan MulNoNan Pow RealDiv" if dtype == np.float32 else " BitwiseAnd BitwiseOr BitwiseXor"
    net.check(
        *(getattr(raw, op)(x=x, y=y) for op in ops.split()),
        tf.add_n([x, x * y, x]),
        tf.logical_or(tf.logical_and(x > y, x > 0), tf.logical_not(y > 0)),
        tf.where(x > y, x, y),
        raw.Select(condition=x[:, 0, 0] > 0, x=x, y=-x),
    )


@every("axes", [1, [0, -1], []])
@every("keeps", [False, True])
def test_reductions(net, axes, keeps):
    x = net.input(tuple(net.sizes(3)))
    options = {"axis": np.int32(axes), "keep_dims": keeps}
    net.check(
        *(getattr(raw, op)(input=x, **options) for op in ["Max", "Mean", "Min", "Prod", "Sum", "EuclideanNorm"]),
        *(getattr(raw, op)(input=x > 0, **options) for op in ("All", "Any")),
        tf.argmax(x, 1),
        tf.argmin(x, -1, tf.int32),
        *tf.math.top_k(x, 2),
        tf.cumsum(x, 1, exclusive=keeps),
        tf.math.cumprod(x, -1, reverse=keeps),
    )


@every(("aligns", "has_halves"), [(False, False), (True, False), (False, True)])
def test_resizing(net, aligns, has_halves):
    x, options = net.input((2, *net.sizes(2), 3), (1, 2)), {"align_corners": aligns, "half_pixel_centers": has_halves}
    sizes = net.sizes(2, 1, 15), 2 * tf.shape(x)[1:3]
    ops = raw.ResizeBilinear, raw.ResizeNearestNeighbor, raw.ResizeBicubic
    net.check(*(op(images=x, size=size, **options) for op in ops for size in sizes))
    net.check(*(raw.ResizeArea(images=x, size=size, align_corners=aligns) for size in (*sizes, [1, 2])))


def test_what_the_tools_for_inference_write(net):
    # Past a batch's first image, TensorFlow's fused convolutions differ from the nodes that they replace.
    x, pairs = net.input((1, *net.sizes(2, 4), 3), (1, 2)), [[0, 0], [1, 2], [2, 0], [0, 0]]
    options = {"paddings": pairs, "filter": net.normal(3, 2, 3, 4), "strides": [1, 2, 1, 1], "padding": "SAME"}
    stored = tf.constant(net.random.integers(0, 256, 3).astype(np.uint8), tf.quint8)
    swish = function.Defun(tf.float32, func_name="swish_f32")(lambda x: x * tf.sigmoid(x))
    net.check(
        raw.FusedPadConv2D(input=x, mode="REFLECT", **options),
        raw.FusedResizeAndPadConv2D(input=x, size=[9, 6], mode="SYMMETRIC", resize_align_corners=True, **options),
        *(
            x * raw.Dequantize(input=stored, min_range=-0.7, max_range=1.9, mode=mode)
            for mode in ("MIN_FIRST", "MIN_COMBINED")
        ),
        swish(x),
    )


def test_bands_and_rarer_arithmetic(net):
    x = net.input(tuple(net.sizes(3)))
    net.check(
        *(tf.linalg.band_part(x, *counts) for counts in [(-1, 0), (1, 2), (0, -1)]),
        raw.BroadcastArgs(s0=tf.shape(x), s1=[5, 1, 1, 1]),
        raw.TruncateDiv(x=x, y=0.3),
        tf.nn.dropout(x, tf.compat.v1.placeholder_with_default(0.0, [])),
        raw.TruncateDiv(x=tf.cast(9 * x, tf.int32), y=2),
    )


@every("free", [(), (0, 1, 2)])
def test_shapes_and_moves(net, free):
    x, places = net.input((3, 4, *net.sizes(1, 3)), free), net.input(np.int32([[2, 0], [1, 1], [0, 2]]), ())
    pairs = [[0, 1], [2, 1], [1, 0]]
    net.check(
        *(op(input=x) for op in (raw.Shape, raw.Size, raw.Rank, raw.Snapshot, raw.StopGradient, raw.PreventGradient)),
        *raw.ShapeN(input=[x, x[0]], out_type=tf.int64),
        *tf.identity_n([x, places]),
        tf.ensure_shape(tf.debugging.check_numerics(x, "x"), [3, 4, None]),
        tf.reshape(x, [-1, tf.shape(x)[2], 2]),
        tf.squeeze(tf.expand_dims(x, -2), [2]),
        tf.transpose(x, [2, 0, 1]),
        tf.concat([x, -x], -1),
        raw.Concat(concat_dim=1, values=[x, -x]),
        tf.stack(tf.unstack(x, 4, 1)[::-1], -1),
        *tf.split(x, 2, 1),
        *tf.split(x, [1, -1, 1], 2),
        tf.slice(x, [1, 0, 1], [-1, 2, 2]),
        x[1:, ::-2, -1],
        x[None, ..., 1::2, None],
        tf.tile(x, [2, 1, 2]),
        tf.reverse(x, [0, -1]),
        tf.broadcast_to(x[0, 0], tf.shape(x)),
        tf.fill(tf.shape(x), 2.5),
        tf.range(1, tf.shape(x)[2], 2),
        raw.ZerosLike(x=x),
        raw.OnesLike(x=x),
        *(tf.pad(x, pairs, mode) for mode in ("CONSTANT", "REFLECT", "SYMMETRIC")),
        tf.pad(x, pairs, constant_values=7),
        raw.Gather(params=x, indices=places),
        tf.gather(x, places, axis=1, batch_dims=1),
        tf.gather_nd(x, places),
        tf.one_hot(places, 4, 2.0, -1.0, axis=1),
        tf.where(x > 0),
    )


@every(("bits", "is_narrow"), [(8, False), (4, True)])
def test_fake_quantization(net, bits, is_narrow):
    x, options = net.input((*net.sizes(2), 3)), {"num_bits": bits, "narrow_range": is_narrow}
    net.check(
        raw.FakeQuantWithMinMaxArgs(inputs=x, min=-0.7, max=1.2, **options),
        raw.FakeQuantWithMinMaxVars(inputs=x, min=0.1, max=0.9, **options),
        raw.FakeQuantWithMinMaxVars(inputs=x, min=0.0, max=0.0, **options) + x,
        raw.FakeQuantWithMinMaxVarsPerChannel(inputs=x, min=[-1, -0.3, -2], max=[0.5, 1, -0.1], **options),
    )


@every("dtype", ["float16", "float32", "float64", "int8", "uint8", "int16", "int32", "uint32", "int64", "bool"])
def test_constants_in_each_form(net, dtype):
    x = net.input(np.ones(3, dtype))
    lists = (np.array(each, dtype).tolist() for each in ([1, 0, 3], [2], [0, 1]))
    net.check(*(tf.stack([x, tf.compat.v1.constant(each, dtype, [3])]) for each in lists))


def test_ports_by_default_and_by_either_name(net):
    x, factor = net.input((2, 3)), tf.compat.v1.placeholder_with_default(2.0, [], "factor")
    with tf.control_dependencies([raw.Assert(condition=tf.reduce_all(x < 99), data=["too large"])]):
        tf.identity(x * factor, "y")
    session, [given] = weebill.Session(net.file()), net.feed.values()
    assert [(port.name, port.shape) for port in (*session.get_inputs(), *session.get_outputs())] == [
        ("Placeholder", [None, 3]),
        ("y", [None, 3]),
    ]
    for suffix in ("", ":0"):
        np.testing.assert_array_equal(session.run([f"y{suffix}"], {f"Placeholder{suffix}": given}), [2 * given])
        fed = weebill.Session(net.file(), inputs=[f"factor{suffix}"], outputs=[f"y{suffix}"])
        np.testing.assert_array_equal(fed.run(["y"], {"Placeholder": given, "factor": 3}), [3 * given])


def test_what_is_not_frozen_is_refused_with_advice(net):
    x = net.input((2, 3))
    for y, phrase in [
        (x + tf.Variable(1.0), "Freeze the graph"),
        (tf.cond(x[0, 0] > 0, lambda: x, lambda: -x), "control flow.*convert the model"),
        (tf.math.lgamma(x), 'not supported: Lgamma in "Lgamma"'),
    ]:
        with pytest.raises(weebill.Error, match=phrase):
            weebill.Session(net.file(), outputs=y.name)
    with pytest.raises(weebill.Error, match="the GraphDef is truncated"):
        weebill.Session(net.file()[:300])
    with pytest.raises(weebill.Error, match="line 3: there is `}` in place of a value"):
        weebill.Session(b'node {\n  name: "x"\n  op: }')


@every("name", ["fsrcnn_x2", "kws_ds_cnn"])
def test_public_models(data, name):
    recorded = np.load(data / f"graphdef/{name}.npz")
    feed, expected = (
        {key.split(":")[1]: value for key, value in recorded.items() if key.startswith(side)} for side in ("in", "out")
    )
    options = {"inputs": list(feed), "outputs": list(expected)}
    results = weebill.Session(data / f"graphdef/{name}.pb", **options).run(None, feed)
    assert max(map(error_in_fp32, results, expected.values())) <= 1
    check_other_forms(data / f"graphdef/{name}.pb", feed, **options)


@every("name", ["MobileNetV2", "ResNet50"])
def test_frozen_keras_networks(tmp_path, random, name):
    path = freeze(name, tmp_path / "m.pb", side=64)
    image = random.uniform(-1, 1, (2, 64, 64, 3)).astype(np.float32)
    with tf.Graph().as_default(), tf.compat.v1.Session() as peer:
        tf.import_graph_def(tf.compat.v1.GraphDef.FromString(path.read_bytes()), name="")
        expected = peer.run("Identity:0", {"image:0": image})
    assert 0.1 < expected.std() < 10
    [logits] = weebill.Session(path).run(None, {"image": image})
    assert error_in_fp32(logits, expected) <= 1
