"""The default domain's operators for transformers, and its narrow weights."""

import numpy as np
import pytest
from onnx import TensorProto, helper
from onnx.reference import ReferenceEvaluator

import weebill
from forms import check_other_forms, converted
from onnx_net import Net
from peers import error_in_fp32

every = pytest.mark.parametrize


@every("key_heads", [1, 2, 4])
@every("free", [(), (0, 1, 2)])
def test_attention_with_a_cache(key_heads, free, ops_of):
    net = Net(23)
    query, key, value = (net.input((2, heads, 3, 8), free) for heads in (4, key_heads, key_heads))
    past = [net.input((2, key_heads, 5, 8), free) for _ in range(2)]
    outputs = net.Attention(query, key, value, net.input((2, 4, 3, 8), free), *past, softcap=3.0, outputs=3)
    net.check(*outputs)
    assert "attention" in ops_of(net, *outputs)


@every("interleaved", [0, 1])
@every("turned", [0, 4])
def test_rotary_embedding(interleaved, turned, ops_of):
    net = Net(23)
    caches = [net.normal(9, (turned or 8) // 2) for _ in range(2)]
    positions = net.input(np.array([[0, 1, 2], [8, 4, 4]]), free=(0, 1))
    attributes = {"interleaved": interleaved, "rotary_embedding_dim": turned}
    outputs = [
        net.RotaryEmbedding(net.input((2, 5, 3, 8), free=(0, 2)), *caches, positions, **attributes),
        net.RotaryEmbedding(net.input((2, 3, 16), free=(0, 1)), *caches, positions, num_heads=2, **attributes),
    ]
    net.check(*outputs)
    assert ops_of(net, *outputs).count("rope") == 2


@every("tokens, keys", [(1, 200), (3, 70), (70, 70), (130, 9)])
@every(
    "attributes",
    [{"is_causal": 1}, {"left_window_size": 5, "right_window_size": 2}, {"is_causal": 1, "left_window_size": 66}],
)
@every("has_lengths", [False, True])
def test_attention_with_windows_and_lengths(tokens, keys, attributes, has_lengths):
    net = Net(25)
    operands = [net.input((2, heads, count, 8)) for heads, count in [(4, tokens), (2, keys), (2, keys)]]
    operands += [
        net.input(net.normal(tokens, keys) > -1),
        "",
        "",
        net.input(np.array([keys, keys // 2])) if has_lengths else "",
    ]
    y, _, _, weights = net.Attention(*operands, qk_matmul_output_mode=3, outputs=4, **attributes)
    expected = ReferenceEvaluator(net.model(y, weights)).run(None, net.feed)
    assert max(map(error_in_fp32, net.run(y, weights), expected)) <= 1
    check_other_forms(net.file(y), net.feed)


@every("mode", ["linear", "circular"])
def test_tensor_scatter(mode):
    net = Net(24)
    operands = net.input((2, 3, 6, 4), free=(0,)), net.input((2, 3, 2, 4), free=(0, 2)), net.input(np.array([4, 1]))
    y = net.TensorScatter(*operands, mode=mode)
    net.check(y)
    net.feed["x2"] = np.array([5, 0])
    if mode == "circular":
        net.check(y)
    else:
        with pytest.raises(weebill.Error, match="can't go to position 5"):
            net.run(y)


@every("kind", ["INT4", "UINT4", "INT8"])
@every("has_zero_points", [False, True])
@every("depth, columns, block_size", [(5, 3, 2), (96, 200, 32), (100, 200, 64)])
def test_blocked_weights(kind, has_zero_points, depth, columns, block_size, ops_of):
    net, blocks = Net(), -(-depth // block_size)

    def codes(*shape):
        return net.random.integers(-128, 128, shape, np.int8) if kind == "INT8" else net.nibbles(kind, *shape)

    def weights(axis):
        order = slice(None, None, 1 - 2 * axis)
        scales = (blocks, columns)[order]
        operands = codes(*(depth, columns)[order]), net.normal(*scales), codes(*scales) if has_zero_points else ""
        return net.DequantizeLinear(*operands, axis=axis, block_size=block_size)

    outputs = net.MatMul(net.input((3, depth)), weights(0)), net.Gather(weights(1), net.input(np.array([2, 0])))
    net.check(*outputs)
    assert depth < 90 or "dequantize" in ops_of(net, *outputs)


@every("kind", ["INT4", "UINT4"])
def test_quantizing_to_four_bits(kind):
    net = Net()
    scales, blocks = (np.abs(net.normal(4, 3)) / 4 + 0.1, net.nibbles(kind, 4, 3)), {"axis": 1, "block_size": 4}
    y = net.DequantizeLinear(net.QuantizeLinear(net.input((4, 10)), *scales, **blocks), *scales, **blocks)
    by_channel = net.DequantizeLinear(net.nibbles(kind, 5, 3), np.float32([1, 2, 3]), net.nibbles(kind, 3))
    net.check(y, by_channel, net.Cast(net.nibbles(kind, 7), to=TensorProto.FLOAT))


@every("kind", [TensorProto.FLOAT16, TensorProto.BFLOAT16])
def test_sixteen_bit_weights_stay_as_small(kind, tmp_path):
    net = Net()
    narrow = net.normal(300, 128).astype(helper.tensor_dtype_to_np_dtype(kind))
    table = net.Cast(narrow, to=TensorProto.FLOAT)
    y = net.MatMul(net.Gather(table, net.input(np.array([7, 299]))), net.Transpose(table))
    net.check(y)
    assert len(converted(net.file(y))) < 1.1 * narrow.nbytes
