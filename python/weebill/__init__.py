"""Runs and shrinks neural networks on the CPU."""

from weebill._backends import backends
from weebill._metadata import ModelMetadata
from weebill._native import Error
from weebill._native import version as __version__
from weebill._ports import Tensor
from weebill._saving import LayerError, convert, quantize
from weebill._session import Session, UncheckedNode

__all__ = [
    "Error",
    "LayerError",
    "ModelMetadata",
    "Session",
    "Tensor",
    "UncheckedNode",
    "__version__",
    "backends",
    "convert",
    "quantize",
]
