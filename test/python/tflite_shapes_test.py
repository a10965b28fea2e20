"""TFLite's rules for slices and resizing, sizes that only a run tells, and shapes that disagree."""

import itertools

import numpy as np
import pytest

import weebill
from peers import LiteRt, error_in_fp32
from tflite_net import Net

SAME, VALID = 0, 1
every = pytest.mark.parametrize


@pytest.fixture
def net():
    return Net()


def fed(net, numbers):
    return net.input(np.int32(numbers))


def test_slices_are_pythons(net):
    x, cases = net.input((3,)), list(itertools.product([-5, -3, 0, 2, 4], [-5, -4, -1, 1, 4], [-2, -1, 1]))
    outputs = [net.STRIDED_SLICE(x, [start], [end], [step], options="StridedSlice") for start, end, step in cases]
    outputs.append(net.STRIDED_SLICE(x, fed(net, [-5]), [0], fed(net, [-1]), options="StridedSlice", endMask=1))
    results = weebill.Session(net.file(*outputs), 1).run(None, net.feed)
    for case, result in zip([*cases, (-5, None, -1)], results, strict=True):
        np.testing.assert_array_equal(result, net.feed["t0"][slice(*case)], strict=True)


def test_an_offset_counts_from_the_placed_start(net):
    x, cases = net.input((6,)), [(-2, 2, 1), (-9, 3, 2), (1, 4, 1), (9, -3, -1), (-2, -2, -1)]
    net.check(
        *(
            net.STRIDED_SLICE(x, fed(net, [start]), [offset], [step], options="StridedSlice", offset=True)
            for start, offset, step in cases
        )
    )


@every(("aligns", "is_centred"), list(itertools.product([False, True], repeat=2)))
def test_nearest_resizing_rounds_in_fp32(net, aligns, is_centred):
    options = {"options": "ResizeNearestNeighbor", "alignCorners": aligns, "halfPixelCenters": is_centred}
    images = [net.input((1, height, width, 1)) for height, width in [(26, 14), (2, 27), (58, 6)]]
    sizes = [[22, 46], [1, 14], [82, 23], [41, 47], [58, 74]]
    net.check(*(net.RESIZE_NEAREST_NEIGHBOR(x, size, **options) for x in images for size in sizes))


def test_axes_listed_twice_or_in_the_run(net):
    x = net.input((2, 1, 4, 3))
    net.check(
        net.SQUEEZE(x, options="Squeeze", squeezeDims=[1, -3]),
        *(getattr(net, name)(x, fed(net, [2, 0, -2]), options="Reducer") for name in ["MEAN", "SUM", "REDUCE_MAX"]),
        net.SUM(net.input(np.array(2, np.float32)), [0], options="Reducer"),
        net.REVERSE_V2(x, fed(net, [2, 3])),
        net.SPACE_TO_BATCH_ND(x, fed(net, [1, 2]), [[0, 0], [1, 1]]),
    )


@every("dtype", [np.float32, np.int8])
@every(("padding", "taps", "stride"), [(SAME, 3, 2), (SAME, 2, 3), (SAME, 5, 3), (VALID, 3, 2), (VALID, 1, 3)])
def test_transposed_convolution_to_sizes_of_the_run(net, dtype, padding, taps, stride):
    def operand(make, *shape, **fields):
        return (
            make(net.normal(*shape), **fields)
            if dtype == np.float32
            else make(net.bytes(dtype, *shape), 0.02, **fields)
        )

    free = operand(net.input, 2, 3, 4, 2, shapeSignature=[-1, -1, -1, 2])
    fixed, filter = operand(net.input, 2, 3, 4, 2), operand(net.constant, 3, taps, taps, 2)
    bias = net.normal(3) if dtype == np.float32 else np.int32([900, -700, 50])
    least = [(size - 1) * stride + (1 if padding == SAME else taps) for size in (3, 4)]
    batch = net.STRIDED_SLICE(
        net.SHAPE(free, to=[np.int32], options="Shape", outType=2),
        [0],
        [1],
        [1],
        options="StridedSlice",
        shrinkAxisMask=1,
    )
    options = {"options": "TransposeConv", "padding": padding, "strideH": stride, "strideW": stride}
    outputs = []
    for extra in range(stride):
        sizes = [2, least[0] + extra, least[1] + stride - 1 - extra, 3]
        packed = net.PACK(batch, *sizes[1:], options="Pack", valuesCount=4)
        for x, listed in itertools.product([free, fixed], [sizes, fed(net, sizes), packed]):
            outputs.append(net.TRANSPOSE_CONV(listed, filter, x, bias, to=(dtype, (), 0.2, 0), **options))
    net.check(*outputs)


def test_groups_of_channels_that_only_a_run_tells(net):
    x, window = net.RESHAPE(net.input((36,)), fed(net, [1, 3, 3, 4])), {"strideH": 1, "strideW": 1}
    net.tensors[x].shape = [1, 3, 3, 4]
    net.check(
        net.CONV_2D(x, net.normal(6, 2, 2, 2), net.normal(6), options="Conv2D", **window),
        net.DEPTHWISE_CONV_2D(
            net.NEG(x), net.normal(1, 2, 2, 8), net.normal(8), options="DepthwiseConv2D", depthMultiplier=2, **window
        ),
    )


def test_a_product_of_depth_0(net):
    x, bias = net.input((2, 3, 0)), net.normal(4)
    outputs = [
        net.FULLY_CONNECTED(x, net.normal(4, 0), bias, options="FullyConnected", keepNumDims=keeps)
        for keeps in (False, True)
    ]
    outputs.append(net.BATCH_MATMUL(x, net.input((0, 4)), options="BatchMatMul"))
    results = weebill.Session(net.file(*outputs), 1).run(None, net.feed)
    assert [each.tolist() for each in results] == [[bias.tolist()] * 6, [[bias.tolist()] * 3] * 2, [[[0] * 4] * 3] * 2]


def lstm(net, x, state_shapes, peephole=None):
    states = [net.tensor(np.float32, shape, isVariable=True) for shape in state_shapes]
    operands = [x, *net.normal(8, 3, 3), *[peephole] * 3, *net.normal(4, 3), None, None, *states]
    return net.UNIDIRECTIONAL_SEQUENCE_LSTM(*operands, options="UnidirectionalSequenceLSTM", fusedActivationFunction=4)


def deconvolved(net, sizes, x):
    return net.TRANSPOSE_CONV(sizes, net.normal(2, 1, 1, 2), x, like=2, options="TransposeConv", strideH=1, strideW=1)


DISAGREEMENTS = {
    "a state of a larger batch": lambda net, x: lstm(net, x(1, 2, 3), [(3, 3), (3, 3)]),
    "a memory of a smaller batch": lambda net, x: lstm(net, x(3, 2, 3), [(3, 3), (1, 3)]),
    "one peephole for all units": lambda net, x: lstm(net, x(1, 2, 3), [(1, 3), (1, 3)], net.normal(1)),
    "sizes that leave a rest": lambda net, x: net.SPLIT_V(x(5), [1, 2], 0, outputs=2, options="SplitV", numSplits=2)[0],
    "sizes past the end": lambda net, x: net.SPLIT_V(x(5), [6, -1], 0, outputs=2, options="SplitV", numSplits=2)[0],
    "another count of parts": lambda net, x: net.SPLIT(0, x(6), like=1, outputs=2, options="Split", numSplits=3)[0],
    "a slice past the end": lambda net, x: net.SLICE(x(4), [2], [3]),
    "a broadcast that shrinks": lambda net, x: net.BROADCAST_TO(x(3), [2, 1]),
    "choices of two shapes": lambda net, x: net.SELECT(np.ones((2, 3), bool), x(2, 3), x(1, 3), like=1),
    "a short condition": lambda net, x: net.SELECT(np.ones(1, bool), x(2, 3), x(2, 3), like=1),
    "more slopes than elements": lambda net, x: net.PRELU(x(2, 1), net.normal(3)),
    "a vector to fill with": lambda net, x: net.FILL([2, 3], x(3), like=1),
    "paddings for too few axes": lambda net, x: net.MIRROR_PAD(x(3, 3), [[1, 1]], options="MirrorPad"),
    "an output of other channels": lambda net, x: deconvolved(net, [1, 2, 2, 1], x(1, 2, 2, 2)),
    "an output of another batch": lambda net, x: deconvolved(net, fed(net, [1, 2, 2, 2]), x(2, 2, 2, 2)),
}


@every("is_free", [False, True])
@every("case", DISAGREEMENTS)
def test_shapes_that_disagree_are_refused(net, case, is_free):
    output = DISAGREEMENTS[case](
        net, lambda *shape: net.input(shape, shapeSignature=[-1] * len(shape) if is_free else None)
    )
    with pytest.raises(weebill.Error, match=r'node "t\d+"'):
        weebill.Session(net.file(output), 1).run(None, net.feed)


def assert_agrees(session, file, feed):
    for ours, theirs in zip(session.run(None, feed), LiteRt(file, uses_reference=True).run(feed), strict=True):
        assert error_in_fp32(ours, theirs) <= 1


@every("options", [{}, {"check": True}, {"optimize": False}])
def test_an_input_takes_other_sizes_than_it_declares(net, options, tmp_path):
    x, window = net.input((1, 8, 8, 4)), {"strideH": 2, "strideW": 2}
    # Tensors of more than a page, which the model must keep although it has packed them.
    y = net.CONV_2D(x, net.normal(256, 3, 3, 4), net.normal(256), options="Conv2D", **window)
    pooled = net.AVERAGE_POOL_2D(y, options="Pool2D", padding=VALID, filterHeight=4, filterWidth=4, **window)
    flat = net.FULLY_CONNECTED(pooled, net.normal(16, 256), None, options="FullyConnected")
    file = net.file(flat, net.RESHAPE(y, net.SHAPE(y, to=[np.int32], options="Shape", outType=2)))
    (tmp_path / "m.tflite").write_bytes(file)
    session = weebill.Session(tmp_path / "m.tflite", 2, **options)
    (tmp_path / "m.tflite").write_bytes(b"")
    for shape in [(3, 8, 8, 4), (1, 8, 8, 4), (2, 8, 8, 4), (3, 8, 8, 4), (1, 11, 14, 4), (2, 7, 9, 4), (1, 8, 8, 4)]:
        assert_agrees(session, file, {"t0": net.normal(*shape)})
        for wrong in [(1, 8, 8, 3), (8, 8, 4)]:
            with pytest.raises(weebill.Error, match=r'"t0" must have the shape \[1, 8, 8, 4\]'):
                session.run(None, {"t0": net.normal(*wrong)})
    assert_agrees(session, file, {"t0": net.normal(1, 8, 8, 8)})
    assert session.get_inputs()[0].shape == [1, 8, 8, 4]


def test_state_carries_over_to_another_size(net):
    file = net.file(lstm(net, net.input((1, 2, 3)), [(1, 3), (1, 3)]))
    session, steps = weebill.Session(file, 1), net.normal(1, 12, 3)
    expected = LiteRt(file).run({"t0": steps})[0]
    for _ in range(2):
        pieces = [session.run(None, {"t0": piece})[0] for piece in np.split(steps, [2, 5, 9, 11], axis=1)]
        assert error_in_fp32(np.concatenate(pieces, axis=1), expected) <= 1
        session.reset()


def test_a_sample_for_quantizing_has_the_declared_sizes(net, tmp_path):
    file = net.file(net.FULLY_CONNECTED(net.input((1, 8)), net.normal(4, 8), None, options="FullyConnected"))
    with pytest.raises(weebill.Error, match=r"sample 1: .* must have the shape \[1, 8\], not \[3, 8\]"):
        weebill.quantize(file, tmp_path / "q.weebill", [net.normal(1, 8), net.normal(3, 8)])
