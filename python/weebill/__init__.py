"""Runs ONNX and TFLite models on the CPU."""

from weebill._native import Error
from weebill._native import version as __version__
from weebill._session import Session, Tensor

__all__ = ["Error", "Session", "Tensor", "__version__"]
