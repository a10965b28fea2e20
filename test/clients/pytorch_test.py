"""PyTorch on Weebill, against its own CPU kernels."""

import torch
from torch.nn import functional

from client_case import ClientCase
from torch_models import for_mobile, seeded_model


class PyTorchCase(ClientCase):
    def setUp(self):
        torch.manual_seed(1)
        torch.set_grad_enabled(False)
        torch.set_num_threads(2)


class FloatTest(PyTorchCase):
    def test_models_optimized_for_mobile(self):
        for name in ["mobilenet_v2", "mobilenet_v3_small", "resnet18", "squeezenet1_1", "shufflenet_v2_x0_5"]:
            model = seeded_model(name)
            mobile = for_mobile(model)
            for shape in [(1, 3, 97, 131), (3, 3, 65, 65), (1, 3, 97, 131)]:
                with self.subTest(name=name, shape=shape):
                    images = torch.randn(shape)
                    with self.on_weebill(at_least=20):
                        logits = mobile(images)
                    self.assert_agrees(logits, model(images))

    def test_prepacked_convolutions(self):
        ops = torch.ops.prepacked
        for groups, stride, padding, dilation in [(1, 1, 1, 1), (2, 2, 0, 1), (6, 1, 2, 2), (6, 2, 1, 1)]:
            images, weights, bias = torch.randn(2, 6, 11, 14), torch.randn(6, 6 // groups, 3, 3), torch.randn(6)
            window = [stride] * 2, [padding] * 2
            with self.subTest(groups=groups, stride=stride), self.on_weebill(at_least=2):
                packed = ops.conv2d_clamp_prepack(weights, bias, *window, [dilation] * 2, groups, -1.0, 6.0)
                expected = functional.conv2d(images, weights, bias, stride, padding, dilation, groups).clamp(-1, 6)
                self.assert_agrees(ops.conv2d_clamp_run(images, packed), expected)

                extra = [stride - 1] * 2
                packed = ops.conv2d_transpose_clamp_prepack(weights, bias, *window, extra, [dilation] * 2, groups)
                expected = functional.conv_transpose2d(images, weights, bias, stride, padding, extra, groups, dilation)
                self.assert_agrees(ops.conv2d_transpose_clamp_run(images, packed), expected)

    def test_prepacked_linear(self):
        weights, bias = torch.randn(37, 19), torch.randn(37)
        packed = torch.ops.prepacked.linear_clamp_prepack(weights, bias, 0.0, None)
        for rows in [torch.randn(19), torch.randn(5, 19), torch.randn(2, 3, 19)]:
            with self.on_weebill():
                result = torch.ops.prepacked.linear_clamp_run(rows, packed)
            self.assert_agrees(result, functional.linear(rows, weights, bias).relu())


class QuantizedTest(PyTorchCase):
    """Each result is within a step of the same operation on the dequantized inputs."""

    def setUp(self):
        super().setUp()
        torch.backends.quantized.engine = "qnnpack"

    def random(self, *shape, scale=0.03, zero_point=3):
        return torch.quantize_per_tensor(torch.randn(shape), scale, zero_point, torch.qint8)

    def weights(self, is_per_channel, *shape):
        if not is_per_channel:
            return self.random(*shape, scale=0.02, zero_point=0)
        scales, zero_points = torch.rand(shape[0]) / 50 + 0.02, torch.zeros(shape[0], dtype=torch.long)
        return torch.quantize_per_channel(torch.randn(shape), scales, zero_points, 0, torch.qint8)

    def assert_within_a_step(self, actual, exact):
        expected = torch.quantize_per_tensor(exact, actual.q_scale(), actual.q_zero_point(), torch.qint8).int_repr()
        self.assertGreater(len(expected.unique()), 30)
        self.assertLessEqual((actual.int_repr().int() - expected.int()).abs().max(), 1)

    def test_convolution(self):
        for is_per_channel in [False, True]:
            for groups in [1, 8]:
                images, bias = self.random(2, 8, 9, 13), torch.randn(8)
                weights = self.weights(is_per_channel, 8, 8 // groups, 3, 3)
                packed = torch.ops.quantized.conv2d_prepack(weights, bias, [1, 1], [1, 1], [1, 1], groups)
                with self.on_weebill():
                    result = torch.ops.quantized.conv2d(images, packed, 0.2, -5)
                exact = functional.conv2d(images.dequantize(), weights.dequantize(), bias, padding=1, groups=groups)
                self.assert_within_a_step(result, exact)

    def test_linear(self):
        rows, weights, bias = self.random(7, 33), self.weights(False, 21, 33), torch.randn(21)
        with self.on_weebill():
            result = torch.ops.quantized.linear(rows, torch.ops.quantized.linear_prepack(weights, bias), 0.2, 1)
        self.assert_within_a_step(result, functional.linear(rows.dequantize(), weights.dequantize(), bias))

    def test_add_and_multiply_run_as_subgraphs(self):
        ops = torch.ops.quantized
        a, b = self.random(2, 5, 7, 9), self.random(2, 5, 7, 9, scale=0.05, zero_point=-9)
        x, y = a.dequantize(), b.dequantize()
        for op, exact in [(ops.add, x + y), (ops.add_relu, (x + y).relu()), (ops.mul, x * y)]:
            with self.subTest(op=str(op)):
                with self.on_weebill(of_runtimes=True):
                    result = op(a, b, 0.04, -2)
                self.assert_within_a_step(result, exact)
