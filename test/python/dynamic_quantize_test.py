"""The schemes that need no samples, and ONNX Runtime's own."""

import json

import numpy as np
import pytest
from onnxruntime import quantization

import weebill
from decoders import VOCABULARY, Decoder, feed_of
from forms import check_other_forms
from onnx_net import Net
from peers import OnnxRuntime, signal_to_noise

every = pytest.mark.parametrize


@every("scheme, share, decibels", [("dynamic", 0.3, 30), ("int4", 0.2, 14)])
def test_a_decoder_shrinks_with_its_tied_table(scheme, share, decibels, tmp_path, random):
    decoder, path = Decoder(False), tmp_path / "q.weebill"
    layers = weebill.quantize(decoder.contents(), path, scheme=scheme)
    assert len(layers) == 16
    assert layers == sorted(layers, key=lambda layer: layer.snr_db)
    tables = 2 * 512 * 16 * 4
    assert path.stat().st_size - tables - 30000 < share * (len(decoder.contents()) - tables)
    feed = feed_of(random.integers(0, VOCABULARY, (1, 20)))
    exact = weebill.Session(decoder.contents(), state="auto").run(None, feed)[0]
    assert signal_to_noise(weebill.Session(path, state="auto", check=True).run(None, feed)[0], exact) > decibels


def test_four_bits_beat_rounding_to_the_nearest(tmp_path):
    net = Net()
    weights = net.normal(256, 64)
    [layer] = weebill.quantize(
        net.file(net.MatMul(net.input((1, 256)), weights)), tmp_path / "q.weebill", scheme="int4"
    )
    blocks = weights.T.reshape(-1, 32)
    scales = np.take_along_axis(blocks, np.abs(blocks).argmax(1)[:, None], 1) / -8
    assert layer.snr_db > signal_to_noise(np.clip(np.round(blocks / scales), -8, 7) * scales, blocks) + 0.5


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
