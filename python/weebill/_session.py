import copy
import os
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from weebill._native import Error, Model, Runner

# In the order of weebill_type.
_DTYPES = ["void", "float32", "float16", "int8", "uint8", "int16", "int32", "int64", "bool"]
_MOST_THREADS = 1024


@dataclass(frozen=True)
class Tensor:
    """A model's input or output."""

    name: str
    shape: list[int | str | None] | None
    """A free size is its name, or None. A free rank is None."""
    dtype: np.dtype[Any]
    quantization: tuple[float, int] | None
    """The scale and the zero point."""
    alias: str | None
    """A TFLite signature's name for it."""

    @property
    def type(self) -> str:
        """As ONNX writes it, such as "tensor(float)"."""
        return f"tensor({self.dtype.name.replace('float32', 'float')})"

    def _readable(self, value: ArrayLike) -> NDArray[Any]:
        """Dense and aligned. Python's own numbers are converted, but an array must have the type already."""
        try:
            array = np.asarray(value)
        except (TypeError, ValueError) as error:
            raise Error(f'the input "{self.name}" is no array: {error}') from error
        if hasattr(value, "dtype"):
            fits = array.dtype.newbyteorder("=") == self.dtype
        else:
            fits = array.dtype.kind in "biuf" and (self.dtype.kind == "f" or np.all(array.astype(self.dtype) == array))
        if not fits:
            raise Error(f'the input "{self.name}" must be {self.dtype.name}, not {array.dtype.name}')
        return np.array(array, self.dtype, order="C")


class _Ports:
    def __init__(self, kind: str, descriptions: list[Any]) -> None:
        self.kind = kind
        self.tensors = [
            Tensor(name, shape, np.dtype(_DTYPES[element]), (scale, zero_point) if scale else None, alias or None)
            for name, alias, element, shape, scale, zero_point in descriptions
        ]
        self.all = list(range(len(self.tensors)))
        self._places = {tensor.alias: place for place, tensor in enumerate(self.tensors) if tensor.alias}
        self._places |= {tensor.name: place for place, tensor in enumerate(self.tensors)}

    def find(self, name: str) -> int:
        try:
            return self._places[name]
        except KeyError:
            names = ", ".join(f'"{tensor.name}"' for tensor in self.tensors)
            raise Error(f'the model has no {self.kind} "{name}". It has {names or "none"}') from None


class Session:
    """A model, ready to run. Calls from several threads take turns."""

    def __init__(
        self,
        model: str | os.PathLike[str] | bytes | bytearray | memoryview,
        threads: int = 0,
        *,
        signature: str | None = None,
        memory_limit: int | None = None,
        optimize: bool = True,
    ) -> None:
        """Loads a file, or a file's contents.

        `threads` is by default one for each processor. `signature` picks a TFLite signature in place of the main
        subgraph. `memory_limit` is the most bytes that the model's tensors may take, by default 8 GiB.
        """
        if not 0 <= threads <= _MOST_THREADS:
            raise Error(f"threads is {threads}, and must be from 0 to {_MOST_THREADS}")
        source = bytes(model) if isinstance(model, bytes | bytearray | memoryview) else os.fsencode(model)
        is_path = isinstance(model, str | os.PathLike)
        if is_path and b"\0" in source:
            raise Error("the model's path has a null character")
        self._model = Model(source, is_path, signature or "", memory_limit or 0, optimize)
        self._threads = threads
        self._runner = Runner(self._model, threads)
        self._inputs = _Ports("input", self._model.inputs())
        self._outputs = _Ports("output", self._model.outputs())

    def get_inputs(self) -> list[Tensor]:
        return list(self._inputs.tensors)

    def get_outputs(self) -> list[Tensor]:
        return list(self._outputs.tensors)

    def run(self, output_names: Sequence[str] | None, input_feed: Mapping[str, ArrayLike]) -> list[NDArray[Any]]:
        """Gives the outputs that are named, or all of them. It releases the GIL while the model runs."""
        wanted = [self._outputs.find(name) for name in output_names] if output_names else self._outputs.all
        values: list[Any] = [None] * len(self._inputs.all)
        for name, value in input_feed.items():
            values[self._inputs.find(name)] = value
        outputs = self._runner.run(wanted, values) if len(input_feed) == len(values) else None
        return self._run_converted(wanted, values, len(input_feed)) if outputs is None else outputs

    def reset(self) -> None:
        """Puts the state of a recurrent model back to zeros."""
        self._runner.reset()

    def clone(self) -> "Session":
        """Another session on the same weights, with its own state and threads, that can run at the same time."""
        other = copy.copy(self)
        other._runner = Runner(self._model, self._threads)
        return other

    def _run_converted(self, wanted: list[int], values: list[Any], given: int) -> list[NDArray[Any]]:
        pairs = list(zip(self._inputs.tensors, values, strict=True))
        if missing := ", ".join(f'"{tensor.name}"' for tensor, value in pairs if value is None):
            raise Error(f"these inputs have not been given: {missing}")
        if given != len(values):
            raise Error("an input is given twice, by its name and by its alias")
        outputs = self._runner.run(wanted, [tensor._readable(value) for tensor, value in pairs])
        assert outputs is not None
        return outputs
