"""What the passes make of exported models, and that the results stay."""

import numpy as np
import pytest

import weebill
from onnx_net import Net


@pytest.fixture
def net():
    return Net()


@pytest.fixture
def ops(net, ops_of):
    """Checks the results, and gives the ops that run, in order."""

    def list_ops(*outputs, steps=0):
        net.check(*outputs, steps=steps)
        return ops_of(net, *outputs)

    return list_ops


def batch_norm(net, x, channels):
    return net.BatchNormalization(
        x, net.normal(channels), net.normal(channels), net.normal(channels), np.abs(net.normal(channels)) + 0.1
    )


def test_an_nchw_model_is_transposed_only_at_its_edges(net, ops):
    x = net.Relu(net.Conv(net.input((2, 3, 9, 9), free=(0, 2, 3)), net.normal(8, 3, 3, 3), pads=[1] * 4))
    gate = net.Sigmoid(net.Conv(net.GlobalAveragePool(x), net.normal(8, 8, 1, 1) / 9))
    a, b = net.Split(
        net.Concat(net.Mul(x, gate), net.PRelu(x, net.normal(8, 1, 1)), axis=1), axis=1, num_outputs=2, outputs=2
    )
    y = net.Resize(net.MaxPool(net.Add(a, b), kernel_shape=[2, 2]), "", np.float32([1, 1, 2, 2]))
    listed = ops(net.Conv(net.Slice(y, [1], [7], [1]), net.normal(4, 6, 1, 1)))
    assert [place for place, op in enumerate(listed) if op == "transpose"] == [0, len(listed) - 1]


def shuffle(net, x, split, merged, perm=(0, 2, 1, 3, 4)):
    """A size is a number, or a tensor and one of its axes, as PyTorch exports them."""

    def sizes(listed):
        parts = (
            [size] if isinstance(size, int) else net.Unsqueeze(net.Gather(net.Shape(size[0]), size[1]), [0])
            for size in listed
        )
        return net.Concat(*parts, axis=0)

    return net.Reshape(net.Transpose(net.Reshape(x, sizes(split)), perm=perm), sizes(merged))


def test_a_channel_shuffle_runs_channels_last(net, ops):
    x = net.Conv(net.input((2, 3, 4, 5), free=(0,)), net.normal(12, 3, 1, 1))
    x = shuffle(net, x, [(x, 0), 2, -1, (x, 2), (x, 3)], [(x, 0), (x, 1), (x, 2), (x, 3)])
    x = shuffle(net, x, [(x, 0), 3, 4, 4, 5], [(x, 0), -1, 4, 5])
    x = shuffle(net, x, [0, 4, 3, 4, 5], [-1, 12, 4, 5])
    listed = ops(net.Conv(x, net.normal(4, 12, 1, 1)))
    assert listed == ["transpose", "convolution", "shuffle", "shuffle", "shuffle", "convolution", "transpose"]


def test_what_only_looks_like_a_channel_shuffle(net, ops):
    x, other = net.input((2, 12, 4, 6), free=(0, 2, 3)), net.input((4, 1, 2, 3), free=(0, 2, 3))
    same = [(x, 0), -1, (x, 2), (x, 3)]
    for y in (
        shuffle(net, x, [(x, 0), 2, 6, (x, 2), (x, 3)], [(x, 0), 12, (x, 3), (x, 2)]),
        shuffle(net, x, [(x, 0), 2, 3, -1, (x, 3)], same),
        shuffle(net, x, [(other, 0), 2, -1, (x, 2), (x, 3)], same),
        shuffle(net, x, [(x, 0), 2, -1, 2, 3], same),
        shuffle(net, x, [(x, 0), 2, 6, (x, 2), (x, 3)], same, perm=(0, 2, 1, 4, 3)),
    ):
        assert "shuffle" not in ops(y)


def test_sizes_from_a_row_of_a_table_are_not_taken_for_a_shuffle(net, ops):
    x = net.input((2, 12, 4, 6), free=(0,))
    sizes = net.Gather(net.Unsqueeze(net.Concat(net.Shape(x, end=1), [2, 3, 8, 6], axis=0), [0]), 0)
    assert "shuffle" not in ops(net.Reshape(net.Transpose(net.Reshape(x, sizes), perm=[0, 2, 1, 3, 4]), net.Shape(x)))


def test_a_concatenation_of_convolutions(net):
    x = net.input((2, 32, 19, 22), free=(0,))
    # A pointwise convolution, one by Winograd's algorithm, and a part that has to be copied.
    parts = net.Conv(x, net.normal(5, 32, 1, 1)), net.Conv(x, net.normal(48, 32, 3, 3), pads=[1] * 4), net.Neg(x)
    net.check(net.Conv(net.Concat(*parts, axis=1), net.normal(3, 85, 1, 1)))


def test_batch_norm_scales_the_bias_too(net, ops):
    y = batch_norm(net, net.Conv(net.input((1, 3, 6, 6)), net.normal(8, 3, 3, 3), 5 * net.normal(8)), 8)
    assert ops(net.Relu(y)) == ["transpose", "convolution", "transpose"]


def test_a_clamp_joins_a_one_dimensional_convolution(net, ops):
    assert "unary" not in ops(net.Relu(net.Conv(net.input((1, 3, 9)), net.normal(4, 3, 3))))


def test_a_zero_pad_before_max_pooling_is_not_folded(net, ops):
    y = net.MaxPool(
        net.Pad(net.input(-np.ones((1, 2, 4, 4), np.float32)), [0, 0, 1, 1, 0, 0, 1, 1]), kernel_shape=[2, 2]
    )
    assert "pad" in ops(y)
    np.testing.assert_array_equal(net.run(y)[0][0, 0], np.pad(-np.ones((3, 3)), 1))


def test_an_uneven_pad_is_folded_with_each_side_kept(net, ops):
    y = net.Conv(net.Pad(net.input((1, 3, 6, 7)), [0, 0, 1, 2, 0, 0, 3, 0]), net.normal(4, 3, 3, 3), strides=[2, 1])
    assert ops(y) == ["transpose", "convolution", "transpose"]


def test_a_second_reader_sees_the_unclamped_value(net):
    x = net.Conv(net.input((1, 3, 6, 7)), net.normal(4, 3, 3, 3))
    net.check(net.Add(net.Relu(x), x))
    net.check(net.Relu(x), x)


def test_pooling_in_ceil_mode(net):
    def pool(op_type, values, **attributes):
        return net.run(getattr(net, op_type)(net.input(np.float32([[values]])), **attributes))[0][0, 0].tolist()

    for op_type in ("MaxPool", "AveragePool"):
        assert len(pool(op_type, range(23), kernel_shape=[2], strides=[2], ceil_mode=1)) == 12
        assert len(pool(op_type, range(5), kernel_shape=[3], strides=[3], pads=[1, 1], ceil_mode=1)) == 2
    # The last window holds one element, one of padding, and one that hangs over.
    counted = {"count_include_pad": 1, "ceil_mode": 1}
    assert pool("AveragePool", [6] * 4, kernel_shape=[3], strides=[2], pads=[1, 1], **counted) == pytest.approx(
        [4, 6, 3]
    )
    assert pool("AveragePool", np.ones((2, 2)), kernel_shape=[2, 2], pads=[0, 0, 1, 1], count_include_pad=1) == [
        [1, 0.5],
        [0.5, 0.25],
    ]


def test_activations_are_recognized(net, ops):
    x = net.input((3, 40))
    gate = net.Add(net.Erf(net.Div(x, np.sqrt(2))), 1.0)
    assert ops(net.Mul(net.Mul(x, gate), 0.5)) == ops(net.Mul(net.Mul(x, 0.5), gate)) == ["unary"]
    assert ops(net.Mul(x, net.Sigmoid(x))) == ops(net.Mul(net.HardSigmoid(x, alpha=1 / 6), x)) == ["unary"]
    assert len(ops(net.Mul(net.Mul(x, gate), 0.6))) > 1


def test_a_transpose_stops_before_the_residuals_of_a_transformer(net, ops):
    x = net.Add(net.Transpose(net.input((2, 8, 5), free=(0,)), perm=[0, 2, 1]), net.normal(1, 5, 8))
    for _ in range(3):
        x = net.Add(x, net.MatMul(net.LayerNormalization(x, net.normal(8)), net.normal(8, 8)))
    assert ops(x).count("transpose") == 1


def test_gelu_by_tanh_is_recognized(net, ops):
    x = net.input((3, 40))

    def gelu(power, factor=0.044715):
        curve = net.Tanh(net.Mul(net.Add(x, net.Mul(power, factor)), np.sqrt(2 / np.pi)))
        return net.Mul(net.Mul(x, 0.5), net.Add(curve, 1.0))

    assert ops(gelu(net.Pow(x, 3.0))) == ops(gelu(net.Mul(x, net.Mul(x, x)))) == ["unary"]
    assert len(ops(gelu(net.Pow(x, 2.0)))) > 1
    assert len(ops(gelu(net.Pow(x, 3.0), 0.05))) > 1
    # JAX multiplies by the factor first.
    assert ops(gelu(net.Mul(x, net.Mul(x, net.Mul(0.0223575, x))), 2.0)) == ["unary"]
    assert len(ops(gelu(net.Mul(x, net.Mul(x, net.Mul(2.0, x)))))) > 1


@pytest.mark.parametrize(("channels", "size"), [(1, 2), (3, 2), (4, 3)])
def test_a_narrow_upsampling_is_widened(net, ops, channels, size):
    x = net.input((2, 5, 4, 6), free=(0, 2))

    def upsample(*bias, channels=channels, stride=size, **attributes):
        return net.ConvTranspose(x, net.normal(5, channels, size, size), *bias, strides=[stride] * 2, **attributes)

    for y in (upsample(), net.Relu(batch_norm(net, upsample(net.normal(channels)), channels))):
        assert [op for op in ops(y) if op not in ("transpose", "reshape")] == ["convolution", "depth_to_space"]
    for y in (upsample(channels=5), upsample(stride=1), upsample(pads=[0, 1, 0, 0]), upsample(output_padding=[1, 0])):
        assert "deconvolution" in ops(y)


def test_layer_norm_is_recognized(net, ops):
    x = net.input((2, 5, 40), free=(0, 1))
    centred = net.Sub(x, net.ReduceMean(x, [-1]))
    normal = net.Div(centred, net.Sqrt(net.Add(net.ReduceMean(net.Pow(centred, 2.0), [-1]), 1e-3)))
    assert ops(net.Add(net.Mul(normal, net.normal(40)), net.normal(40))) == ["normalize"]


@pytest.mark.parametrize("row", [40, 1])
def test_a_norm_of_rows_of_any_length_takes_its_scale_and_shift(net, ops, row):
    x = net.input((2, 5, row), free=(0, 1, 2))
    centred = net.Sub(x, net.ReduceMean(x, [-1]))
    normal = net.Div(centred, net.Sqrt(net.Add(net.ReduceMean(net.Mul(centred, centred), [-1]), 1e-3)))
    assert ops(net.Add(net.Mul(normal, net.normal(40)), net.normal(40))) == ["normalize"]


@pytest.mark.parametrize("mask", [None, (2, 1, 1, 7), (7, 7)])
def test_attention_is_recognized(net, ops, mask):
    query, key, value = (net.input(shape, free=(0,)) for shape in [(2, 3, 7, 8), (2, 3, 8, 7), (2, 3, 7, 8)])
    logits = net.Div(net.MatMul(query, key), 2.8)
    weights = net.Softmax(net.Add(logits, net.input(mask)) if mask else logits)
    assert ops(net.MatMul(weights, value)) == ["attention"]


@pytest.mark.parametrize("dtype", [np.int8, np.uint8])
def test_quantize_pairs_become_integer_ops(net, ops, dtype):
    def pair(x, scale):
        return net.DequantizeLinear(net.QuantizeLinear(x, scale, dtype(20)), scale, dtype(20))

    scales = net.random.uniform(0.002, 0.004, 8)
    filter = net.DequantizeLinear(net.random.integers(-127, 127, (8, 8, 3, 3)).astype(np.int8), scales, axis=0)
    bias = net.DequantizeLinear(np.arange(8, dtype=np.int32) * 99, scales / 32, axis=0)
    x = pair(net.input((1, 8, 9, 9)), 1 / 32)
    y = pair(net.Add(pair(net.Relu(net.Conv(x, filter, bias, pads=[1] * 4)), 1 / 16), x), 1 / 8)
    listed = ops(net.Cast(net.Mul(pair(net.MaxPool(y, kernel_shape=[2, 2]), 1 / 8), 8.0), to=6), steps=1)
    first = listed.index("convolution")
    assert listed[first : first + 3] == ["convolution", "binary", "max_pooling"]


@pytest.mark.parametrize("seed", range(60))
def test_random_image_networks(seed):
    net = Net(seed=seed)
    values = [net.input((2, 4, 6, 6), free=[(), (0,), (0, 2, 3)][seed % 3])]
    layers = [
        lambda x, y: net.Conv(x, net.normal(4, 4, 3, 3) / 6, net.normal(4), pads=[1] * 4),
        lambda x, y: net.Conv(net.Pad(x, [0, 0, 2, 0, 0, 0, 0, 2]), net.normal(4, 1, 3, 3) / 3, group=4),
        lambda x, y: net.Conv(net.Concat(x, y, axis=1), net.normal(4, 8, 1, 1) / 3),
        lambda x, y: batch_norm(net, x, 4),
        lambda x, y: net.Relu(x),
        lambda x, y: net.Clip(x, -1.0, 2.0),
        lambda x, y: net.Add(x, y),
        lambda x, y: net.Mul(x, net.normal(*[(), (6,), (4, 1, 1), (6, 1), (1, 4, 6, 6)][net.random.integers(5)])),
        lambda x, y: net.Mul(x, net.Sigmoid(y)),
        lambda x, y: net.Sub(x, net.ReduceMean(y, net.random.choice(4, 2, replace=False))),
        lambda x, y: net.Transpose(x, perm=[0, 1, 3, 2]),
        lambda x, y: net.Softmax(x, axis=int(net.random.integers(4))),
        lambda x, y: net.AveragePool(x, kernel_shape=[3, 3], pads=[1] * 4, count_include_pad=seed % 2),
        lambda x, y: net.Reshape(net.Transpose(net.Reshape(x, [0, 2, 2, -1]), perm=[0, 2, 1, 3]), net.Shape(y)),
        lambda x, y: net.InstanceNormalization(x, net.normal(4), net.normal(4), epsilon=0.1),
        lambda x, y: net.MatMul(x, net.normal(6, 6) / 2),
        lambda x, y: net.Where(net.Less(net.normal(4, 1, 6), 0.0), x, y),
        lambda x, y: net.Resize(net.Slice(x, [0, 1], [6, 6], [2, 3], [2, 2]), "", "", net.Shape(y), mode="linear"),
        lambda x, y: net.DepthToSpace(net.SpaceToDepth(x, blocksize=2), blocksize=2, mode=["DCR", "CRD"][seed % 2]),
    ]
    for _ in range(14):
        values.append(layers[net.random.integers(len(layers))](values[-1], net.random.choice(values)))
    net.check(values[-1], values[seed % 13 + 1])


def test_winograd_agrees_and_can_be_turned_off(net, command, tmp_path):
    y = net.Relu(
        net.Conv(net.input((2, 32, 19, 22), free=(0,)), net.normal(48, 32, 3, 3), net.normal(48), pads=[1] * 4)
    )
    net.check(y)
    (tmp_path / "m.onnx").write_bytes(net.file(y))
    assert "winograd" in command("bench", "m.onnx", "--runs=1", "--profile").stdout
    assert "winograd" not in command("bench", "m.onnx", "--runs=1", "--profile", "--no-winograd").stdout

    net.feed["x0"][0, 0, 9, 9] = np.nan
    (direct,) = weebill.Session(net.file(y), winograd=False).run(None, net.feed)
    assert np.isnan(direct).sum() == 48 * 9


@pytest.mark.parametrize("other_reader", ["Shape", "Relu"])
def test_a_move_between_two_quantizations_whose_first_has_other_readers(other_reader):
    net = Net()

    def rounded(x):
        return net.DequantizeLinear(net.QuantizeLinear(x, 0.05, np.uint8(128)), 0.05, np.uint8(128))

    x = rounded(net.input((2, 4, 6), free=(0,)))
    net.check(rounded(net.Reshape(x, [0, 2, -1])), getattr(net, other_reader)(x))


@pytest.mark.parametrize("form", ["cap", "bias", "negative cap"])
def test_attention_with_a_soft_cap_or_a_bias(form, ops_of):
    net = Net()
    query, key, value = net.input((2, 3, 5, 8)), net.input((2, 3, 8, 6)), net.input((2, 3, 6, 8))
    logits = net.Mul(net.MatMul(query, key), 0.5)
    if form == "bias":
        logits = net.Add(logits, net.input((1, 3, 5, 6)))
    else:
        logits = net.Mul(net.Tanh(net.Div(logits, 2.0)), 2.0 if form == "cap" else -2.0)
    y = net.MatMul(net.Softmax(net.Add(logits, net.input((2, 1, 1, 6)))), value)
    net.check(y)
    assert ("attention" in ops_of(net, y)) == (form != "negative cap")
