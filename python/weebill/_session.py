import copy
import warnings
from collections.abc import Mapping, Sequence
from typing import Any, Literal

from numpy.typing import ArrayLike, NDArray

from weebill._arguments import FilePath, Source, encoded, load, thread_count
from weebill._native import Backends, Runner
from weebill._ports import Ports, Tensor


class Session:
    """A model, ready to run. Calls from several threads take turns."""

    def __init__(
        self,
        model: Source,
        threads: int = 0,
        *,
        signature: str | None = None,
        memory_limit: int | None = None,
        optimize: bool = True,
        winograd: bool = True,
        precision: Literal["fp32", "bf16", "fp16"] = "fp32",
        cache: FilePath | None = None,
        verify: bool = True,
        backends: Sequence[str] = ("cpu",),
        backend_paths: Sequence[FilePath] = (),
        check: bool = False,
    ) -> None:
        """Loads an ONNX, TFLite or .weebill file, or such a file's contents.

        Args:
            threads: By default, one for each processor.
            signature: The TFLite signature to run, in place of the main subgraph.
            memory_limit: The most bytes that the model's tensors may take, by default 8 GiB.
            winograd: Whether 3x3 convolutions may use Winograd's algorithm, which is faster and rounds more.
            precision: What to multiply in, if the CPU can.
            cache: A folder in which to keep a .weebill model's packed weights.
            verify: Whether to check the checksums of those weights and of the model's.
            backends: In order of preference: "cpu", "reference", or a plug-in's name.
            backend_paths: The folders whose plug-ins to load. Each that is skipped gets a warning.
            check: Whether a run compares each node with the reference backend, and fails at the first that strays.
        """
        self._model = load(model, signature, memory_limit, optimize, verify, precision, cache, winograd)
        chosen = Backends(list(backends), [encoded(path) for path in backend_paths])
        for problem in chosen.problems():
            warnings.warn(problem, RuntimeWarning, stacklevel=2)
        self._arguments = (self._model, thread_count(threads), chosen, check)
        self._runner = Runner(*self._arguments)
        self._inputs = Ports("input", self._model.inputs())
        self._outputs = Ports("output", self._model.outputs())

    @property
    def precision(self) -> str:
        """The one that runs, which is "fp32" if the CPU lacks the one that was asked for."""
        return self._model.precision()

    def get_inputs(self) -> list[Tensor]:
        return list(self._inputs.tensors)

    def get_outputs(self) -> list[Tensor]:
        return list(self._outputs.tensors)

    def run(self, output_names: Sequence[str] | None, input_feed: Mapping[str, ArrayLike]) -> list[NDArray[Any]]:
        """Gives the outputs that are named, or all of them. It releases the GIL while the model runs."""
        wanted = [self._outputs.find(name) for name in output_names] if output_names else self._outputs.all
        values = self._inputs.arrange(input_feed)
        outputs = self._runner.run(wanted, values) if len(input_feed) == len(values) else None
        if outputs is None:
            outputs = self._runner.run(wanted, self._inputs.readable(input_feed))
        assert outputs is not None
        return outputs

    def reset(self) -> None:
        """Puts the state of a recurrent model back to zeros."""
        self._runner.reset()

    def clone(self) -> "Session":
        """Another session on the same weights, with its own state and threads, that can run at the same time."""
        other = copy.copy(self)
        other._runner = Runner(*self._arguments)
        return other
