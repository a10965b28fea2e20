"""torchvision's networks with seeded parameters, in the forms in which the two frameworks reach XNNPACK."""

import io

import onnxruntime
import torch
import torchvision
from torch.utils.mobile_optimizer import optimize_for_mobile


def seeded_model(name: str, size: int = 96) -> torch.nn.Module:
    """Its logits are of order 1. With torchvision's own initial weights they are so near 0 that any result agrees."""
    torch.manual_seed(1)
    model = torchvision.models.get_model(name).eval()
    with torch.no_grad():
        for layer in model.modules():
            if isinstance(layer, torch.nn.Conv2d | torch.nn.Linear):
                torch.nn.init.kaiming_normal_(layer.weight)
            if isinstance(layer, torch.nn.BatchNorm2d):
                layer.train().momentum = None
                layer.weight.uniform_(0.5, 1)
            if isinstance(getattr(layer, "bias", None), torch.Tensor):
                layer.bias.normal_(0.1, 0.1)
            if hasattr(layer, "layer_scale"):
                layer.layer_scale.uniform_(0.1, 0.5)
        if any(isinstance(layer, torch.nn.BatchNorm2d) for layer in model.modules()):
            model(torch.randn(8, 3, size, size))  # Settles their statistics.
    return model.eval()


def for_mobile(model: torch.nn.Module) -> torch.nn.Module:
    return optimize_for_mobile(torch.jit.script(model))


def to_onnx(model: torch.nn.Module, example: torch.Tensor) -> bytes:
    """The shape is fixed: the provider takes no image of unknown size, and its Gemm takes an unknown batch for 1."""
    file = io.BytesIO()
    torch.onnx.export(model, example, file, input_names=["x"], opset_version=13)
    return file.getvalue()


def onnx_session(model: bytes | str, uses_xnnpack: bool, threads: int = 1) -> onnxruntime.InferenceSession:
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = 1  # The provider has a pool of its own.
    provider = [("XnnpackExecutionProvider", {"intra_op_num_threads": threads})] if uses_xnnpack else []
    return onnxruntime.InferenceSession(model, options, providers=[*provider, "CPUExecutionProvider"])
