"""Which scales and zero points count in a TFLite model, and how."""

import numpy as np
import pytest

import weebill
from tflite_net import Net

every = pytest.mark.parametrize
UNIT_STRIDES = {"strideH": 1, "strideW": 1}


@pytest.fixture
def net():
    return Net()


def run(net, *outputs):
    return weebill.Session(net.file(*outputs), 1).run(None, net.feed)


@every("dtype", [np.int8, np.int16])
def test_quantize_from_int32(net, dtype):
    net.check(net.QUANTIZE(net.input(net.bytes(np.int16, 99).astype(np.int32), 0.002, 7), to=(dtype, (), 0.3, 0)))


def test_quantize_to_int32_counts_every_step(net):
    net.check(net.QUANTIZE(net.input(net.bytes(np.int16, 99), 0.37), to=(np.int32, (), 1e-5, 0)))


def test_other_operators_take_int32_as_it_is(net):
    x = net.input(net.bytes(np.int32, 3, 4) // 8, 0.02, 3)
    to = (np.int32, (), 0.7, 1)
    net.check(
        net.ADD(x, net.constant(np.int32([1, 2, 3, 4]), 0.5), to=to, options="Add"),
        net.SUM(x, [1], to=to, options="Reducer"),
        net.MEAN(x, [1], to=to, options="Reducer"),
        net.GATHER(x, net.input(np.int32([2, 0]), 0.1), to=to, options="Gather"),
        steps=0,
    )


@every("to", [(np.int32,), (np.int32, (), 0.25, 0)])
@every("transposes", [False, True])
def test_products_to_int32_are_exact(net, to, transposes):
    a = net.input(np.abs(net.bytes(np.int8, 2, 3, 5000)), 0.02, 4)
    b = np.abs(net.bytes(np.int8, *((7, 5000) if transposes else (5000, 7))))
    operands = net.input(b, 0.03, -9), net.constant(b, 0.03), net.constant(np.stack([b, -b]), 0.03)
    net.check(*(net.BATCH_MATMUL(a, each, to=to, options="BatchMatMul", adjY=transposes) for each in operands), steps=0)


@every(("dtype", "zero_point"), [(np.uint8, 0), (np.uint8, 128), (np.int8, 5)])
def test_hybrid_weights_are_signed_and_symmetric(net, dtype, zero_point):
    # LiteRT quantizes these activations without loss.
    x, signed = net.bytes(np.int8, 1, 1, 1, 16).astype(np.float32), net.bytes(np.int8, 5, 16)
    x[..., 0] = 127
    x, bias = net.input(x), net.normal(5)
    filter = net.constant(signed.view(dtype).reshape(5, 1, 1, 16), 0.01, zero_point)
    outputs = [net.CONV_2D(x, filter, bias, options="Conv2D", **UNIT_STRIDES)]
    # LiteRT refuses a zero point here.
    if zero_point == 0:
        outputs.append(net.FULLY_CONNECTED(x, net.constant(signed.view(dtype), 0.01), bias, options="FullyConnected"))
    net.check(*outputs)


def test_a_hybrid_lstm_reads_uint8_as_signed():
    def result(dtype):
        net = Net()
        weights = [net.constant(net.bytes(np.int8, 4, 4).view(dtype), 0.01) for _ in range(8)]
        states = [net.tensor(np.float32, (1, 4), isVariable=True) for _ in range(2)]
        operands = [net.input((1, 3, 4)), *weights, None, None, None, *net.normal(4, 4), None, None, *states]
        options = {"options": "UnidirectionalSequenceLSTM", "fusedActivationFunction": 4}
        return run(net, net.UNIDIRECTIONAL_SEQUENCE_LSTM(*operands, **options))[0]

    np.testing.assert_array_equal(result(np.uint8), result(np.int8))


@every("axis", range(3))
@every("dtype", [np.int8, np.uint8])
def test_a_zero_point_for_each_channel(net, dtype, axis):
    shape = (2, 3, 4)
    channels = net.random.uniform(0.01, 0.05, shape[axis]), net.bytes(dtype, shape[axis]), axis
    stored = net.bytes(dtype, *shape)
    quantized = net.QUANTIZE(net.input(shape), to=(dtype, shape, *channels))
    sources = net.constant(stored, *channels), net.input(stored, *channels), quantized
    net.check(quantized, *(net.DEQUANTIZE(each, to=[np.float32]) for each in sources))


@every(("dtype", "bias_type", "scales"), [(np.int8, np.int32, 1), (np.int8, np.int32, 4), (np.int16, np.int64, 4)])
def test_a_bias_without_a_scale(net, dtype, bias_type, scales):
    narrowing = 256 ** (np.dtype(dtype).itemsize - 1)
    x, to = net.input(net.bytes(dtype, 1, 3, 3, 4), 0.02 / narrowing), (dtype, (), 0.05 / narrowing, 0)
    bias = net.constant(net.bytes(np.int16, 4).astype(bias_type) * narrowing)

    def filter(*shape, axis=0):
        return net.constant(net.bytes(np.int8, *shape), net.random.uniform(0.002, 0.004, scales), 0, axis)

    options = {"to": to, **UNIT_STRIDES}
    net.check(
        net.CONV_2D(x, filter(4, 2, 2, 4), bias, options="Conv2D", **options),
        net.DEPTHWISE_CONV_2D(
            x, filter(1, 2, 2, 4, axis=3), bias, options="DepthwiseConv2D", depthMultiplier=1, **options
        ),
        net.TRANSPOSE_CONV([1, 3, 3, 4], filter(4, 2, 2, 4), x, bias, options="TransposeConv", **options),
        # Here LiteRT wants a single scale of the bias to be near the product of the others.
        net.FULLY_CONNECTED(x, filter(4, 4), bias, to=to, options="FullyConnected"),
        # LiteRT's multipliers for INT16 have 16 bits.
        steps=np.dtype(dtype).itemsize,
    )


def test_a_shared_bias_keeps_its_own_scale(net):
    x, bias = net.input(np.zeros((1, 1, 1, 1), np.int8), 0.5), net.constant(np.int32([80]), 0.25)
    filters = [net.constant(np.ones((1, 1, 1, 1), np.int8), scale) for scale in (0.5, 0.125)]
    outputs = [net.CONV_2D(x, each, bias, to=(np.int8, (), 1, 0), options="Conv2D", **UNIT_STRIDES) for each in filters]
    assert [each.item() for each in run(net, *outputs)] == [20, 20]


@every("to", [(np.int8, (), 0.07, -20), (np.int8,)])
def test_moves_keep_the_stored_numbers(net, to):
    x, other = net.input(net.bytes(np.int8, 2, 4, 4, 4), 0.02, 5), net.input(net.bytes(np.int8, 4), 0.3, 1)
    pool = {"options": "Pool2D", "filterHeight": 2, "filterWidth": 2, **UNIT_STRIDES}
    net.check(
        net.RESHAPE(x, [-1], to=to),
        net.TRANSPOSE(x, [3, 1, 2, 0], to=to),
        net.SLICE(x, [0, 1, 1, 0], [1, 2, 2, -1], to=to),
        net.PAD(x, [[0, 1]] * 4, to=to),
        net.GATHER(x, [1], to=to, options="Gather"),
        net.MAXIMUM(x, other, to=to),
        net.SELECT_V2(np.array([True, False] * 2), x, other, to=to),
        net.MAX_POOL_2D(x, to=to, **pool),
        net.RESIZE_NEAREST_NEIGHBOR(x, [5, 3], to=to, options="ResizeNearestNeighbor"),
        steps=0,
    )


def test_what_would_be_misread_is_refused():
    for phrase, write in {
        "has no scale": lambda net: net.RELU(net.input(np.int8([1]), 0.5), to=[np.int8]),
        "is FP32, and its output INT32": lambda net: net.RESHAPE(net.input((2,)), [2], to=[np.int32]),
        "3 scales along axis 1": lambda net: net.DEQUANTIZE(
            net.input(np.int8([[1]]), [1, 2, 3], 0, 1), to=[np.float32]
        ),
        "bad scale or zero point": lambda net: net.DEQUANTIZE(net.constant(np.int8([1, 2]), [1, 2], [0, 200])),
        "ask for INT64": lambda net: net.SHAPE(net.input((2,)), to=[np.int32], options="Shape", outType=4),
        "quant_spec": lambda net: net.FULLY_CONNECTED(
            net.input((1, 2)), net.normal(2, 2), options="FullyConnected", quantSpec=[1]
        ),
    }.items():
        net = Net()
        with pytest.raises(weebill.Error, match=phrase):
            run(net, write(net))
