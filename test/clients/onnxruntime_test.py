"""ONNX Runtime's XNNPACK provider on Weebill, against its CPU provider."""

import tempfile
from pathlib import Path

import onnx.reference  # noqa: F401  # It must list the schemas before ONNX Runtime adds its own to them.
import torch
from onnxruntime import quantization
from torch import nn

from client_case import ClientCase
from torch_models import onnx_session, seeded_model, to_onnx


class Samples(quantization.CalibrationDataReader):
    def __init__(self, shape):
        self.feeds = ({"x": torch.randn(shape).numpy()} for _ in range(4))

    def get_next(self):
        return next(self.feeds, None)


class OnnxRuntimeTest(ClientCase):
    def setUp(self):
        torch.manual_seed(1)

    def run_both(self, model, shape, at_least):
        feeds = {"x": torch.randn(shape).numpy()}
        with self.on_weebill(at_least):
            [actual] = onnx_session(model, True, threads=2).run(None, feeds)
        return actual, onnx_session(model, False).run(None, feeds)[0]

    def test_float_models(self):
        for name in ["mobilenet_v2", "resnet18", "squeezenet1_1"]:
            model = seeded_model(name)
            for shape in [(1, 3, 97, 131), (3, 3, 65, 65)]:
                with self.subTest(name=name, shape=shape):
                    self.assert_agrees(*self.run_both(to_onnx(model, torch.randn(shape)), shape, at_least=20))

    def test_other_float_operators(self):
        layers = nn.Sequential(
            nn.ConvTranspose2d(3, 8, 3, 2),
            nn.AvgPool2d(3, 2, count_include_pad=False),
            nn.Upsample(scale_factor=2, mode="bilinear"),
            nn.MaxPool2d(2),
            nn.Flatten(),
            nn.Linear(8 * 9 * 7, 10),
        )
        nn.init.normal_(layers[-1].weight)
        model = to_onnx(layers, torch.randn(2, 3, 9, 7))
        self.assert_agrees(*self.run_both(model, (2, 3, 9, 7), at_least=4))

    def test_quantized_models(self):
        shape = (1, 3, 33, 29)
        layers = nn.Sequential(
            nn.Conv2d(3, 24, 3, 2, 1),
            nn.ReLU(),
            nn.Conv2d(24, 24, 3, 1, 1, groups=24),
            nn.MaxPool2d(2),
            nn.Conv2d(24, 10, 1),
        )
        signed, unsigned = quantization.QuantType.QInt8, quantization.QuantType.QUInt8
        with tempfile.TemporaryDirectory() as folder:
            source, target = Path(folder, "float.onnx"), Path(folder, "quantized.onnx")
            source.write_bytes(to_onnx(layers, torch.randn(shape)))
            for form in quantization.QuantFormat:
                for kind, is_per_channel in [(signed, True), (signed, False), (unsigned, False)]:
                    with self.subTest(form=form, kind=kind, is_per_channel=is_per_channel):
                        quantization.quantize_static(
                            source,
                            target,
                            Samples(shape),
                            form,
                            per_channel=is_per_channel,
                            # Without VNNI, the CPU provider's own products saturate on weights of 8 bits.
                            reduce_range=True,
                            activation_type=kind,
                            weight_type=kind,
                        )
                        # In the other form, the provider takes only the pooling.
                        nodes = 4 if form == quantization.QuantFormat.QDQ else 1
                        actual, expected = self.run_both(str(target), shape, at_least=nodes)
                        step = (expected.max() - expected.min()) / 200
                        self.assert_agrees(actual, expected, step * 1.01 / abs(expected).max())
