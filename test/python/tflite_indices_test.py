"""TFLite's operators on indices, bits, complex numbers and random numbers, beside LiteRT, on seeded shapes."""

import struct

import numpy as np
import pytest

import weebill
from forms import check_other_forms
from tflite_net import Net, schema

every = pytest.mark.parametrize
SAME, VALID = 0, 1


@pytest.fixture(params=range(3))
def net(request):
    return Net(request.param)


def sizes(net, count, least=1):
    return tuple(int(size) for size in net.random.integers(least, 6, count))


def numbers(net, dtype, *shape, low=-9, high=9):
    kind = np.dtype(dtype).kind
    if kind == "c":
        return (net.normal(*shape) + 1j * net.normal(*shape)).astype(dtype)
    whole = net.random.integers(max(low, 0) if kind in "ub" else low, 2 if kind == "b" else high, shape)
    return np.asarray(net.normal(*shape) * 3 if kind == "f" else whole).astype(dtype)


def given(net, dtype, *shape, **bounds):
    return net.input(numbers(net, dtype, *shape, **bounds))


@every("dtype", [np.float32, np.int32])
def test_arithmetic(net, dtype):
    shape = sizes(net, 3)
    x, y = given(net, dtype, *shape), given(net, dtype, *shape)
    net.check(
        net.ADD_N(x, y, x),
        net.FLOOR_MOD(x, np.array([3, -4], dtype).reshape(2, 1, 1, 1)),
        net.SIGN(x),
        net.ZEROS_LIKE(x),
        net.CUMSUM(x, 1, options="Cumsum", exclusive=True),
        net.CUMSUM(x, -1, options="Cumsum", reverse=True),
        net.RANGE(net.input(np.array(2, dtype)), np.array(-9, dtype), np.array(-2, dtype)),
        net.BUCKETIZE(x, to=[np.int32], options="Bucketize", boundaries=[-3.0, -1.0, 0.0, 0.0, 2.5]),
    )


def test_real_functions(net):
    x, wide = given(net, np.float32, *sizes(net, 2)), [given(net, np.float64, 7) for _ in range(2)]
    net.check(
        net.RELU_0_TO_1(x),
        net.ATAN2(x, net.NEG(net.ABS(x))),
        net.ATAN2(*wide),
        net.SIGN(wide[0]),
        net.FAKE_QUANT(x, options="FakeQuant", min=-1.3, max=2.1, numBits=5),
        net.FAKE_QUANT(x, options="FakeQuant", min=0.5, max=4.0, numBits=8),
    )


@every("dtype", [np.int8, np.uint8, np.int16, np.uint16, np.int32, np.uint32])
def test_bits(net, dtype):
    x = net.input(net.bytes(dtype, *sizes(net, 2), 4))
    counts = numbers(net, dtype, 4, low=0, high=8)
    net.check(
        net.BITWISE_XOR(x, counts),
        net.RIGHT_SHIFT(x, counts),
        net.BITCAST(x, to=[np.uint8]),
        net.BITCAST(net.BITCAST(x, to=[np.uint8]), to=[dtype]),
    )


@every("dtype", [np.float32, np.int32, np.int64, np.int8, np.uint8])
def test_placing_elements(net, dtype):
    batch, rows, columns = sizes(net, 3)
    x, lengths = given(net, dtype, batch, rows, columns), net.random.integers(1, columns + 1, batch)
    on, off = np.array(3, dtype), np.array(1, dtype)
    places = np.argwhere(net.random.random((4, 5)) < 0.4).astype(np.int32)
    net.check(
        net.MATRIX_DIAG(x),
        net.MATRIX_SET_DIAG(x, given(net, dtype, batch, min(rows, columns))),
        *(
            net.ONE_HOT(given(net, np.int32, 3, 4), 5, on, off, like=2, options="OneHot", axis=axis)
            for axis in (-1, 0, 1)
        ),
        net.SPARSE_TO_DENSE(net.input(places), [4, 5], given(net, dtype, len(places)), off, like=3),
        net.SPARSE_TO_DENSE([1, 3], [6], on, off, like=3),
        net.WHERE(x, to=[np.int64]),
        net.DILATE(x, [1, 3, 2], on),
        *(
            [net.REVERSE_SEQUENCE(x, net.input(lengths), options="ReverseSequence", seqDim=2)]
            if dtype != np.int8
            else []
        ),
    )


@every("dtype", [np.float32, np.int32, np.int64, np.int16, np.int8, np.uint8])
def test_ranking(net, dtype):
    def with_indices(outputs):
        net.tensors[outputs[1]].type = 2
        return outputs

    net.check(
        *with_indices(net.TOPK_V2(given(net, dtype, *sizes(net, 2), 9), net.input(np.array(4, np.int32)), outputs=2)),
        *with_indices(net.UNIQUE(net.input(numbers(net, np.uint8, 20).astype(dtype)), outputs=2, options="Unique")),
    )


def test_truths_and_shapes(net):
    x = given(net, bool, *sizes(net, 3))
    net.check(
        net.REDUCE_ANY(x, [0, 2], options="Reducer"),
        net.REDUCE_ALL(x, [-1], options="Reducer", keepDims=True),
        net.WHERE(x, to=[np.int64]),
        net.BROADCAST_ARGS(net.input(np.int32([3, 1, 5])), net.input(np.int32([2, 1, 4, 1]))),
    )


@every("dtype", [np.float32, np.int32])
def test_segments(net, dtype):
    x = given(net, dtype, 6, *sizes(net, 2), low=-3, high=3)
    segments = given(net, np.int32, 6, low=-1, high=4)
    reductions = net.UNSORTED_SEGMENT_SUM, net.UNSORTED_SEGMENT_PROD, net.UNSORTED_SEGMENT_MAX, net.UNSORTED_SEGMENT_MIN
    outputs = [reduce(x, segments, [5]) for reduce in reductions]
    net.check(*outputs, net.SEGMENT_SUM(x, net.input(np.int32([0, 0, 1, 2, 2, 3]))))


@every("combiner", range(3))
def test_sparse_lookup(net, combiner):
    places = np.int32([[0, 0, 0], [0, 0, 2], [0, 2, 1], [1, 1, 0], [1, 1, 1]])
    operands = given(net, np.int32, 5, low=0, high=7), places, [2, 3, 3], net.input(1 + np.abs(net.normal(5)))
    table = net.normal(7, *sizes(net, 2))
    net.check(net.EMBEDDING_LOOKUP_SPARSE(*operands, table, like=4, options="EmbeddingLookupSparse", combiner=combiner))


@every(("dtype", "width"), [(np.uint8, 2), (np.int32, 1), (np.int32, 3), (np.float32, 4), (np.int32, 7)])
@every("kind", [1, 2])
def test_lsh_projection(net, dtype, width, kind):
    operands, options = (net.normal(4, 3), given(net, dtype, 5, width)), {"options": "LSHProjection", "type": kind}
    net.check(
        net.LSH_PROJECTION(*operands, to=[np.int32], **options),
        net.LSH_PROJECTION(*operands, net.normal(5), to=[np.int32], **options),
    )


@every("function", range(1, 5))
def test_reduce_window(net, function):
    window = np.int64([1, 2, 3]), np.int64([2, 1, 2]), np.int64([1, 2, 1])
    x = given(net, np.float32, *sizes(net, 3, 3))
    net.check(net.REDUCE_WINDOW(x, np.float32(0.5), *window, options="ReduceWindow", reduceFunction=function))


@every("sigma", [None, 0.0, 0.5])
@every("overlap", [0.3, 1.0])
def test_suppression(net, sigma, overlap):
    boxes, scores = (net.input(net.random.random(shape, np.float32)) for shape in [(30, 4), (30,)])
    operands = boxes, scores, 20, overlap, 0.4
    if sigma is None:
        outputs = net.NON_MAX_SUPPRESSION_V4(*operands, outputs=2, to=[np.int32])
    else:
        outputs = net.NON_MAX_SUPPRESSION_V5(*operands, sigma, outputs=3, to=[np.int32])
        net.tensors[outputs[1]].type = 0
    net.check(*outputs)


@every("lengths", [[1, 16], [4, 8], [8, 2], [2, 1024]])
def test_complex_numbers(net, lengths):
    z = net.RFFT2D(given(net, np.float32, *sizes(net, 2), 11), lengths, to=[np.complex64])
    w, wide = given(net, np.complex64, 3, 2), given(net, np.complex128, 5)
    parts = net.REAL, net.IMAG, net.COMPLEX_ABS
    net.check(
        z,
        *(part(z, to=[np.float32]) for part in parts),
        *(part(wide, to=[np.float64]) for part in parts),
        net.MUL(w, net.RESHAPE(w, [3, 1, 2]), options="Mul"),
        net.CAST(w, to=[np.float32]),
        net.CAST(net.input((4,)), to=[np.complex64]),
    )


@every(("padding", "stride", "dilation"), [(SAME, 1, 1), (SAME, 2, 1), (VALID, 2, 1), (VALID, 1, 2)])
def test_transposed_convolution_in_3d(net, padding, stride, dilation):
    shape, taps = np.array(sizes(net, 3)), np.array([2, 3, 2])
    steps, gaps = np.array([stride, 1, stride]), np.array([dilation, dilation, 1])
    grown = shape * steps if padding == SAME else (shape - 1) * steps + (taps - 1) * gaps + 1
    options = {
        "strideD": stride,
        "strideH": 1,
        "strideW": stride,
        "dilationDFactor": dilation,
        "dilationHFactor": dilation,
    }
    operands = [2, *grown.tolist(), 4], net.normal(*taps, 4, 3), net.input((2, *shape, 3)), net.normal(4)
    net.check(net.CONV_3D_TRANSPOSE(*operands, like=2, options="Conv3D", padding=padding, **options))


def test_random_numbers_have_their_distributions(net):
    options = {"options": "Random", "seed": 5, "seed2": 7}
    file = net.file(
        net.RANDOM_UNIFORM([100, 100], to=[np.float32], **options),
        net.RANDOM_STANDARD_NORMAL([10000], to=[np.float32], **options),
        net.MULTINOMIAL(net.input(np.log(np.float32([[0.1, 0.9]]))), 10000, to=[np.int64], **options),
    )
    check_other_forms(file, net.feed, 2)
    session = weebill.Session(file)
    uniform, normal, classes = session.run(None, net.feed)
    assert (uniform.shape, classes.shape, classes.dtype) == ((100, 100), (1, 10000), np.int64)
    found = uniform.mean(), uniform.var(), normal.mean(), normal.var(), classes.mean()
    np.testing.assert_allclose(found, [0.5, 1 / 12, 0, 1, 0.9], atol=0.04)
    assert not np.array_equal(session.run(None, net.feed)[0], uniform)


@every("window", [(2, 2), (2, 3)])
def test_pooling_with_indices_takes_the_first_of_equals(net, window):
    """LiteRT lacks MediaPipe's operators."""
    down, across = window
    image = numbers(net, np.int8, 2, 3 * down, 2 * across, 5, low=0, high=3).astype(np.float32)
    options = struct.pack("10i", 1, across, down, across, down, *[0] * 5)
    maxima, indices = net.MaxPoolingWithArgmax2D(net.input(image), outputs=2, custom=options)
    file = net.file(maxima, indices, net.MaxUnpooling2D(maxima, indices, custom=options))
    taps = image.reshape(2, 3, down, 2, across, 5).transpose(0, 1, 3, 5, 2, 4).reshape(2, 3, 2, 5, -1)
    kept = np.where(np.arange(down * across) == taps.argmax(-1)[..., None], taps, 0)
    restored = kept.reshape(2, 3, 2, 5, down, across).transpose(0, 1, 4, 2, 5, 3).reshape(image.shape)
    check_other_forms(file, net.feed)
    for ours, expected in zip(
        weebill.Session(file).run(None, net.feed), [taps.max(-1), taps.argmax(-1) + 0.1, restored], strict=True
    ):
        np.testing.assert_allclose(ours, expected, atol=1e-6)


def test_narrow_indices_and_negative_shifts(net):
    x, places = net.input((3, 4)), net.input(np.int16([[2, 0], [1, 1]]))
    parts = net.input((net.normal(3) + 1j * net.normal(3)).astype(np.complex64))
    net.check(
        net.GATHER(x, places, options="Gather"),
        net.GATHER_ND(x, places),
        net.PAD(x, np.int8([[1, 0], [0, 2]])),
        net.RIGHT_SHIFT(net.input(np.int32([-9, 9])), net.input(np.int32([-1, -1]))),
        net.SELECT_V2(net.input(np.array([True, False, True])), parts, np.complex64([1j]), like=1),
    )


@every(("kind", "bits"), [("INT4", 4), ("UINT4", 4), ("INT2", 2)])
def test_packed_integers(net, kind, bits):
    def packed(tensor, shape):
        net.tensors[tensor].type, net.tensors[tensor].shape = getattr(schema.TensorType, kind), shape
        return tensor

    weights = packed(net.constant(net.bytes(np.uint8, 3 * bits), 0.25), [3, 8])
    outputs = [net.NEG(net.input((1,))), net.DEQUANTIZE(weights, to=[np.float32]), net.CAST(weights, to=[np.float32])]
    if bits == 4:
        steps = packed(net.QUANTIZE(net.input((4, 6)), to=(np.int8, (), 0.1, 3)), [4, 6])
        outputs.append(net.DEQUANTIZE(steps, to=[np.float32]))
    net.check(*outputs)
