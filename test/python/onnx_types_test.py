"""The element types that have no vector kernels, and the packed formats."""

import json

import ml_dtypes
import numpy as np
import pytest
from onnx import TensorProto, defs, helper
from onnx.reference import ReferenceEvaluator

import weebill
from forms import check_other_forms
from onnx_net import Net

INTEGERS = [np.int8, np.uint8, np.int16, np.uint16, np.int32, np.uint32, np.int64, np.uint64]


def check_with_numpy(net, *outputs, rtol=0):
    file = net.file(*outputs)
    with np.errstate(all="ignore"):
        expected = ReferenceEvaluator(file).run(None, net.feed)
    for name, ours, theirs in zip(outputs, net.run(*outputs), expected, strict=True):
        assert (ours.dtype, ours.shape) == (theirs.dtype, theirs.shape)
        if rtol:
            np.testing.assert_allclose(ours.astype(float), theirs.astype(float), rtol, rtol, err_msg=name)
        else:
            assert ours.tolist() == theirs.tolist(), name
    check_other_forms(file, net.feed)


@pytest.mark.parametrize("dtype", INTEGERS)
def test_integers_are_exact_over_their_whole_range(dtype):
    net, limits = Net(), np.iinfo(dtype)
    a, b = (net.input(net.random.integers(limits.min, limits.max, (4, 4), dtype, endpoint=True) | 1) for _ in range(2))
    binary = ["Add", "Sub", "Mul", "Mod", "Max", "Min", "Less", "Equal", "BitwiseAnd", "BitwiseOr", "BitwiseXor"]
    check_with_numpy(
        net,
        *(getattr(net, name)(a, b) for name in binary),
        *(getattr(net, name)(a) for name in ["Abs", "Sign", "BitwiseNot", "ArgMax", "Transpose", "ReduceMax"]),
        net.Clip(a, np.array(3, dtype), np.array(limits.max - 1, dtype)),
        net.MatMul(a, b),
        net.TopK(a, [2], outputs=2)[0],
        net.Pad(a, [1, 0, 0, 1], np.array(limits.max - 1, dtype)),
        *(net.Cast(a, to=helper.np_dtype_to_tensor_dtype(np.dtype(other))) for other in INTEGERS),
    )


def test_fp64_computes_in_fp64():
    net = Net(opset=22)
    x, w, image, kernel, row = (
        net.input(net.random.uniform(0.1, 0.9, shape)) for shape in [(3, 4), (4, 4), (1, 2, 5, 5), (3, 2, 2, 2), (4,)]
    )
    unary = "Exp Log Sqrt Sin Tan Atan Acos Tanh Sigmoid Softplus Softsign Softmax LogSoftmax Reciprocal ReduceL2 Mish"
    check_with_numpy(
        net,
        *(getattr(net, name)(x) for name in unary.split()),
        net.Gemm(x, w, row),
        net.Det(w),
        net.Pow(x, row),
        net.CumSum(x, 1),
        net.Einsum(x, w, equation="ij,kj->ki"),
        net.Conv(image, kernel, pads=[1, 0, 1, 1]),
        net.MaxPool(image, kernel_shape=[2, 2]),
        net.AveragePool(image, kernel_shape=[3, 2], pads=[1, 0, 1, 0]),
        net.GlobalAveragePool(image),
        net.DFT(net.Unsqueeze(x, [2])),
        rtol=1e-12,
    )


@pytest.mark.parametrize("name", ["bfloat16", "int4", "uint4", "uint16", "uint64", "float64"])
def test_python_and_the_command_take_and_give(command, tmp_path, name):
    net = Net(opset=23)
    dtype = np.dtype(getattr(ml_dtypes, name, name))
    given = (np.arange(15).reshape(3, 5) % 7 - (0 if name.startswith("u") else 3)).astype(dtype)
    x = net.input(given, free=[0])
    file = net.file(net.Transpose(x), net.Cast(x, to=TensorProto.FLOAT))
    session = weebill.Session(file)
    assert session.get_inputs()[0].dtype == dtype
    for value in (given, given[::2], given[:0], given.tolist(), list(given)):
        moved, widened = session.run(None, {x: value})
        assert moved.dtype == dtype
        assert moved.T.tolist() == widened.tolist() == np.asarray(value).tolist()
    (tmp_path / "m.onnx").write_bytes(file)
    np.save(tmp_path / "x.npy", given)
    command("run", "m.onnx", "x.npy", "--output=out")
    moved, widened = (np.load(path) for path in sorted((tmp_path / "out").iterdir()))
    assert moved.view(dtype).T.tolist() == widened.tolist() == given.tolist()
    assert json.loads(command("bench", "m.onnx", "--runs=1", "--profile", "--json").stdout)["profile"]


def test_extremes():
    net = Net(opset=18)
    large = net.input(np.uint64([2**63 + 5, 1]))
    results = net.run(
        net.ReduceLogSumExp(large),
        net.ReduceLogSum(large),
        net.Shrink(net.input(np.int64([2**53 + 1]))),
        net.GridSample(net.input(np.uint8([[[[0, 255, 255, 0]]]])), np.zeros((1, 1, 1, 2)), mode="bicubic"),
        net.Det(net.input((0, 0))),
        net.ReduceSum(net.Hardmax(net.input((2, 0)))),
    )
    assert [each.item() for each in results] == [2**63 + 5, 43, 2**53 + 1, 255, 1, 0]


def test_fp64_attributes_are_not_rounded_again():
    net = Net()
    drawn, normalized = net.run(
        net.RandomUniform(shape=[100], dtype=TensorProto.DOUBLE, low=1e8, high=1e8 + 8),
        net.LRN(net.input(np.float64([1, 2, 3]).reshape(1, 3, 1, 1)), size=3, alpha=1.0, beta=0.5),
    )
    assert len(set(drawn)) > 90
    assert 1e8 <= drawn.min() < drawn.max() < 1e8 + 8
    assert normalized.flat[0] == pytest.approx((1 + 5 / 3) ** -0.5, rel=1e-14)


def test_attention_takes_masks_and_values_of_other_types():
    net = Net(opset=23)
    x, mask = net.input((1, 1, 2, 2)), np.array([[0, -1], [2, 0]])
    outputs = [net.Attention(x, x, x, net.input(mask.astype(dtype))) for dtype in (np.float32, np.int64, np.float64)]
    expected, *others = net.run(*outputs, net.Attention(x, x, net.Cast(x, to=TensorProto.DOUBLE), "x1"))
    np.testing.assert_array_equal(others, [expected] * 3)


def test_nibbles_pass_through_loops_and_caches():
    net, body = Net(opset=24), Net(prefix="b")
    given = np.arange(-3, 3).reshape(1, 2, 3).astype(ml_dtypes.int4)
    x, kind = net.input(given), helper.make_tensor_type_proto(TensorProto.INT4, None)
    results = net.run(
        *net.loop(3, "", [x], lambda inner, _, x: (np.array(True), inner.Transpose(x)), [kind]),
        net.Scan(x, body=body.graph(body.Transpose(body.input(given[0]))), num_scan_inputs=1),
        net.TensorScatter(x, net.input(given[:, 1:])),
    )
    for ours, expected in zip(results, [given.T, given.transpose(0, 2, 1), given[:, [1, 1]]], strict=True):
        assert (ours.dtype, ours.tolist()) == (given.dtype, expected.tolist())


PACKED_FORMATS = [
    (name, int(elements), int(size))
    for line in defs.get_schema("DequantizePacked").doc.splitlines()
    if line.startswith("| gguf:") and not line.startswith(("| gguf:iq1", "| gguf:iq2", "| gguf:iq3"))
    for name, _, elements, size in [line.replace("|", " ").split()]
]


@pytest.mark.parametrize("is_constant", [False, True])
@pytest.mark.parametrize(("name", "elements", "size"), PACKED_FORMATS)
def test_dequantize_packed(name, elements, size, is_constant):
    net = Net(opset=29)
    # Without bit 6, no scale is infinite or NaN.
    payload = np.frombuffer(net.random.bytes(6 * size), np.uint8) & 0xBF
    y = net.DequantizePacked(payload if is_constant else net.input(payload), format=name, shape=[3, 2 * elements])
    expected = ReferenceEvaluator(net.file(y)).run(None, net.feed)[0]
    np.testing.assert_allclose(net.run(y)[0], expected, rtol=1e-6)
    check_other_forms(net.file(y), net.feed)
