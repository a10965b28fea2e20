"""The operators of com.microsoft, beside ONNX Runtime."""

import numpy as np
import pytest

import weebill
from forms import check_other_forms
from onnx_net import Net
from peers import OnnxRuntime, signal_to_noise

every = pytest.mark.parametrize


class Microsoft(Net):
    def ms(self, op_type, *inputs, **attributes):
        return getattr(self, op_type)(*inputs, domain="com.microsoft", **attributes)

    def bytes(self, *shape, dtype=np.uint8):
        """Without VNNI, ONNX Runtime's sums of whole signed bytes saturate."""
        return self.random.integers(*((0, 256) if dtype == np.uint8 else (-64, 64)), shape).astype(dtype)

    def scales(self, *shape):
        return self.random.uniform(0.01, 0.02, shape).astype(np.float32)

    def quantized(self, *shape, dtype=np.uint8):
        return self.input(self.bytes(*shape, dtype=dtype)), self.scales(), self.bytes(dtype=dtype)

    def n_bits(
        self, depth=64, columns=10, block_size=32, bits=4, zero_points=None, more=(), dtype=np.float32, **attributes
    ):
        blocks = -(-depth // block_size)
        zero_points = {
            None: "",
            "packed": self.bytes(columns, -(-blocks * bits // 8)),
            "real": (self.normal(columns, blocks) + 8).astype(dtype),
        }[zero_points]
        return self.ms(
            "MatMulNBits",
            self.input(self.normal(2, 3, depth).astype(dtype), free=(0, 1)),
            self.bytes(columns, blocks, block_size * bits // 8),
            self.normal(columns * blocks).astype(dtype) / 8,
            zero_points,
            *more,
            **{"K": depth, "N": columns, "bits": bits, "block_size": block_size} | attributes,
        )

    def check_closely(self, output, decibels):
        (ours,), (theirs,) = self.run(output), OnnxRuntime(self.file(output)).run(self.feed)
        assert (ours.dtype, ours.shape) == (theirs.dtype, theirs.shape)
        assert signal_to_noise(ours, theirs) > decibels
        check_other_forms(self.file(output), self.feed)


@every("bits", [2, 4, 8])
@every("zero_points", [None, "packed"])
@every("depth, columns, block_size", [(64, 10, 32), (70, 300, 32), (48, 400, 16)])
def test_n_bit_weights_times_floats(bits, zero_points, depth, columns, block_size):
    net = Microsoft()
    net.check(net.n_bits(depth, columns, block_size, bits, zero_points, ("", net.normal(columns))))


def test_n_bit_weights_with_real_zero_points_or_listed_blocks():
    net = Microsoft()
    groups = net.random.permutation(np.arange(96, dtype=np.int32) // 32)
    net.check(net.n_bits(70, 300, zero_points="real"), net.n_bits(96, zero_points="real", more=[groups]))


def test_listing_the_blocks_in_order_changes_nothing():
    """Beside packed zero points it does in ONNX Runtime, which is then no peer."""
    plain, listed = Microsoft(), Microsoft()
    (expected,) = plain.run(plain.n_bits(96, zero_points="packed"))
    (ours,) = listed.run(listed.n_bits(96, zero_points="packed", more=[np.arange(96, dtype=np.int32) // 32]))
    assert signal_to_noise(ours, expected) > 120


@every("dtype", [np.float32, np.float16])
@every("depth, block_size, zero_points", [(128, 64, None), (70, 32, "packed"), (48, 16, None)])
def test_four_bit_weights_times_bytes(depth, block_size, zero_points, dtype):
    net = Microsoft()
    more = ("", net.normal(10).astype(dtype))
    net.check_closely(net.n_bits(depth, 10, block_size, 4, zero_points, more, dtype, accuracy_level=4), 50)


def test_wrong_n_bit_weights_name_the_node():
    for phrase, arguments in {
        "3 bits are not supported": {"bits": 3},
        "don't suit 11 columns": {"N": 11},
        "don't suit 10 columns of 2 blocks of 32": {"K": 64, "depth": 96},
        "its K is 0": {"K": 0},
    }.items():
        net = Microsoft()
        with pytest.raises(weebill.Error, match=f'node "n0" .*{phrase}'):
            net.run(net.n_bits(**arguments))


@every("quant_type", [0, 1])
@every("depth, columns", [(128, 130), (48, 400), (5, 3)])
def test_bnb4(quant_type, depth, columns):
    net = Microsoft()
    weights = net.bytes(-(-depth * columns // 2)), net.scales(-(-depth * columns // 64))
    sizes = {"K": depth, "N": columns, "block_size": 64}
    net.check(net.ms("MatMulBnb4", net.input((3, depth)), *weights, quant_type=quant_type, **sizes))


@every("has_zero_points", [False, True])
@every("kind, bits", [("UINT8", 2), ("UINT8", 4), ("UINT8", 8), ("INT4", 4), ("UINT4", 4)])
@every("rows, width, block_size", [(5, 48, 16), (300, 96, 64)])
def test_gather_block_quantized(kind, bits, has_zero_points, rows, width, block_size):
    net, blocks = Microsoft(), -(-width // block_size)

    def codes(count):
        return net.bytes(rows, -(-count * bits // 8)) if kind == "UINT8" else net.nibbles(kind, rows, count)

    indices = net.input(np.array([[0, 4, -1], [rows, 2, -rows - 1]]), free=(0, 1))
    operands = codes(width), indices, net.normal(rows, blocks), codes(blocks) if has_zero_points else ""
    net.check(net.ms("GatherBlockQuantized", *operands, bits=bits, block_size=block_size))


def grouped_attention(net, batch, tokens, past, is_packed=False, more=(), shorter=0, **attributes):
    parts = [net.input((batch, tokens, heads * 16), free=(0, 1)) for heads in ([10] if is_packed else [6, 2, 2])]
    caches = [net.input((batch, 2, past, 16), free=(0, 2)) for _ in range(2)]
    last_keys = net.input(np.int32(past + tokens - 1 - shorter * np.arange(batch)))
    operands = *parts, *[""] * (3 - len(parts)), *caches, last_keys, np.int32(past + tokens), *more
    return net.ms("GroupQueryAttention", *operands, outputs=3, **{"num_heads": 6, "kv_num_heads": 2} | attributes)


@every("batch, tokens, past", [(2, 7, 0), (2, 1, 70), (1, 20, 9)])
@every(
    "attributes",
    [{}, {"is_packed": True}, {"local_window_size": 3}, {"softcap": 1.5, "scale": 0.5}, {"smooth_softmax": 1}],
)
def test_group_query_attention(batch, tokens, past, attributes):
    net = Microsoft()
    net.check(*grouped_attention(net, batch, tokens, past, **attributes))


@every("pairs, interleaved", [(8, 0), (8, 1)])
@every("batch, tokens, past", [(2, 7, 0), (2, 1, 70), (1, 20, 9)])
def test_group_query_attention_with_rotation_a_bias_and_sinks(pairs, interleaved, batch, tokens, past):
    net = Microsoft()
    more = net.normal(80, pairs), net.normal(80, pairs), "", net.input((1, 6, tokens, past + tokens)), net.normal(6)
    net.check(*grouped_attention(net, batch, tokens, past, more=more, do_rotary=1, rotary_interleaved=interleaved))


def test_group_query_attention_on_sequences_of_several_lengths():
    net = Microsoft()
    net.check(grouped_attention(net, 3, 1, 9, more=(net.normal(20, 8), net.normal(20, 8)), shorter=2, do_rotary=1)[0])


def test_wrong_counts_of_heads_name_the_node():
    for attributes in [{"kv_num_heads": 4}, {"kv_num_heads": 1}, {"num_heads": 10}, {"num_heads": 0}]:
        net = Microsoft()
        with pytest.raises(weebill.Error, match=r'node "n0" \(GroupQueryAttention\)'):
            net.run(*grouped_attention(net, 1, 2, 3, **attributes))


def padding(net, kind, keys):
    masks = {
        "lengths": [keys, 2],
        "ranges": [keys, 3, 1, 0],
        "keys": np.arange(keys) < [[keys], [2]],
        "pairs": np.tri(5, keys, 1) * np.ones((2, 1, 1)),
    }
    return net.input(np.int32(masks[kind])) if kind else ""


@every("mask", [None, "lengths", "ranges", "keys", "pairs"])
@every("unidirectional", [0, 1])
def test_attention(mask, unidirectional):
    net = Microsoft()
    x, attributes = net.input((2, 5, 12), free=(0, 1)), {"num_heads": 2, "unidirectional": unidirectional}
    narrow = net.normal(12, 40) / 4, net.normal(40), padding(net, mask, 5), "", net.input((1, 2, 5, 5))
    with_past = net.normal(12, 48) / 4, net.normal(48), padding(net, mask, 8), net.input((2, 2, 2, 3, 8))
    net.check(
        net.ms("Attention", x, *narrow, qkv_hidden_sizes=[16, 16, 8], **attributes),
        *net.ms("Attention", x, *with_past, outputs=2, **attributes),
    )


@every("mask", [None, "lengths", "keys", "pairs"])
def test_multi_head_attention(mask):
    net = Microsoft()
    query, key, value = (net.input((2, 5, 16), free=(0, 1)) for _ in range(3))
    pasts = [net.input((2, 2, 3, 8)) for _ in range(2)]
    cached = query, key, value, net.normal(48), padding(net, mask, 8), net.input((2, 1, 5, 8)), *pasts
    net.check(
        *net.ms("MultiHeadAttention", *cached, num_heads=2, unidirectional=1, outputs=3),
        net.ms("MultiHeadAttention", query, *pasts, net.normal(48), num_heads=2, scale=0.1),
    )


@every("dtype", [np.int8, np.uint8])
@every("count", [(), (48,)])
def test_dynamically_quantized_products(dtype, count):
    net = Microsoft()
    x = net.input((2, 5, 12), free=(0, 1))
    weights, scale, zero_point, bias = (
        net.bytes(12, 48, dtype=dtype),
        net.scales(*count) / 4,
        net.bytes(*count, dtype=dtype),
        net.normal(48),
    )
    outputs = [net.ms("DynamicQuantizeMatMul", x, weights, scale, zero_point, bias)]
    for codes, x_scale, x_zero_point in (net.DynamicQuantizeLinear(x, outputs=3), net.quantized(2, 5, 12)):
        outputs += [
            net.ms("MatMulIntegerToFloat", codes, weights, x_scale, scale, x_zero_point, zero_point, bias),
            net.ms(
                "QAttention",
                codes,
                weights,
                bias,
                x_scale,
                scale,
                padding(net, "lengths", 5),
                x_zero_point,
                zero_point,
                num_heads=2,
            ),
        ]
    net.check(*outputs)


@every("count", [(2,), (2, 32)])
def test_dynamically_quantized_lstm(count):
    net = Microsoft()
    weights = net.bytes(2, 12, 32, dtype=np.int8), net.bytes(2, 8, 32, dtype=np.int8), net.normal(2, 64)
    scales = [net.scales(*count), np.zeros(count, np.int8), net.scales(*count), np.zeros(count, np.int8)]
    y = net.ms(
        "DynamicQuantizeLSTM",
        net.input((6, 1, 12), free=(0,)),
        *weights,
        *[""] * 4,
        *scales,
        hidden_size=8,
        direction="bidirectional",
    )
    net.check_closely(y, 60)


@every("interleaved", [0, 1])
def test_rotary_embedding(interleaved):
    net = Microsoft()
    tables, short = [net.normal(9, 4) for _ in range(2)], [net.normal(9, 2) for _ in range(2)]
    merged, positions = net.input((2, 3, 16), free=(0, 1)), net.input(np.array([[0, 1, 2], [8, 4, 4]]))
    net.check(
        net.ms("RotaryEmbedding", merged, positions, *tables, interleaved=interleaved),
        net.ms("RotaryEmbedding", net.input((2, 5, 3, 8)), net.input(np.array([4])), *tables, interleaved=interleaved),
        net.ms(
            "RotaryEmbedding", merged, positions, *short, interleaved=interleaved, num_heads=2, rotary_embedding_dim=4
        ),
    )


def test_normalizations_and_activations():
    net = Microsoft()
    x, skip, vectors = net.input((2, 5, 12), free=(0,)), net.input((1, 5, 12)), [net.normal(12) for _ in range(3)]
    sums = (
        net.ms("SkipLayerNormalization", x, skip, *vectors, outputs=4),
        net.ms("SkipSimplifiedLayerNormalization", x, skip, *vectors[:2], outputs=4),
    )
    for node in net.nodes:
        node.output[1:3] = ["", ""]
    net.check(
        *(outputs[index] for outputs in sums for index in (0, 3)),
        net.SimplifiedLayerNormalization(x, vectors[0]),
        *(net.ms(op, x) for op in ("Gelu", "FastGelu", "QuickGelu")),
        *(net.ms(op, x, vectors[0]) for op in ("BiasGelu", "FastGelu")),
    )


def test_embeddings():
    net = Microsoft()
    words, segments = (net.input(net.random.integers(0, top, (2, 5), np.int32), free=(0, 1)) for top in (9, 2))
    mask, shapes = padding(net, "keys", 5), [(9, 8), (7, 8), (2, 8), (8,), (8,)]
    reals, codes = [net.normal(*shape) for shape in shapes], [net.bytes(*shape) for shape in shapes]
    scales = [net.scales() for _ in shapes] + [net.bytes() for _ in shapes]
    net.check(
        *net.ms("EmbedLayerNormalization", words, segments, *reals, mask, outputs=3),
        net.ms("EmbedLayerNormalization", words, "", *reals[:2], "", *reals[3:], "", segments, outputs=2)[0],
        *net.ms("QEmbedLayerNormalization", words, segments, *codes, mask, *scales, outputs=2),
    )


def test_fused_products():
    net = Microsoft()
    cube, image, filters = net.input((4, 4, 4)), net.input((1, 3, 6, 6)), net.normal(4, 3, 3, 3)
    flags = [{"transA": 1, "alpha": 0.5}, {"transB": 1, "transBatchA": 1}, {"transBatchB": 1, "transA": 1}]
    activations = [("Relu", [0.0]), ("Clip", [-1.0, 2.0]), ("HardSigmoid", [0.1, 0.4]), ("LeakyRelu", [0.3])]
    net.check(
        *(net.ms("FusedMatMul", cube, net.normal(4, 4, 4), **each) for each in flags),
        *(
            net.ms(
                "FusedConv",
                image,
                filters,
                net.normal(4),
                net.input((1, 4, 4, 4)),
                activation=name,
                activation_params=numbers,
            )
            for name, numbers in activations
        ),
        net.ms(
            "FusedGemm",
            net.input((3, 5)),
            net.normal(5, 4),
            net.normal(4),
            activation="LeakyRelu",
            activation_alpha=0.2,
        ),
    )


@every("dtype", [np.int8, np.uint8])
def test_the_qlinear_family(dtype):
    net = Microsoft()
    a, b, matrix = (
        net.quantized(2, 3, 4, 5, dtype=dtype),
        net.quantized(2, 3, 4, 5, dtype=dtype),
        net.quantized(3, 8, dtype=dtype),
    )
    to = np.float32(0.03), dtype(9)
    gemm = *matrix, net.bytes(6, 8, dtype=np.int8), net.scales(6), np.zeros(6, np.int8), np.int32(net.normal(6) * 999)
    net.check(
        *(net.ms(op, *a, *b, *to) for op in ("QLinearAdd", "QLinearMul")),
        *(net.ms(op, *a, *to) for op in ("QLinearSigmoid", "QLinearLeakyRelu", "QLinearGlobalAveragePool")),
        net.ms("QLinearGlobalAveragePool", *a, *to, channels_last=1),
        net.ms("QLinearAveragePool", *a, *to, kernel_shape=[2, 2], pads=[1, 0, 0, 1]),
        *(
            net.ms("QLinearSoftmax", *a, np.float32(1 / 256), dtype(np.iinfo(dtype).min), axis=2, opset=opset)
            for opset in (11, 13)
        ),
        net.ms("QLinearConcat", *to, *a, *b, axis=1),
        net.ms("QLinearWhere", net.input(net.normal(4, 5) > 0), *a, *b, *to),
        net.ms("QLinearConv", *a, net.bytes(4, 5, 2, 2, dtype=np.int8), net.scales(), np.int8(0), *to, channels_last=1),
        net.ms("QGemm", *gemm, *to, transB=1),
        net.ms("QGemm", *gemm, transB=1, alpha=0.5),
        net.ms("QuantizeLinear", net.ms("DequantizeLinear", *a), *to),
        steps=1,
    )


def test_a_later_version_is_refused():
    net = Microsoft()
    model = net.model(net.n_bits())
    model.opset_import[1].version = 2
    with pytest.raises(weebill.Error, match=r"com\.microsoft\.MatMulNBits of version 2"):
        weebill.Session(model.SerializeToString())
