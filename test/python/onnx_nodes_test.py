"""ONNX's own node tests. Those that use only the operators in the docs and our types must pass."""

import re
import warnings
from pathlib import Path

import numpy as np
import onnx
import pytest
from onnx import TensorProto, numpy_helper
from onnx.backend.test.case.node import collect_testcases

import seeds
import weebill
from forms import check_other_forms

PAGE = (Path(__file__).parents[2] / "docs/operators.md").read_text()
OPERATORS = set(re.search(r"## ONNX.*?```\n(.*?)```", PAGE, re.DOTALL)[1].split())
TYPES = {getattr(TensorProto, name) for name in ("FLOAT", "FLOAT16", "INT8", "UINT8", "INT32", "INT64", "BOOL")}

# Cases of our operators and types that we refuse, and a phrase of the refusal.
REFUSED = {r"test_training_dropout(?!_zero)|training_mode": "training mode"}
# Cases whose expected values contradict the specification, and how.
CONTRADICTORY = {
    r"small_log_probability_float32.*expanded": "it expects its FP32 ReduceSum to give 1 + 3e-8, which FP32 can't hold",
    r"averagepool_3d_dilations_large_count_include_pad_is_1_ceil_mode_is_True": "it counts the overhang as padding",
    r"test_bernoulli": "it expects one draw of NumPy's, and any other is as right",
    r"test_dft_inverse": "it expects its own rounding error of 2e-7 where the result is 0",
}

with warnings.catch_warnings():
    warnings.simplefilter("ignore")
    CASES = collect_testcases(None)


def is_ours(graph):
    types = [value.type.tensor_type.elem_type for value in [*graph.input, *graph.output]]
    for node in graph.node:
        if node.op_type not in OPERATORS or node.domain:
            return False
        for attribute in node.attribute:
            if attribute.HasField("g") and not is_ours(attribute.g):
                return False
            types += [attribute.t.data_type] if attribute.HasField("t") else []
            types += [attribute.i] if attribute.name == "to" else []
    return TYPES.issuperset(types)


def as_array(value):
    return numpy_helper.to_array(value) if isinstance(value, TensorProto) else np.asarray(value)


def check(case, change):
    """`change` rewrites the graph, and takes the inputs that it makes constants out of the feed."""
    model = onnx.ModelProto()
    model.CopyFrom(case.model)
    inputs, outputs = case.data_sets[0]
    feed = {value.name: as_array(given) for value, given in zip(model.graph.input, inputs, strict=True)}
    change(model.graph, feed)
    results = weebill.Session(seeds.keep("onnx", model.SerializeToString()), 1).run(None, feed)
    for ours, theirs in zip(results, map(as_array, outputs), strict=True):
        assert (ours.dtype, ours.shape) == (theirs.dtype, theirs.shape)
        np.testing.assert_allclose(ours, theirs, case.rtol if theirs.dtype.kind == "f" else 0, case.atol)
    if change is with_constants:
        check_other_forms(model.SerializeToString(), feed)


def as_given(graph, feed):
    pass


def with_constants(graph, feed):
    """As in real models, where weights and sizes are not inputs."""
    graph.initializer.extend(numpy_helper.from_array(feed.pop(value.name), value.name) for value in graph.input[1:])


def with_free_batch(graph, feed):
    with_constants(graph, feed)
    for value in graph.input[:1]:
        for size in value.type.tensor_type.shape.dim[:1]:
            size.dim_param = "batch"


def without_shapes(graph, feed):
    for value in graph.input:
        value.type.tensor_type.ClearField("shape")


def lookup(table, case):
    return next((reason for pattern, reason in table.items() if re.search(pattern, case.name)), None)


OURS = [case for case in CASES if is_ours(case.model.graph) and case.model.opset_import[0].version >= 7]
OTHERS = [case for case in CASES if not any(case is ours for ours in OURS)]


@pytest.mark.parametrize("change", [as_given, with_constants, with_free_batch, without_shapes])
@pytest.mark.parametrize("case", OURS, ids=lambda case: case.name)
def test_ours(case, change):
    if phrase := lookup(REFUSED, case):
        with pytest.raises(weebill.Error, match=phrase):
            check(case, change)
    elif lookup(CONTRADICTORY, case):
        with pytest.raises(AssertionError, match="Not equal to tolerance"):
            check(case, change)
    else:
        check(case, change)


def test_nearly_all_of_ours_pass():
    passing = [case for case in OURS if not lookup(REFUSED | CONTRADICTORY, case)]
    print(f"{len(passing)} of {len(OURS)} pass, and there are {len(OTHERS)} others")
    assert len(OPERATORS) == 138
    assert len(passing) >= 0.985 * len(OURS) > 900


@pytest.mark.parametrize("case", OTHERS, ids=lambda case: case.name)
def test_others_are_refused_or_right(case):
    try:
        weebill.Session(case.model.SerializeToString(), 1)
    except weebill.Error as error:
        assert re.search("not supported|oldest supported", str(error))
    else:
        check(case, as_given)
