"""ONNX's own rules, where another format's, another opset's or FP32's would give something else."""

import math

import numpy as np
import pytest

import weebill
from onnx_net import Net

every = pytest.mark.parametrize


def assert_gives(net, output, expected):
    np.testing.assert_array_equal(net.run(output)[0], expected, strict=True)


@every("dtype", [np.int32, np.int64])
def test_the_norm_of_integers_is_exact(dtype):
    net, top = Net(), np.iinfo(dtype).max
    rows = [net.random.integers(-(2**bits), 2**bits, 4) for bits in range(1, top.bit_length() - 1)]
    rows = np.array([*rows, [top, 0, 0, 0], [1 - top, 1, 0, 0], [30000, 40000, 0, 0]], dtype)
    expected = [math.isqrt(sum(number**2 for number in row)) for row in rows.tolist()]
    assert_gives(net, net.ReduceL2(net.input(rows), [1], keepdims=0), np.array(expected, dtype))


@every("dtype", [np.int32, np.int64])
def test_the_mean_of_integers_is_exact(dtype):
    net, top = Net(), np.iinfo(dtype).max
    rows = np.array([[top, top, top - 1], [-top, -top, 1 - top], [-1, -1, 0], [-3, -3, -3], [5, -1, -2]], dtype)
    assert_gives(net, net.ReduceMean(net.input(rows), [1], keepdims=0), np.array([top - 1, 1 - top, 0, -3, 0], dtype))


def test_logarithms_of_integers():
    net, edge = Net(18), math.ceil(math.exp(20))
    assert_gives(
        net, net.ReduceLogSum(net.input(np.int32([[edge - 2, 1], [edge - 1, 1]])), [1]), np.int32([[19], [20]])
    )
    rows = np.int64([[2**40 + 1, 0, 0], [7, 7, 7], [-5, -6, -7], [-5, -900, -900]])
    assert_gives(net, net.ReduceLogSumExp(net.input(rows), [1], keepdims=0), np.int64([2**40 + 1, 8, -4, -5]))


@every("dtype, large", [(np.int32, 2**24 + 1), (np.int64, 2**53 + 1)])
def test_large_integers_keep_their_last_digit(dtype, large):
    net = Net()
    x = net.input(np.array([[large, -large, 3]], dtype))
    for output, expected in [
        (net.Clip(x, dtype(2 - large), dtype(large)), [large, 2 - large, 3]),
        (net.Relu(x), [large, 0, 3]),
        (net.Pow(x, dtype([1, 1, 19])), [large, -large, 3**19]),
        (net.PRelu(x, dtype([3])), [large, -3 * large, 3]),
        (net.Gemm(x, np.eye(3, dtype=dtype), x, alpha=2.0, beta=-1.0), [large, -large, 3]),
        (net.ReduceL1(x), [2 * large + 3]),
        (net.CumSum(x, 1), [large, 0, 3]),
    ]:
        assert_gives(net, output, np.array([expected], dtype))
    with pytest.raises(weebill.Error, match="fractional alpha"):
        net.run(net.Gemm(x, np.eye(3, dtype=dtype), alpha=0.5))


@every("mode", ["nearest", "linear"])
@every("scales", [(0.6, 0.6), (0.4, 2.5), (3, 0.75), (1.5, 2)])
def test_resize_of_opset_10(mode, scales):
    net, scales = Net(10), np.float32([1, 1, *scales])
    x = net.input((1, 2, 9, 11))
    net.check(net.Resize(x, scales, mode=mode), net.Resize(x, net.input(scales), mode=mode))


@every("alpha", [-2.0, -0.3, 0.5])
def test_celu(alpha):
    net, x = Net(), np.float32([-9, -1, -1e-6, 0, 1e-6, 2, 1e30])
    expected = np.maximum(x, 0) + alpha * np.expm1(np.minimum(x, 0) / np.float64(alpha))
    np.testing.assert_allclose(net.run(net.Celu(net.input(x), alpha=alpha))[0], expected, 1e-5)


@every("zero", [np.int8(-3), np.uint8(128)])
@every("scale", np.float32([0.02, 0.3, 7]))
def test_quantizing_divides(zero, scale):
    net = Net()
    net.check(net.QuantizeLinear(net.input(np.float32((np.arange(-120, 120) + 0.5) * scale)), scale, zero))


def test_clip_of_opset_6_has_finite_bounds():
    net, largest = Net(10), np.finfo(np.float32).max
    assert_gives(net, net.Clip(net.input(np.float32([np.inf, -1])), min=0.0), np.float32([largest, 0]))


@every("narrow", [0, 1])
def test_rms_normalization_has_the_type_of_its_scale(narrow):
    net, types = Net(23), [np.float32, np.float32]
    types[narrow] = np.float16
    y = net.RMSNormalization(net.input(types[0]([[2, 2]])), types[1]([1, 3]), epsilon=0.0)
    assert_gives(net, y, types[1]([[1, 3]]))


def test_dropout_told_in_the_run_whether_to_train():
    net = Net()
    x, trains = net.input((2, 3)), net.input(np.array(False))
    outputs = net.Dropout(x, 0.5, trains, outputs=2)
    net.check(*outputs)
    with pytest.raises(weebill.Error, match=r"Dropout.*training mode"):
        weebill.Session(net.file(outputs[0])).run(None, net.feed | {trains: np.array(True)})


def test_an_axis_listed_twice():
    net = Net()
    x, axes = net.input((2, 1, 3)), np.array([1, -2])
    kinds = (net.Squeeze, net.ReduceSum, net.ReduceMean, net.ReduceLogSumExp)
    net.check(*(kind(x, listed) for kind in kinds for listed in (axes, net.input(axes))))


def test_an_opset_that_is_not_known():
    net = Net(99)
    with pytest.raises(weebill.Error, match=r'opset 99.*Relu of version 99 in "n0"'):
        net.run(net.Relu(net.input((1,))))


def test_integers_that_fp32_would_round_are_not_interpolated():
    net = Net()
    y = net.Resize(net.input(np.int32([[[[2**31 - 1, 5]]]])), "", np.ones(4, np.float32), mode="linear")
    with pytest.raises(weebill.Error, match="can't hold integers"):
        net.run(y)
