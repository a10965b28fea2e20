"""The arguments that sessions and the functions that save models have in common."""

import os
from collections.abc import Sequence
from typing import TypeAlias

from weebill._native import Error, Model

FilePath: TypeAlias = str | os.PathLike[str]
Source: TypeAlias = FilePath | bytes | bytearray | memoryview

_MOST_THREADS = 1024


def encoded(path: FilePath) -> bytes:
    if b"\0" in (result := os.fsencode(path)):
        raise Error("a path has a null character")
    return result


def thread_count(threads: int) -> int:
    if not 0 <= threads <= _MOST_THREADS:
        raise Error(f"threads is {threads}, and must be from 0 to {_MOST_THREADS}")
    return threads


def listed(names: Sequence[str]) -> list[str]:
    return [names] if isinstance(names, str) else list(names)


def _bytes_and_is_path(source: Source) -> tuple[bytes, bool]:
    return (bytes(source), False) if isinstance(source, bytes | bytearray | memoryview) else (encoded(source), True)


def load(
    model: Source,
    weights: Source | None,
    inputs: Sequence[str],
    outputs: Sequence[str],
    signature: str | None,
    memory_limit: int | None,
    flags: int = 0,
    cache: FilePath | None = None,
) -> Model:
    files = _bytes_and_is_path(model), _bytes_and_is_path("" if weights is None else weights)
    starts, ends = ([encoded(name) for name in listed(names)] for names in (inputs, outputs))
    return Model(*files, starts, ends, signature or "", memory_limit or 0, flags, encoded(cache or ""))
