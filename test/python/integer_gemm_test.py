"""Products of integers are exact, whatever their depth and wherever their operands come from."""

import itertools

import numpy as np
import pytest

import weebill
from forms import check_other_forms
from onnx_net import Net

BYTES = list(itertools.product((np.int8, np.uint8), repeat=2))


def draw(net, element, *shape):
    return net.random.integers(np.iinfo(element).min, np.iinfo(element).max, shape, element, endpoint=True)


def given(net, array, is_fed):
    return net.input(array, free=range(array.ndim) if net.random.random() < 0.5 else ()) if is_fed else array


def expect(net, output, expected):
    check_other_forms(net.file(output), net.feed)
    for options in ({"threads": 2}, {"threads": 1, "optimize": False}):
        (result,) = weebill.Session(net.file(output), **options).run(None, net.feed)
        np.testing.assert_array_equal(result, expected, strict=True)


@pytest.mark.parametrize("seed", range(48))
def test_matmul_integer(seed):
    net = Net(seed=seed)
    a_type, b_type = BYTES[seed % 4]
    depth = (0, 1, 37, 300, 70000)[seed % 5]
    shapes = [
        ((3, depth), (depth, 5)),
        ((2, 3, depth), (2, depth, 5)),
        ((depth,), (2, depth, 5)),
        ((3, depth), (depth,)),
    ]
    a_shape, b_shape = shapes[seed // 4 % 4]
    a, b = draw(net, a_type, *a_shape), draw(net, b_type, *b_shape)
    is_matrix = a.ndim == b.ndim == 2
    a_zero = draw(net, a_type, *((3,) if is_matrix and seed % 3 == 0 else ()))
    b_zero = draw(net, b_type, *((5,) if b.ndim > 1 and seed % 3 == 1 else ()))
    is_fed = net.random.random(3) < 0.5
    y = net.MatMulInteger(
        given(net, a, True), *(given(net, *pair) for pair in zip((b, a_zero, b_zero), is_fed, strict=True))
    )
    exact = (a.astype(np.int64) - (a_zero[:, None] if a_zero.ndim else a_zero)) @ (b.astype(np.int64) - b_zero)
    expect(net, y, exact.astype(np.int32))


@pytest.mark.parametrize("seed", range(32))
def test_conv_integer(seed):
    net = Net(seed=seed)
    x_type, w_type = BYTES[seed % 4]
    axes, groups, pad = 1 + seed % 3, (1, 2, 16)[seed // 4 % 3], seed // 2 % 2
    # Large enough for Winograd's algorithm, were they floats.
    x = draw(net, x_type, 2, 16, *[(20, 14, 4)[axes - 1]] * axes)
    w = draw(net, w_type, 16, 16 // groups, *[3] * axes)
    x_zero, w_zero = draw(net, x_type), draw(net, w_type, *((16,) if seed % 5 < 2 else ()))
    is_fed = net.random.random(3) < 0.4
    operands = (net.input(w) if is_fed[0] else w, given(net, x_zero, is_fed[1]), given(net, w_zero, is_fed[2]))
    y = net.ConvInteger(given(net, x, True), *operands, group=groups, pads=[pad] * 2 * axes)

    padded = np.pad(x.astype(np.int64) - x_zero, [(0, 0)] * 2 + [(pad, pad)] * axes)
    windows = np.lib.stride_tricks.sliding_window_view(padded, [3] * axes, range(2, 2 + axes))
    taps = (w.astype(np.int64).reshape(16, -1) - w_zero.reshape(-1, 1)).reshape(groups, 16 // groups, 16 // groups, -1)
    exact = np.einsum("ngipt,goit->ngop", windows.reshape(2, groups, 16 // groups, -1, 3**axes), taps)
    expect(net, y, exact.reshape(2, 16, *windows.shape[2 : 2 + axes]).astype(np.int32))


@pytest.mark.parametrize("element", [np.int32, np.int64])
@pytest.mark.parametrize("is_fed", [False, True])
@pytest.mark.parametrize(
    "shapes", [((7,), (7,)), ((7,), (2, 7, 3)), ((2, 1, 4, 7), (3, 7, 5)), ((4, 7), (7,)), ((2, 0), (0, 3))]
)
def test_matmul_of_wide_integers_wraps(element, is_fed, shapes):
    net = Net()
    a, b = (draw(net, element, *shape) for shape in shapes)
    with np.errstate(over="ignore"):
        expect(net, net.MatMul(net.input(a), given(net, b, is_fed)), np.asarray(a @ b))


def test_an_integer_matmul_needs_no_memory_but_its_output():
    net = Net()
    a = np.ones((64, 512), np.int32)
    file = net.file(net.MatMul(net.input(a), net.input(a.T.copy())))
    assert np.all(weebill.Session(file, memory_limit=a.nbytes).run(None, net.feed)[0] == 512)
