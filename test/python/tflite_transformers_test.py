"""What converted language models have: 4-bit weights, tables, caches, composites and several signatures."""

from pathlib import Path

import numpy as np
import pytest
from ai_edge_litert import schema_py_generated as schema
from flatbuffers import flexbuffers

import weebill
from forms import check_other_forms
from peers import LiteRt, error_in_fp32, signal_to_noise
from tflite_net import Net, make

every = pytest.mark.parametrize


def weights_of(net, kind, rows, depth):
    """The tensor, and its real numbers."""
    codes = net.random.integers(-7, 8, (rows, depth)).astype(np.int8)
    scales = net.random.uniform(0.01, 0.02, {"tensor": (1, 1), "blocks": (rows, depth // 32)}.get(kind, (rows, 1)))
    scales = scales.astype(np.float16).astype(np.float32)
    reals = codes * np.repeat(scales, depth // scales.shape[1], 1)
    if kind == "bytes":
        return net.constant(codes, scales.ravel()), reals
    pairs = codes.reshape(-1, 2).astype(np.uint8) & 15
    tensor = net.constant(pairs[:, 0] | pairs[:, 1] << 4, scales.ravel())
    net.tensors[tensor].type, net.tensors[tensor].shape = schema.TensorType.INT4, [rows, depth]
    if kind == "blocks":
        details = make(
            "BlockwiseQuantization", scales=net.constant(scales.astype(np.float16)), zeroPoints=-1, blockSize=32
        )
        net.tensors[tensor].quantization = make("QuantizationParameters", detailsType=2, details=details)
    return tensor, reals


@every("kind", ["bytes", "tensor", "channels", "blocks"])
@every("rows", [6, 400])
def test_narrow_weights_in_a_product_and_a_table(kind, rows):
    net = Net()
    (weights, reals), bias = weights_of(net, kind, rows, 64), net.normal(rows)
    x, indices = net.normal(3, 64), np.int32([5, 0, 5])
    outputs = [
        net.FULLY_CONNECTED(net.input(x), weights, bias, to=[np.float32, (3, rows)]),
        net.EMBEDDING_LOOKUP(net.input(indices), weights, to=[np.float32, (3, 64)]),
    ]
    file = net.file(*outputs)
    product, table = weebill.Session(file).run(None, net.feed)
    assert signal_to_noise(product, x @ reals.T + bias) > 40
    assert signal_to_noise(product, LiteRt(file).run(net.feed)[0]) > 38
    np.testing.assert_array_equal(table, reals[indices])
    check_other_forms(file, net.feed)


@every("shape, update", [((7,), (3,)), ((1, 9, 2, 4), (1, 2, 2, 4)), ((4, 5, 6), (2, 5, 3)), ((2, 3), (2, 3))])
@every("start", [-2, 1, 50])
def test_dynamic_update_slice(shape, update, start):
    net = Net()
    net.check(
        net.DYNAMIC_UPDATE_SLICE(net.input(shape), net.input(update), net.input(np.full(len(shape), start, np.int32)))
    )


def composite(net, name, operands, body, **attributes):
    """body(net, *inputs) writes its subgraph."""
    inner = Net()
    inner.buffers, inner.codes = net.buffers, net.codes
    result = body(inner, *(inner.input(tuple(net.tensors[operand].shape)) for operand in operands))
    net.other_subgraphs.append(inner.subgraph(result))
    y = net.STABLEHLO_COMPOSITE(*operands)
    options = make("StableHLOCompositeOptions", name=name, decompositionSubgraphIndex=len(net.other_subgraphs))
    options.compositeAttributes = np.frombuffer(flexbuffers.Dumps(attributes), np.uint8)
    net.operators[-1].builtinOptions2Type = schema.BuiltinOptions2.StableHLOCompositeOptions
    net.operators[-1].builtinOptions2 = options
    return y


def rms_norm(net, x, scale):
    power = net.MEAN(net.MUL(x, x), [-1], options="Reducer", keepDims=True)
    return net.MUL(net.MUL(x, net.RSQRT(net.ADD(power, 0.25))), scale)


def attention(net, query, key, value, mask):
    key, value = (net.GATHER(each, [0, 0, 1, 1], options="Gather", axis=2) for each in (key, value))
    logits = net.BATCH_MATMUL(
        net.TRANSPOSE(query, [0, 2, 1, 3]), net.TRANSPOSE(key, [0, 2, 3, 1]), options="BatchMatMul"
    )
    weights = net.SOFTMAX(net.ADD(net.MUL(logits, 0.5), mask), options="Softmax", beta=1.0)
    return net.TRANSPOSE(
        net.BATCH_MATMUL(weights, net.TRANSPOSE(value, [0, 2, 1, 3]), options="BatchMatMul"), [0, 2, 1, 3]
    )


@every("prefix", ["odml.", "unknown."])
def test_composites(prefix):
    net = Net()
    query, *others = map(net.input, [(1, 3, 4, 8), (1, 6, 2, 8), (1, 6, 2, 8), (1, 1, 3, 6)])
    net.check(
        composite(net, prefix + "rms_norm", [query, net.input((8,))], rms_norm, epsilon=0.25),
        composite(net, prefix + "scaled_dot_product_attention", [query, *others], attention, scale=0.5),
    )


def test_a_composite_that_calls_itself_is_refused():
    net = Net()
    y = composite(net, "loop", [net.input((3,))], lambda inner, x: inner.ABS(x))
    net.operators[-1].builtinOptions2.decompositionSubgraphIndex = 0
    with pytest.raises(weebill.Error, match="nested deeper"):
        weebill.Session(net.file(y))


def resident_bytes():
    return int(Path("/proc/self/statm").read_text().split()[1]) * 4096


def test_signatures_share_their_weights():
    net, other = Net(), Net()
    other.buffers, other.codes, weights = net.buffers, net.codes, net.normal(2048, 4096)
    matrix = net.constant(weights)
    y = net.FULLY_CONNECTED(net.input((8, 4096)), matrix)
    same = other.tensor(np.float32, weights.shape, buffer=net.tensors[matrix].buffer)
    z = other.FULLY_CONNECTED(other.input((1, 4096)), same)
    net.other_subgraphs.append(other.subgraph(z))
    for index, (key, each, output) in enumerate([("prefill", net, y), ("decode", other, z)]):
        ports = {"inputs": [make("TensorMap", name="x", tensorIndex=each.inputs[0])]}
        ports["outputs"] = [make("TensorMap", name="y", tensorIndex=output)]
        net.signatures.append(make("SignatureDef", signatureKey=key, subgraphIndex=index, **ports))
    prefill, x = weebill.Session(net.file(y), 1), net.normal(1, 4096)
    before = resident_bytes()
    decode = prefill.with_signature("decode")
    assert resident_bytes() - before < weights.nbytes / 4
    del prefill
    assert error_in_fp32(decode.run(["y"], {"x": x})[0], x @ weights.T) <= 1
    with pytest.raises(weebill.Error, match='no signature "encode"'):
        decode.with_signature("encode")
