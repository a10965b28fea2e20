"""The arguments that sessions and the functions that save models have in common."""

import os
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


def load(
    model: Source, signature: str | None, memory_limit: int | None, flags: int = 0, cache: FilePath | None = None
) -> Model:
    source = bytes(model) if isinstance(model, bytes | bytearray | memoryview) else encoded(model)
    is_path = isinstance(model, str | os.PathLike)
    return Model(source, is_path, signature or "", memory_limit or 0, flags, encoded(cache or ""))
