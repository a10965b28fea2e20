"""What only a reshape can tell is decided then, and shapes that disagree are refused, whenever that shows."""

import numpy as np
import pytest

import weebill
from onnx_net import Net

every = pytest.mark.parametrize
DECLARATIONS = {
    "fixed": Net.input,
    "free": lambda net, value: net.input(value, free=range(8)),
    "unranked": Net.unranked,
}
declared = every("declare", DECLARATIONS.values(), ids=DECLARATIONS)


def integers(net, dtype, *shape):
    return net.random.integers(0, 100, shape).astype(dtype)


def test_one_session_takes_several_ranks():
    net = Net()
    x, scale = net.unranked((2, 3, 4)), net.unranked((3,))
    outputs = [
        net.Transpose(x),
        net.GlobalAveragePool(x),
        net.GlobalMaxPool(x),
        net.InstanceNormalization(x, scale, scale),
        net.BatchNormalization(x, scale, scale, scale, net.Abs(scale)),
        *net.LayerNormalization(x, np.float32([2]), axis=1, outputs=3),
        net.Einsum(x, scale, equation="ab...,b->...a"),
        net.Einsum(x, x, equation="...a,...a->..."),
        net.DequantizeLinear(net.QuantizeLinear(x, net.Abs(scale)), scale),
    ]
    session = weebill.Session(net.file(*outputs))
    for shape in [(2, 3, 4), (3, 3, 1, 3), (1, 3, 2, 3, 2)]:
        net.feed[x] = net.normal(*shape)
        net.check(*outputs)
        for ours, fresh in zip(session.run(None, net.feed), net.run(*outputs), strict=True):
            np.testing.assert_array_equal(ours, fresh, strict=True)


@declared
@every("axis", [0, 1, -1, -2])
def test_a_scale_and_a_zero_point_for_each_channel(declare, axis):
    net = Net()
    scale, zero = declare(net, np.float32([0.1, 0.2, 0.05])), declare(net, np.int8([3, -4, 0]))
    stored = net.QuantizeLinear(declare(net, (3, 3, 3)), scale, zero, axis=axis)
    net.check(
        stored,
        net.DequantizeLinear(stored, scale, zero, axis=axis),
        net.DequantizeLinear(integers(net, np.int8, 3, 3), [0.1, 0.2, 0.3], np.int8([3, -4, 0]), axis=axis),
        net.QuantizeLinear(declare(net, (5,)), declare(net, np.array(0.1, np.float32))),
    )


@declared
@every("left, right", [((3, 3), (3, 3)), ((3,), (3, 3)), ((3, 3), (3,)), ((2, 3, 3), (3, 3))])
def test_zero_points_for_rows_and_columns(declare, left, right):
    net = Net()
    a, b = integers(net, np.uint8, *left), integers(net, np.uint8, *right)
    rows, columns = (integers(net, np.uint8, *[3] * (len(shape) > 1)) for shape in (left, right))
    (y,) = net.run(net.MatMulInteger(*(declare(net, np.asarray(each)) for each in (a, b, rows, columns))))
    lowered = a - rows.astype(np.int32)[..., None]
    np.testing.assert_array_equal(y, lowered @ (b - columns.astype(np.int32)), strict=True)


@every("declare", [DECLARATIONS["free"], Net.unranked])
@every("count", [1, 2, 3])
def test_filters_whose_shape_is_not_known(declare, count):
    net = Net()
    x, taps = declare(net, (2, 4, *(7, 6, 5)[:count])), (3, 2, 3)[:count]
    forms = [
        {},
        {"strides": [2] * count, "pads": [1] * count + [0] * count, "dilations": [2] * count},
        {"strides": [2] * count, "auto_pad": "SAME_LOWER"},
    ]
    weights, bias = declare(net, (4, 2, *taps)), declare(net, (4,))
    bytes_ = [declare(net, integers(net, np.uint8, *net.feed[name].shape)) for name in (x, weights)]
    net.check(
        *(net.Conv(x, weights, bias, group=2, **form) for form in forms),
        *(net.ConvTranspose(x, weights, bias, group=2, **form) for form in forms),
        *(net.ConvInteger(*bytes_, np.uint8(7), np.uint8(9), group=2, **form) for form in forms),
    )


@declared
@every("opset", [10, 21])
@every("sizes", [(9, 12), (10, 11), (11, 13), (8, 10)])
def test_a_deconvolution_to_a_given_size(declare, opset, sizes):
    net = Net(opset)
    x, weights = declare(net, (2, 3, 5, 6)), net.normal(3, 2, 3, 3)
    net.check(
        *(
            net.ConvTranspose(x, weights, net.normal(2), strides=[2, 2], output_shape=sizes, auto_pad=mode)
            for mode in ("NOTSET", "SAME_UPPER", "SAME_LOWER")
        )
    )


@declared
@every("mode", ["SAME_UPPER", "SAME_LOWER"])
@every("shape", [(1, 2, 7, 8), (2, 1, 6, 9)])
def test_indices_of_maxima_with_automatic_padding(declare, mode, shape):
    net = Net()
    net.check(*net.MaxPool(declare(net, shape), kernel_shape=[4, 3], strides=[2, 3], auto_pad=mode, outputs=2))


@declared
@every(
    "equation, shapes",
    [
        ("ij,ij->i", [(2, 3), (2, 1)]),
        ("ij,ij", [(1, 3), (2, 1)]),
        ("bij,bjk->bik", [(2, 3, 1), (1, 4, 5)]),
        ("...ij,...jk", [(2, 1, 3, 4), (5, 4, 2)]),
        ("...ii->...i", [(2, 3, 3)]),
        ("i...j,j->...i", [(2, 3), (3,)]),
    ],
)
def test_einsum_broadcasts(declare, equation, shapes):
    net = Net()
    (y,) = net.run(net.Einsum(*(declare(net, shape) for shape in shapes), equation=equation))
    np.testing.assert_allclose(y, np.einsum(equation, *net.feed.values()), atol=1e-5, strict=True)


def recurrent(kind, gates, **changes):
    shapes = {"x": (4, 1, 5), "w": (1, 2 * gates, 5), "r": (1, 2 * gates, 2), "b": (1, 4 * gates)}
    shapes |= {"lengths": np.int32([4]), "h": (1, 1, 2)}
    shapes |= {"c": (1, 1, 2), "p": (1, 6)} if kind == "LSTM" else {}
    return kind, list((shapes | changes).values()), {"hidden_size": 2}


DISAGREEING = [
    *(
        recurrent(kind, gates, **change)
        for kind, gates in (("LSTM", 4), ("GRU", 3), ("RNN", 1))
        for change in ({"h": (1, 3, 2)}, {"h": (2, 1, 2)}, {"x": (4, 3, 5)}, {"lengths": np.int32([5])})
    ),
    recurrent("LSTM", 4, c=(1, 3, 2)),
    recurrent("LSTM", 4, p=(1, 3)),
    recurrent("LSTM", 4, b=(1, 2)),
    ("PRelu", [(1, 3), (2, 3)], {}),
    ("Gemm", [(1, 3), (3, 2), (4, 2)], {}),
    ("Gemm", [(2, 3), (3, 1), (4,)], {}),
    ("Gemm", [(2, 2, 3), (3, 2)], {}),
    ("BatchNormalization", [(2, 3, 4), (1,), (1,), (1,), (1,)], {}),
    ("BatchNormalization", [(2, 1, 4), (3,), (3,), (3,), (3,)], {}),
    ("BatchNormalization", [(2, 3, 4), (3,), (3,), (1,), (3,)], {}),
    ("InstanceNormalization", [(2, 1, 4), (3,), (3,)], {}),
    ("GroupNormalization", [(1, 3, 4), (3,), (3,)], {"num_groups": 2}),
    ("LayerNormalization", [(2, 1), (3,)], {}),
    ("LayerNormalization", [(1, 3), (2, 3)], {}),
    ("QuantizeLinear", [(2, 1), (3,)], {}),
    ("Clip", [(3,), (3,)], {}),
    ("Conv", [(1, 1, 5), (2, 1, 3)], {"kernel_shape": [2]}),
    ("Conv", [(1, 1, 5), (2, 1, 3), (1,)], {}),
    ("ConvTranspose", [(1, 1, 2, 2, 2), (1, 2, 1, 1, 1), (1,)], {}),
    ("Einsum", [(2, 3), (3, 2)], {"equation": "ij,ij"}),
    ("Einsum", [(2, 3)], {"equation": "ii->i"}),
    ("Split", [(5,), np.array([2])], {}),
    ("Pad", [(2, 3), np.array([1, 1])], {}),
]


@declared
@every("kind, operands, attributes", DISAGREEING)
def test_shapes_that_disagree_are_refused(declare, kind, operands, attributes):
    net = Net()
    y = getattr(net, kind)(*(declare(net, operand) for operand in operands), **attributes)
    with pytest.raises(weebill.Error, match=rf"\({kind}\): .*(shape|length|scale)"):
        net.run(y)


@declared
@every("kind, gates", [("LSTM", 4), ("GRU", 3), ("RNN", 1)])
def test_recurrent_shapes_that_agree(declare, kind, gates):
    net, (_, operands, attributes) = Net(), recurrent(kind, gates)
    net.check(*getattr(net, kind)(*(declare(net, operand) for operand in operands), outputs=2, **attributes))
