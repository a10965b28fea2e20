"""Attention, RotaryEmbedding and MatMulNBits reach the ops that the subgraph API has."""

import numpy as np
import pytest
from onnx import helper

import weebill
from forms import check_other_forms
from onnx_net import Net
from peers import OnnxRuntime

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


class Microsoft(Net):
    def model(self, *outputs):
        model = super().model(*outputs)
        model.opset_import.append(helper.make_opsetid("com.microsoft", self.version))
        return model

    def product(self, depth=64, block_size=32, more=(), dtype=np.float32, version=1, **attributes):
        self.version, blocks = version, -(-depth // block_size)
        return self.MatMulNBits(
            self.input(self.normal(2, 3, depth).astype(dtype), free=(0, 1)),
            self.random.integers(0, 256, (10, blocks, block_size // 2)).astype(np.uint8),
            self.normal(10 * blocks).astype(dtype) / 8,
            *more,
            domain="com.microsoft",
            **{"K": depth, "N": 10, "bits": 4, "block_size": block_size} | attributes,
        )


@every("depth, block_size", [(64, 32), (70, 32), (48, 16)])
def test_four_bit_weights_times_floats(depth, block_size):
    net = Microsoft()
    net.check(net.product(depth, block_size, ("", "", net.normal(10))))


@every("dtype", [np.float32, np.float16])
@every("depth, block_size", [(128, 64), (70, 32)])
def test_four_bit_weights_times_bytes(depth, block_size, dtype, ops_of):
    net = Microsoft()
    y = net.product(depth, block_size, ("", "", net.normal(10).astype(dtype)), dtype, accuracy_level=4)
    (ours,), (theirs,) = net.run(y), OnnxRuntime(net.file(y)).run(net.feed)
    assert (ours.dtype, ours.shape) == (theirs.dtype, theirs.shape)
    assert np.linalg.norm(np.float32(ours - theirs)) < 0.02 * np.linalg.norm(np.float32(theirs))
    assert "quantize_dynamically" in ops_of(net, y)
    check_other_forms(net.file(y), net.feed)


def test_other_forms_of_four_bit_weights_are_refused():
    for phrase, arguments in {
        "8 bits are not supported": {"bits": 8},
        "zero_points are not supported": {"more": [np.zeros(10, np.uint8)]},
        "don't suit 11 columns": {"N": 11},
        "com.microsoft.MatMulNBits of version 2": {"version": 2},
    }.items():
        net = Microsoft()
        with pytest.raises(weebill.Error, match=phrase):
            net.run(net.product(**arguments))
