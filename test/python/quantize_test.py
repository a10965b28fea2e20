import json
import re

import numpy as np
import pytest

import seeds
import weebill
from forms import check_other_forms
from onnx_net import Net
from peers import OnnxRuntime, signal_to_noise
from samples import photo_crops, quantize_with_onnxruntime


@pytest.fixture
def net():
    return Net()


@pytest.fixture
def quantized(net, tmp_path):
    """Quantizes on inputs like the net's own, and gives the ratios of signal to noise, and the layers."""

    def run(*outputs, samples=None, **options):
        file, path = net.file(*outputs), tmp_path / "q.weebill"
        others = ({name: net.normal(*value.shape) for name, value in net.feed.items()} for _ in range(30))
        layers = weebill.quantize(file, path, samples or [net.feed, *others], **options)
        check_other_forms(seeds.keep("weebill", path.read_bytes()), net.feed)
        source, session = weebill.Session(file), weebill.Session(path)
        assert (session.get_inputs(), session.get_outputs()) == (source.get_inputs(), source.get_outputs())
        return min(map(signal_to_noise, session.run(None, net.feed), source.run(None, net.feed))), layers

    return run


def conv(net, x, outputs, inputs, size=1, **attributes):
    return net.Conv(
        x,
        net.normal(outputs, inputs, size, size) / (size * inputs**0.5),
        net.normal(outputs) / 4,
        pads=[size // 2] * 4,
        **attributes,
    )


@pytest.mark.parametrize("options", [{}, {"scheme": "uint8"}, {"percentile": 99.999}])
def test_a_network_stays_integer_until_an_op_has_no_such_form(net, quantized, command, options):
    x = net.Clip(conv(net, net.input((1, 3, 12, 12), free=[0]), 16, 3, 3), 0.0, 6.0)
    y = conv(net, net.HardSwish(conv(net, net.Relu(conv(net, x, 32, 16)), 32, 1, 3, group=32)), 16, 32)
    y = net.MaxPool(
        net.Concat(net.Relu(net.Add(x, y)), conv(net, x, 8, 16), axis=1), kernel_shape=[2, 2], strides=[2, 2]
    )
    y = net.ConvTranspose(y, net.normal(24, 8, 2, 2) / 5, strides=[2, 2])
    logits = net.MatMul(net.Flatten(net.GlobalAveragePool(y)), net.normal(8, 10))
    decibels, layers = quantized(logits, net.Softmax(logits), **options)
    assert decibels > 25
    assert [layer.snr_db for layer in layers] == sorted(layer.snr_db for layer in layers)
    assert 20 < layers[0].snr_db < 50
    graph = command("inspect", "q.weebill", "--dot").stdout
    assert set(re.findall(r'node\d+ \[label="([\w ]+).*float32', graph)) == {"transpose", "unary", "softmax"}


def test_a_node_is_kept_in_fp32_by_its_name_in_the_report(net, quantized):
    y = conv(net, conv(net, net.input((1, 8, 5, 5)), 8, 8), 8, 8)
    before, layers = quantized(y)
    after, fewer = quantized(y, keep_float=[layers[0].name])
    assert ([layer.name for layer in fewer], after > before) == ([layers[1].name], True)
    with pytest.raises(weebill.Error, match='no node "typo"'):
        quantized(y, keep_float=["typo"])
    with pytest.raises(weebill.Error, match="no FP32 convolution"):
        quantized(y, keep_float=[layer.name for layer in layers])


@pytest.mark.parametrize("scheme", ["int8", "uint8"])
@pytest.mark.parametrize("size", [1e-9, 1e-38, 0])
def test_tiny_weights_keep_their_bias(net, quantized, scheme, size):
    weights = net.normal(4, 8, 1, 1) * np.float32([size, size, size, size if scheme == "uint8" else 0.1]).reshape(
        4, 1, 1, 1
    )
    assert quantized(net.Conv(net.input((1, 8, 5, 5)), weights, np.float32([3, -2, 1, 0.5])), scheme=scheme)[0] > 40


@pytest.mark.parametrize("scheme", ["int8", "uint8"])
@pytest.mark.parametrize("level", [-1.0, 0.0, 2.5])
def test_constant_and_all_zero_tensors(net, quantized, scheme, level):
    flat = net.Relu(net.Conv(net.input((1, 8, 5, 5)), np.zeros((8, 8, 1, 1)), np.full(8, level)))
    assert quantized(net.Conv(flat, np.full((4, 8, 1, 1), 0.7), net.normal(4) / 100), scheme=scheme)[0] > 40


def test_a_percentile_leaves_out_a_spike(net, quantized):
    y = conv(net, net.input((1, 8, 20, 20)), 8, 8)
    spiked = net.normal(1, 8, 20, 20)
    spiked[0, 0, 0, 0] = 500
    samples = [spiked, *(net.normal(1, 8, 20, 20) for _ in range(20))]
    assert quantized(y, samples=samples, percentile=99.9)[0] > quantized(y, samples=samples)[0] + 10


def test_several_inputs_from_any_iterable(net, tmp_path):
    y = net.MatMul(
        net.Add(net.input((2, 8)), net.Gather(net.normal(5, 8), net.input(np.array([1, 4])))), net.normal(8, 8)
    )
    pair = tuple(net.feed.values())
    weebill.quantize(net.file(y), tmp_path / "q.weebill", iter([pair, net.feed, list(pair)]))
    assert signal_to_noise(weebill.Session(tmp_path / "q.weebill").run(None, net.feed)[0], net.run(y)[0]) > 35
    for samples, message in [
        ([], "no samples"),
        ([pair, (pair[0] * np.nan, pair[1])], 'sample 1: the input "x0" holds a NaN'),
        ([(pair[0].T, pair[1])], r"sample 0: .*\[2, 8\], not \[8, 2\]"),
        ([pair[0]], "sample 0: .*tuple of 2"),
    ]:
        with pytest.raises(weebill.Error, match=message):
            weebill.quantize(net.file(y), tmp_path / "none.weebill", samples)
    assert not (tmp_path / "none.weebill").exists()


@pytest.mark.parametrize("percentile", [100, 99.9])
def test_memory_does_not_grow_with_the_samples(net, command, tmp_path, percentile):
    (tmp_path / "m.onnx").write_bytes(net.file(conv(net, net.input((1, 3, 64, 64)), 8, 3, 3)))
    np.save(tmp_path / "x.npy", net.feed["x0"])

    def peak(count):
        (tmp_path / "list.csv").write_text("x.npy\n" * count)
        report = json.loads(
            command(
                "quantize", "m.onnx", "q.weebill", "--calibrate=list.csv", f"--percentile={percentile}", "--json"
            ).stdout
        )
        assert report["samples"] == count
        return report["peak_memory_bytes"]

    assert peak(1000) < 1.1 * peak(100)


def test_mobilenet_keeps_its_classes_and_is_as_accurate_as_onnxruntime_makes_it(data, tmp_path):
    source, path = data / "models/mobilenet_v2_fp32.onnx", tmp_path / "q.weebill"
    calibration, held_out = photo_crops(data / "photos", 0.5, 0.5)
    weebill.quantize(source, path, calibration)
    assert path.stat().st_size <= 0.3 * source.stat().st_size
    feed = {"input": np.concatenate(held_out)}
    [exact], [ours] = OnnxRuntime(source).run(feed), weebill.Session(path).run(None, feed)
    assert ours.argmax(1).tolist() == exact.argmax(1).tolist()
    [theirs] = quantize_with_onnxruntime(source, "input", calibration).run(feed)
    print(f"{signal_to_noise(ours, exact):.1f} dB, beside {signal_to_noise(theirs, exact):.1f} dB")
    assert signal_to_noise(ours, exact) >= signal_to_noise(theirs, exact)
