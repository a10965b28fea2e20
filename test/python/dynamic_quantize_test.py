"""The schemes that need no samples, and ONNX Runtime's own."""

import json

import numpy as np
import pytest
from onnx import numpy_helper
from onnxruntime import quantization

import weebill
from decoders import VOCABULARY, Decoder, feed_of
from forms import check_other_forms
from onnx_net import Net
from peers import OnnxRuntime, signal_to_noise

every = pytest.mark.parametrize


def rounded_to_nibbles(weights):
    """To the nearest, in blocks of 32 along the last axis, as llama.cpp's Q4_0 and onnxruntime-genai have them."""
    blocks = weights.reshape(-1, 32)
    scales = np.take_along_axis(blocks, np.abs(blocks).argmax(1)[:, None], 1) / -8
    return (np.clip(np.round(blocks / scales), -8, 7) * scales).reshape(weights.shape)


def quantized_by_peers(decoder, scheme, folder):
    if scheme == "dynamic":
        (folder / "m.onnx").write_bytes(decoder.typed_file("logits", *decoder.presents))
        quantization.quantize_dynamic(folder / "m.onnx", folder / "q.onnx", weight_type=quantization.QuantType.QUInt8)
        return folder / "q.onnx"
    for tensor in decoder.initializers:
        if len(tensor.dims) == 2 and min(tensor.dims) >= 32:
            weights = numpy_helper.to_array(tensor)
            is_table = len(weights) == VOCABULARY
            tensor.raw_data = (rounded_to_nibbles(weights) if is_table else rounded_to_nibbles(weights.T).T).tobytes()
    return decoder.contents()


@every("scheme, share", [("dynamic", 0.3), ("int4", 0.2)])
def test_a_decoder_shrinks_with_its_tied_table_and_errs_less_than_with_the_peers(scheme, share, tmp_path, random):
    decoder, path = Decoder(False), tmp_path / "q.weebill"
    layers = weebill.quantize(decoder.contents(), path, scheme=scheme)
    assert len(layers) == 16
    assert layers == sorted(layers, key=lambda layer: layer.snr_db)
    tables = 2 * 512 * 16 * 4
    assert path.stat().st_size - tables - 30000 < share * (len(decoder.contents()) - tables)
    feed = feed_of(random.integers(0, VOCABULARY, (1, 200)))
    exact = weebill.Session(decoder.contents(), state="auto").run(None, feed)[0]
    ours = weebill.Session(path, state="auto", check=True).run(None, feed)[0]
    theirs = OnnxRuntime(quantized_by_peers(decoder, scheme, tmp_path)).run(feed | decoder.empty_caches())[0]
    assert signal_to_noise(ours, exact) > signal_to_noise(theirs, exact)


def test_four_bits_beat_rounding_to_the_nearest(tmp_path):
    net = Net()
    weights = net.normal(256, 64)
    [layer] = weebill.quantize(
        net.file(net.MatMul(net.input((1, 256)), weights)), tmp_path / "q.weebill", scheme="int4"
    )
    assert layer.snr_db > signal_to_noise(rounded_to_nibbles(weights.T), weights.T) + 0.5


@every("scheme", ["dynamic", "int4"])
def test_the_command_quantizes_convolutions_and_branches_and_keeps_what_it_must(scheme, command, tmp_path):
    net, branch = Net(), Net(prefix="b")
    image, infinite = net.input((2, 16, 9, 9)), np.full((72, 72), np.inf, np.float32)
    x = net.Reshape(net.Conv(image, net.normal(72, 16, 3, 3)), [-1, 72])
    inner = branch.graph(branch.MatMul(x, branch.normal(72, 72)))
    y = net.If(net.input(np.array(True)), then_branch=inner, else_branch=inner)
    kept = net.MatMul(y, net.normal(72, 72))
    (tmp_path / "m.onnx").write_bytes(file := net.file(kept, net.MatMul(x, infinite)))
    report = command("quantize", "m.onnx", "q.weebill", "--scheme", scheme, "--keep-float", kept[:-2], "--json")
    assert sorted(layer["operator"] for layer in json.loads(report.stdout)["layers"]) == ["Conv", "MatMul", "MatMul"]
    ours = weebill.Session(tmp_path / "q.weebill").run(None, net.feed)[0]
    assert signal_to_noise(ours, OnnxRuntime(file).run(net.feed)[0]) > 30
    assert (
        "takes no samples"
        in command("quantize", "m.onnx", "q.weebill", "--scheme", scheme, "--calibrate=.", status=2).stderr
    )
    with pytest.raises(weebill.Error, match="takes no samples"):
        weebill.quantize(file, tmp_path / "q.weebill", [net.feed], scheme=scheme)


@every("weight_type", [quantization.QuantType.QInt8, quantization.QuantType.QUInt8])
@every("per_channel", [False, True])
def test_onnxruntimes_dynamic_form_is_one_integer_product(weight_type, per_channel, command, tmp_path):
    net = Net()
    x = net.input((2, 7, 48), free=(0, 1))
    products = [net.Add(net.MatMul(x, net.normal(48, 20) + 0.3), net.normal(20)) for _ in range(2)]
    signal = net.Conv(net.input((2, 6, 30)), net.normal(5, 6, 3), net.normal(5), pads=[1, 1])
    source, path = tmp_path / "m.onnx", tmp_path / "q.onnx"
    source.write_bytes(net.typed_file(*products, signal))
    # Without VNNI, ONNX Runtime's sums of whole signed bytes saturate.
    quantization.quantize_dynamic(source, path, weight_type=weight_type, per_channel=per_channel, reduce_range=True)
    expected = OnnxRuntime(path, optimizes=False).run(net.feed)
    for optimize in (True, False):
        assert min(map(signal_to_noise, weebill.Session(path, optimize=optimize).run(None, net.feed), expected)) > 100
    check_other_forms(path.read_bytes(), net.feed)
    ops = [
        node["op"] for node in json.loads(command("bench", path, "--runs=1", "--profile", "--json").stdout)["profile"]
    ]
    assert [ops.count(op) for op in ("quantize_dynamically", "fully_connected", "convolution", "general")] == [
        2,
        2,
        1,
        0,
    ]


def test_a_bias_in_integers_as_older_quantizers_add_it(ops_of):
    net = Net()
    integers, scale, zero_point = net.DynamicQuantizeLinear(net.input((1, 6, 30)), outputs=3)
    both = net.Mul(scale, 0.01)
    bias = net.Cast(net.Floor(net.Div(net.normal(5, 1), both)), to=6)
    filters = net.random.integers(0, 256, (5, 6, 3)).astype(np.uint8)
    y = net.Mul(net.Cast(net.Add(net.ConvInteger(integers, filters, zero_point, np.uint8(120)), bias), to=1), both)
    net.check(y)
    assert "quantize_dynamically" in ops_of(net, y)


@every("condition", [False, True])
def test_branches_that_read_a_quantized_input(condition, ops_of):
    net, branch, other = Net(), Net(prefix="b"), Net(prefix="o")
    x = net.input((3, 40))
    integers, scale, zero_point = net.DynamicQuantizeLinear(x, outputs=3)
    sums = branch.MatMulInteger(integers, branch.random.integers(-60, 60, (40, 40)).astype(np.int8), zero_point)
    product = branch.graph(branch.Mul(branch.Cast(sums, to=1), branch.Mul(scale, 0.01)))
    y = net.If(net.input(np.array(condition)), then_branch=product, else_branch=other.graph(other.Neg(x)))
    net.check(y)
    assert set(ops_of(net, y)) <= {"if", "copy"}
