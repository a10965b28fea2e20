"""Random ONNX graphs with free sizes and unknown ranks, and what ONNX Runtime makes of them on several feeds."""

from dataclasses import dataclass

import numpy as np
import onnxruntime
from onnx import helper
from onnxruntime.capi.onnxruntime_pybind11_state import Fail, InvalidArgument, RuntimeException

from onnx_net import Net
from random_steps import RUNS, STEPS, Unsuitable

# Above this, a softmax or a square would magnify rounding past any fair tolerance.
LARGEST = 200
OPTIONS = onnxruntime.SessionOptions()
OPTIONS.intra_op_num_threads, OPTIONS.log_severity_level = 1, 4
OPTIONS.graph_optimization_level = onnxruntime.GraphOptimizationLevel.ORT_DISABLE_ALL


@dataclass
class Value:
    arrays: list
    # Whether every engine gets the same bits, so that a comparison or a rounding may follow.
    is_exact: bool = True
    # The largest number on the way to it, which its rounding errors go by.
    magnitude: float = 1
    # How far off it may be besides. Nothing reads such a value.
    slack: float = 0

    def can_be_read(self):
        return self.arrays[0].dtype == np.float32 and self.arrays[0].size and not self.slack


class RandomGraph(Net):
    def __init__(self, seed):
        super().__init__(seed=seed)
        self.opset = self.pick(13, 18, 21)
        self.values, self.read = {}, []
        # A run that ONNX Runtime refuses is still made, to see that the session recovers.
        self.valid_runs = set(range(RUNS))
        self.sizes = {name: self.draw_sizes() for name in "abcde"}
        self.new_input(self.pick(*"abcde", count=self.pick(1, 2, 3, 3, 4, 4, 4, 5)))
        wanted = self.random.integers(3, 13)
        for _ in range(10 * wanted):
            if len(self.nodes) < wanted:
                self.try_step(self.pick(*STEPS))
        while not self.nodes:  # No step suited the first input.
            self.new_input(["a"])
            self.try_step(self.pick(*STEPS))
        made = [name for name in self.values if name not in self.feed]
        self.outputs = [name for name in made if name not in self.read or self.chance(0.15)]

    def chance(self, share=0.5):
        return self.random.random() < share

    def pick(self, *choices, count=None):
        indices = self.random.integers(len(choices), size=count)
        return choices[indices] if count is None else [choices[index] for index in indices]

    def draw_sizes(self):
        """One for each run."""
        first = self.pick(1, 2, 3, 4, 4, 6, 9)
        return [first, *self.pick(0, 1, 1, 2, 3, 7, first, count=RUNS - 1)] if self.chance() else [first] * RUNS

    def eighths(self, *shape):
        """They tie often, and their sums are exact."""
        return np.asarray(self.random.integers(-16, 17, shape) / 8, np.float32)

    def new_input(self, axes):
        """An axis is a name in `sizes`, or a size for each run."""
        axes = [self.sizes[axis] if isinstance(axis, str) else axis for axis in axes]
        return self.fed([self.eighths(*(axis[run] for axis in axes)) for run in range(RUNS)])

    def fed(self, arrays):
        varying = [axis for axis, sizes in enumerate(zip(*map(np.shape, arrays), strict=True)) if len(set(sizes)) > 1]
        name = self.input(arrays[0], [axis for axis in range(arrays[0].ndim) if axis in varying or self.chance(0.2)])
        if self.chance(0.12):
            self.inputs[-1].type.tensor_type.ClearField("shape")
        self.values[name] = Value(arrays)
        return name

    def sizes_of(self, name, axis):
        """Its size in each run."""
        return [
            np.shape(array)[axis] if -np.ndim(array) <= axis < np.ndim(array) else 1
            for array in self.values[name].arrays
        ]

    def take(self, ranks=range(9), exact=False):
        """Mostly the newest value that suits, so that chains form. It gives its name and its first shape."""
        names = [
            name
            for name, value in self.values.items()
            if value.can_be_read() and value.arrays[0].ndim in ranks and value.is_exact >= exact
        ]
        if not names:
            raise Unsuitable
        name = names[-1] if self.chance(0.75) else self.pick(*names)
        self.read.append(name)
        return name, self.values[name].arrays[0].shape

    def try_step(self, step):
        lists = (self.nodes, self.initializers, self.inputs, self.read)
        nodes, initializers, inputs, read = lengths = [len(each) for each in lists]
        try:
            self.slack = 0
            result = step(self)
            sources = [*dict.fromkeys(self.read[read:]), *(each.name for each in self.inputs[inputs:])]
            arrays = self.evaluate(self.nodes[nodes:], self.initializers[initializers:], sources, result)
        except Unsuitable:
            for each in self.inputs[inputs:]:
                del self.values[each.name], self.feed[each.name]
            for each, length in zip(lists, lengths, strict=True):
                del each[length:]
            return
        parents = [self.values[name] for name in sources]
        magnitude = max(np.abs(array).max(initial=0) for array in arrays if array is not None)
        is_exact = step.is_exact and all(parent.is_exact for parent in parents)
        self.values[result] = Value(arrays, is_exact, max(magnitude, *(each.magnitude for each in parents)), self.slack)

    def evaluate(self, nodes, initializers, sources, result):
        types = [helper.np_dtype_to_tensor_dtype(self.values[name].arrays[0].dtype) for name in sources]
        inputs = [helper.make_tensor_value_info(name, kind, None) for name, kind in zip(sources, types, strict=True)]
        graph = helper.make_graph(nodes, "step", inputs, [helper.make_empty_tensor_value_info(result)], initializers)
        model = helper.make_model(graph, opset_imports=[helper.make_opsetid("", self.opset)], ir_version=10)
        session = onnxruntime.InferenceSession(model.SerializeToString(), OPTIONS)
        arrays = [None] * RUNS
        for run in self.valid_runs:
            try:
                (array,) = session.run(None, {name: self.values[name].arrays[run] for name in sources})
            except (Fail, InvalidArgument, RuntimeException):
                continue
            if array.ndim > 6 or array.size > 20000 or not np.all(np.abs(array) <= LARGEST):
                raise Unsuitable
            arrays[run] = array
        valid = {run for run in self.valid_runs if arrays[run] is not None}
        if 0 not in valid or (valid != self.valid_runs and (len(valid) < 3 or self.chance(0.7))):
            raise Unsuitable
        self.valid_runs = valid
        return arrays

    def feed_of(self, run):
        return {name: self.values[name].arrays[run] for name in self.feed}
