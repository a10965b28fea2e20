"""The functions that write a .weebill file. It appears whole or not at all."""

import os
from collections.abc import Iterable, Mapping, Sequence
from typing import Literal, NamedTuple, TypeAlias

from numpy.typing import ArrayLike
from tqdm import tqdm

from weebill._arguments import FilePath, Source, encoded, listed, load, thread_count
from weebill._native import Calibration, Error
from weebill._ports import Ports

Sample: TypeAlias = Mapping[str, ArrayLike] | tuple[ArrayLike, ...] | ArrayLike


class LayerError(NamedTuple):
    name: str
    operator: str
    snr_db: float
    """The signal-to-noise ratio of the layer by itself."""


def convert(
    model: Source,
    output: FilePath,
    *,
    fp16: bool = False,
    weights: Source | None = None,
    inputs: Sequence[str] = (),
    outputs: Sequence[str] = (),
    signature: str | None = None,
    memory_limit: int | None = None,
) -> None:
    """Saves the optimized model. `fp16` rounds its weights, which halves the file. The rest is as for Session."""
    load(model, weights, inputs, outputs, signature, memory_limit).save(encoded(output), fp16)


def _as_feed(sample: Sample, inputs: Ports) -> Mapping[str, ArrayLike]:
    names = [tensor.name for tensor in inputs.tensors]
    if isinstance(sample, Mapping):
        return sample
    if not isinstance(sample, tuple) and len(names) == 1:
        return {names[0]: sample}
    if not isinstance(sample, tuple | list) or len(sample) != len(names):
        raise Error(f"it must be a mapping, or a tuple of {len(names)} arrays")
    return dict(zip(names, sample, strict=True))


def quantize(
    model: Source,
    output: FilePath,
    samples: Iterable[Sample] = (),
    *,
    scheme: Literal["int8", "uint8", "dynamic", "int4"] = "int8",
    percentile: float = 100,
    keep_float: Sequence[str] = (),
    threads: int = 0,
    weights: Source | None = None,
    inputs: Sequence[str] = (),
    outputs: Sequence[str] = (),
    signature: str | None = None,
    memory_limit: int | None = None,
) -> list[LayerError]:
    """Saves a model that computes on integers, and returns each layer's error, worst first.

    Args:
        samples: Read once, one at a time. Each is an array, or for several inputs a tuple of them or a mapping by name.
        scheme: "dynamic", of 8 bits, and "int4" take no samples, and suit transformers.
        percentile: The share of a tensor's numbers that its range holds. 100 is min-max.
        keep_float: The names of nodes to leave in FP32.
    """
    loaded = load(model, weights, inputs, outputs, signature, memory_limit)
    ports = Ports("input", loaded.inputs(), loaded)
    kept = [os.fsencode(name) for name in listed(keep_float)]
    calibration = Calibration(loaded, thread_count(threads), scheme, percentile, kept)
    for index, sample in enumerate(tqdm(samples, "Calibrating", leave=False, disable=None)):
        try:
            calibration.add(ports.readable(_as_feed(sample, ports)))
        except Error as error:
            raise Error(f"sample {index}: {error}") from None
    return [LayerError(*layer) for layer in calibration.save(encoded(output))]
