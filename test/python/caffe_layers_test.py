"""Each Caffe layer on seeded shapes, beside OpenCV."""

import numpy as np
import pytest

from caffe_net import Net

every = pytest.mark.parametrize


@pytest.fixture(params=range(3))
def net(request):
    return Net(request.param)


def image(net, channels=None, least=2):
    """An input, and its array."""
    name = net.input((2, channels or net.sizes(1)[0], *net.sizes(2, least, least + 6)))
    return name, net.feed[name]


@every("kind", ["Convolution", "Deconvolution"])
@every(
    ("fields", "taps", "groups"),
    [
        ("kernel_size: 3 pad: 1", (3, 3), 1),
        ("kernel_size: 1 stride: 2 bias_term: false", (1, 1), 2),
        ("kernel_h: 2 kernel_w: 3 stride_h: 2 stride_w: 1 pad_h: 0 pad_w: 1", (2, 3), 1),
        ("kernel_size: 4 kernel_size: 4 stride: 2 pad: 1", (4, 4), 4),
    ],
)
def test_convolutions(net, kind, fields, taps, groups):
    x, _ = image(net, 4, least=5)
    blobs = [net.normal(*((8, 4 // groups) if kind == "Convolution" else (4, 8 // groups)), *taps), net.normal(8)]
    text = f"convolution_param {{ num_output: 8 group: {groups} {fields} }}"
    net.check(getattr(net, kind)(x, text, blobs[: 1 if "false" in fields else 2]))


@every("rank", [3, 4, 5])
def test_dilated_convolutions_of_each_rank(net, rank):
    x, taps = net.input((1, 2, *net.sizes(rank - 2, 5, 8))), [3] * (rank - 2)
    each = " ".join(["kernel_size: 3 dilation: 2 pad: 1 stride: 1"] * (rank - 2))
    net.check(
        net.Convolution(x, f"convolution_param {{ num_output: 3 {each} }}", [net.normal(3, 2, *taps), net.normal(3)])
    )


def test_the_depthwise_fork_is_a_convolution(net):
    (x, _), blobs = image(net, 5, least=3), [net.normal(5, 1, 3, 3), net.normal(5)]
    expected = net.opencv(net.Convolution(x, "convolution_param { num_output: 5 group: 5 kernel_size: 3 }", blobs))
    net.check(
        net.ConvolutionDepthwise(x, "convolution_param { num_output: 5 kernel_size: 3 }", blobs), expected=expected
    )


@every("method", ["MAX", "AVE"])
@every(
    "fields",
    [
        "kernel_size: 3 stride: 2",
        "kernel_size: 3 stride: 2 pad: 1",
        "kernel_size: 2 stride: 2 pad: 1",
        "kernel_size: 3 stride: 2 ceil_mode: false",
        "kernel_h: 3 kernel_w: 2 stride_h: 3 stride_w: 1 pad_h: 2 pad_w: 0",
        "global_pooling: true",
    ],
)
def test_pooling(net, method, fields):
    net.check(net.Pooling(image(net, least=4)[0], f"pooling_param {{ pool: {method} {fields} }}"))


def test_pooling_keeps_a_window_that_lies_outside(net):
    net.check(net.Pooling(net.input((1, 2, 4, 5)), "pooling_param { kernel_size: 1 stride: 2 }"))


@every(
    ("kind", "text"),
    [
        ("AbsVal", ""),
        ("BNLL", ""),
        ("Dropout", "dropout_param { dropout_ratio: 0.3 }"),
        ("Dropout", "dropout_param { dropout_ratio: 0.3 scale_train: false }"),
        ("ELU", "elu_param { alpha: 0.5 }"),
        ("Exp", "exp_param { base: 2 scale: 0.5 shift: 1 }"),
        ("Flatten", ""),
        ("Flatten", "flatten_param { axis: 1 end_axis: -2 }"),
        ("LRN", "lrn_param { local_size: 3 alpha: 0.5 beta: 0.6 }"),
        ("LRN", "lrn_param { local_size: 3 alpha: 0.5 norm_region: WITHIN_CHANNEL }"),
        ("MVN", ""),
        ("MVN", "mvn_param { across_channels: true normalize_variance: false }"),
        ("Permute", "permute_param { order: [0, 2, 3, 1] }"),
        ("Power", "power_param { power: 2 scale: -0.5 shift: 1 }"),
        ("ReLU", ""),
        ("ReLU", "relu_param { negative_slope: 0.1 }"),
        ("ReLU6", ""),
        ("Reshape", "reshape_param { shape { dim: 0 dim: -1 dim: 2 } }"),
        ("Reshape", "reshape_param { shape { dim: 2 dim: -1 } axis: 1 num_axes: 2 }"),
        ("Sigmoid", ""),
        ("Softmax", ""),
        ("Softmax", "softmax_param { axis: -1 }"),
        ("Swish", ""),
        ("TanH", ""),
        ("ShuffleChannel", "shuffle_channel_param { group: 2 }"),
        ("Interp", "interp_param { height: 9 width: 4 }"),
        ("Interp", "interp_param { zoom_factor: 3 }"),
    ],
)
def test_layers_without_weights(net, kind, text):
    net.check(getattr(net, kind)(net.input(4 * net.normal(2, 6, *net.sizes(2, 3))), text))


def top_two(x, axis):
    return np.argsort(-x, axis).take([0, 1], axis), -np.sort(-x, axis).take([0, 1], axis)


@every(
    ("kind", "text", "formula"),
    [
        ("ArgMax", "argmax_param { axis: 1 top_k: 2 }", lambda x: top_two(x, 1)[0]),
        ("ArgMax", "argmax_param { axis: 1 }", lambda x: x.argmax(1, keepdims=True)),
        ("ReLU6", "relu_param { }", lambda x: x.clip(0, 6)),
        ("ArgMax", "argmax_param { axis: -1 top_k: 2 out_max_val: true }", lambda x: top_two(x, -1)[1]),
        (
            "ArgMax",
            "argmax_param { top_k: 2 out_max_val: true }",
            lambda x: np.stack(top_two(x.reshape(2, -1), 1), 1)[..., None],
        ),
        ("Clip", "clip_param { min: -0.5 max: 1 }", lambda x: x.clip(-0.5, 1)),
        ("Interp", "interp_param { shrink_factor: 2 pad_beg: -1 }", lambda x: x[..., 1::2, 1::2]),
        ("Log", "log_param { base: 10 scale: 2 shift: 20 }", lambda x: np.log10(2 * x + 20)),
        ("LRN", "lrn_param { local_size: 1 k: 2 }", lambda x: x / (2 + x * x) ** 0.75),
        ("Permute", "permute_param { order: 2 }", lambda x: x.transpose(2, 0, 1, 3)),
        ("Reduction", "", lambda x: x.sum()),
        ("Reduction", "reduction_param { operation: ASUM axis: 1 coeff: 2 }", lambda x: 2 * abs(x).sum((1, 2, 3))),
        ("Reduction", "reduction_param { operation: SUMSQ axis: -1 }", lambda x: (x * x).sum(-1)),
        ("Reduction", "reduction_param { operation: MEAN axis: 2 }", lambda x: x.mean((2, 3))),
        ("Swish", "swish_param { beta: 2 }", lambda x: x / (1 + np.exp(-2 * x))),
        ("Threshold", "threshold_param { threshold: 0.3 }", lambda x: x > 0.3),
        ("Tile", "tile_param { axis: 2 tiles: 3 }", lambda x: np.tile(x, (1, 1, 3, 1))),
    ],
)
def test_what_opencv_lacks(net, kind, text, formula):
    x = net.input((2, 3, *(2 * size for size in net.sizes(2))))
    net.check(getattr(net, kind)(x, text), expected=[formula(net.feed[x])])


@every("count", [0, 1, 7.5])
def test_batch_norm_divides_by_its_third_blob(net, count):
    x, _ = image(net, 3)
    y = net.BatchNorm(x, "batch_norm_param { eps: 0.01 }", [net.normal(3), 1 + net.normal(3) ** 2, [count]])
    net.check(net.Scale(y, "scale_param { bias_term: true }", [net.normal(3), net.normal(3)]))


def test_scale_and_bias_line_up_with_any_axes(net):
    x, array = image(net)
    rows, planes = net.normal(*array.shape[:2]), net.normal(*array.shape[2:])
    outputs = [
        net.Scale([x, net.input(rows)], "scale_param { axis: 0 }"),
        net.Scale(x, "scale_param { axis: -2 num_axes: -1 }", [planes]),
        net.Bias(x, "bias_param { num_axes: 0 }", [np.float32(3)]),
        net.Bias([x, net.input(planes)], "bias_param { axis: 2 }"),
    ]
    net.check(*outputs, expected=[array * rows[..., None, None], array * planes, array + 3, array + planes])


@every("is_shared", [False, True])
def test_prelu_and_normalize(net, is_shared):
    x, shared = image(net, 4)[0], f"channel_shared: {str(is_shared).lower()}"
    blobs = [net.normal(1 if is_shared else 4)]
    net.check(
        net.PReLU(x, f"prelu_param {{ {shared} }}", blobs),
        net.Normalize(x, f"norm_param {{ across_spatial: false {shared} }}", blobs),
    )
    # OpenCV has no scale for each channel here.
    expected = net.feed[x] / np.linalg.norm(net.feed[x].reshape(2, -1, 1, 1), axis=1, keepdims=True)
    net.check(net.Normalize(x, f"norm_param {{ {shared} }}", blobs), expected=[expected * blobs[0][:, None, None]])


@every("axis", [1, 2])
def test_inner_product(net, axis):
    x, array = image(net)
    weights, fields = net.normal(5, np.prod(array.shape[axis:])), f"num_output: 5 axis: {axis}"
    expected = net.opencv(y := net.InnerProduct(x, f"inner_product_param {{ {fields} }}", [weights, np.ones(5)]))
    transposed = net.InnerProduct(x, f"inner_product_param {{ {fields} transpose: true }}", [weights.T, np.ones(5)])
    net.check(y, transposed, expected=2 * expected)


@every("fields", ["", "operation: PROD", "operation: MAX", "coeff: [1, -1, 0.5]"])
def test_eltwise(net, fields):
    shape = tuple(net.sizes(4))
    net.check(net.Eltwise([net.input(shape) for _ in range(3)], f"eltwise_param {{ {fields} }}"))


@every("fields", ["", "slice_point: 1 slice_point: 4", "axis: 2"])
def test_slice_split_and_concat(net, fields):
    parts = net.Slice(net.input((2, 6, 9, *net.sizes(1))), f"slice_param {{ {fields} }}", tops=3)
    copies = net.Split(parts[0], tops=2)
    net.check(net.Concat([parts[2], *copies, parts[1]], f"concat_param {{ {fields * ('axis' in fields)} }}"))


@every("fields", ["", "offset: 1", "axis: 1 offset: [1, 0, 2]"])
def test_crop(net, fields):
    net.check(net.Crop([net.input((2, 5, 9, 9)), net.input((2, 3, *net.sizes(2)))], f"crop_param {{ {fields} }}"))


PRIORS = "min_size: 20 max_size: 45 aspect_ratio: [2, 3] variance: [0.1, 0.1, 0.2, 0.2]"


@every("fields", ["flip: true clip: false", "flip: false clip: true step: 16 offset: 0.25", ""])
def test_prior_box(net, fields):
    net.check(net.PriorBox([image(net)[0], net.input((2, 3, 60, 90))], f"prior_box_param {{ {PRIORS} {fields} }}"))


def test_prior_box_with_a_stated_size(net):
    x, _ = image(net)
    expected = net.opencv(net.PriorBox([x, net.input((2, 3, 80, 70))], f"prior_box_param {{ {PRIORS} }}"))
    net.feed.popitem()
    net.check(net.PriorBox([x, x], f"prior_box_param {{ {PRIORS} img_h: 80 img_w: 70 }}"), expected=expected)


@every("shares", [False, True])
@every(
    "fields",
    [
        "code_type: CENTER_SIZE keep_top_k: 30 confidence_threshold: 0.2 nms_param { nms_threshold: 0.45 top_k: 20 }",
        "code_type: CENTER_SIZE keep_top_k: 90 confidence_threshold: 0.8 nms_param { nms_threshold: 0.3 top_k: 100 }",
        "code_type: CORNER keep_top_k: 5 confidence_threshold: 0.01 nms_param { nms_threshold: 0.5 top_k: 400 }",
    ],
)
def test_detection_output(net, shares, fields):
    priors = net.PriorBox([net.input((2, 1, 3, 4)), net.input((2, 3, 60, 90))], f"prior_box_param {{ {PRIORS} }}")
    codes = net.input(net.normal(2, 72 * 4 * (1 if shares else 3)) / 5)
    scores = net.input(net.random.permutation(2 * 72 * 3).reshape(2, -1) / (2 * 72 * 3))
    text = f"num_classes: 3 background_label_id: 0 share_location: {str(shares).lower()} {fields}"
    net.check(net.DetectionOutput([codes, scores, priors], f"detection_output_param {{ {text} }}"))
