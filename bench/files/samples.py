"""Inputs on which to time and to calibrate a model."""

import tempfile
from pathlib import Path

import numpy as np
from numpy.typing import ArrayLike
from onnxruntime import quantization
from PIL import Image, ImageOps

import weebill
from peers import Array, Feed, OnnxRuntime

# Free sizes other than the batch, and inputs that are not data, as speech and text models name them.
SIZES = {"sequence": 576, "sequence_length": 128}
VALUES = {"sr": 16000, "attention_mask": 1, "token_type_ids": 0}


def sample_feed(session: weebill.Session) -> Feed:
    random, feed = np.random.default_rng(1), {}
    for tensor in session.get_inputs():
        shape = [size if isinstance(size, int) else SIZES.get(size or "", 1) for size in tensor.shape or []]
        numbers = random.uniform(-1, 1, shape) if tensor.dtype.kind == "f" else random.integers(0, 100, shape)
        feed[tensor.name] = np.full(shape, VALUES.get(tensor.name, numbers)).astype(tensor.dtype)
    return feed


def photo_crops(folder: Path, mean: ArrayLike, deviation: ArrayLike) -> tuple[list[Array], list[Array]]:
    """Mirrored corners of each photo to calibrate on, and its centre to test on, as NCHW batches of one."""

    def crop(photo: Image.Image, share: float, x: float, y: float) -> Array:
        side = share * min(photo.size)
        left, top = x * (photo.width - side), y * (photo.height - side)
        pixels = np.asarray(photo.resize((224, 224), Image.Resampling.BILINEAR, (left, top, left + side, top + side)))
        return (
            np.array((pixels / 255 - np.array(mean)) / np.array(deviation), np.float32).transpose(2, 0, 1)[None].copy()
        )

    photos = [Image.open(path).convert("RGB") for path in sorted(folder.iterdir())]
    corners = [crop(ImageOps.mirror(photo), 0.8, x, y) for photo in photos for x in (0, 1) for y in (0, 1)]
    return corners, [crop(photo, 0.875, 0.5, 0.5) for photo in photos]


def quantize_with_onnxruntime(model: Path, name: str, samples: list[Array]) -> OnnxRuntime:
    """Its static quantizer, with INT8 weights per channel and ranges by min-max."""
    feeds = iter([{name: sample} for sample in samples])

    class Reader:
        def get_next(self) -> Feed | None:
            return next(feeds, None)

    with tempfile.TemporaryDirectory() as folder:
        quantization.quantize_static(model, Path(folder, "q.onnx"), Reader(), per_channel=True)
        return OnnxRuntime(Path(folder, "q.onnx").read_bytes())
