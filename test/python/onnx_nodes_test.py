"""ONNX's own tests of nodes and of small models. Each passes, or is listed here with the reason why it doesn't."""

import re
import sys
import warnings
from pathlib import Path

import numpy as np
import onnx
import pytest
from onnx import TensorProto, defs, numpy_helper
from onnx.backend.test.case.node import collect_testcases

import seeds
import weebill
from forms import check_other_forms

# Cases that we refuse, and a phrase of the refusal.
REFUSED = {
    r"test_training_dropout(?!_zero)|training_mode": "training mode",
    r"dequantizepacked_iq[123]": "its format, .* is not supported",
}
# Cases whose expected values contradict the specification, and how.
CONTRADICTORY = {
    r"small_log_probability_float(32|64).*expanded(_ver18)?$": "it expects a sum above 1 by less than a step",
    r"averagepool_3d_dilations_large_count_include_pad_is_1_ceil_mode_is_True": "it counts the overhang as padding",
    r"test_bernoulli": "it expects one draw of NumPy's, and any other is as right",
    r"test_dft_inverse": "it expects its own rounding error of 2e-7 where the result is 0",
}
LEFT_OUT_TYPES = "STRING|COMPLEX|FLOAT[468]|INT2"

with warnings.catch_warnings():
    warnings.simplefilter("ignore")
    CASES = collect_testcases(None)


def nodes_of(graph):
    for node in graph.node:
        yield node
        for attribute in node.attribute:
            yield from nodes_of(attribute.g)


def is_on_numbers(case):
    graph = case.model.graph
    types = [value.type.tensor_type.elem_type for value in [*graph.input, *graph.output]]
    return not any(node.domain for node in nodes_of(graph)) and not {0, TensorProto.STRING} & set(types)


def has_left_out_type(case):
    graph = case.model.graph
    types = [value.type.tensor_type.elem_type for value in [*graph.input, *graph.output]]
    return any(re.search(LEFT_OUT_TYPES, TensorProto.DataType.Name(each)) for each in types)


def as_array(value):
    return numpy_helper.to_array(value) if isinstance(value, TensorProto) else np.asarray(value)


def assert_close(ours, theirs, rtol, atol):
    assert (ours.dtype, ours.shape) == (theirs.dtype, theirs.shape)
    if theirs.dtype.name == "bfloat16":  # As ONNX's own runner does.
        np.testing.assert_allclose(ours.astype(np.float32), theirs.astype(np.float32), max(rtol, 2**-6), atol)
    elif theirs.dtype.kind == "f":
        np.testing.assert_allclose(ours, theirs, rtol, atol)
    else:
        assert ours.tolist() == theirs.tolist()


def check(case, change):
    """`change` rewrites the graph, and takes the inputs that it makes constants out of the feed."""
    model = onnx.ModelProto()
    model.CopyFrom(case.model)
    inputs, outputs = case.data_sets[0]
    feed = {value.name: as_array(given) for value, given in zip(model.graph.input, inputs, strict=True)}
    change(model.graph, feed)
    results = weebill.Session(seeds.keep("onnx", model.SerializeToString()), 1).run(None, feed)
    for ours, theirs in zip(results, map(as_array, outputs), strict=True):
        assert_close(ours, theirs, case.rtol, case.atol)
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


def is_ours(case):
    return is_on_numbers(case) and not has_left_out_type(case) and "image_decoder" not in case.name


OURS = [case for case in CASES if is_ours(case)]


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


@pytest.mark.parametrize("case", [case for case in CASES if not is_ours(case)], ids=lambda case: case.name)
def test_others_are_refused_by_name(case):
    with pytest.raises(weebill.Error, match="not supported"):
        weebill.Session(case.model.SerializeToString(), 1)


def test_the_share_that_passes():
    counted = [case for case in CASES if is_on_numbers(case)]
    counted = [case for case in counted if not re.search("train|bernoulli|random|image_decoder", case.name)]
    passing = [case for case in counted if is_ours(case) and not lookup(REFUSED | CONTRADICTORY, case)]
    print(f"{len(passing)} of {len(counted)} pass")
    assert len(passing) >= 0.92 * len(counted) > 1800


def takes_fp64(case):
    """One node, whose inputs of FP32 may all be FP64."""
    graph = case.model.graph
    if (
        len(graph.node) != 1
        or lookup(REFUSED | CONTRADICTORY, case)
        or re.search("Cast|Dropout", graph.node[0].op_type)
    ):
        return False
    schema = defs.get_schema(graph.node[0].op_type, case.model.opset_import[0].version)
    is_fp32 = bool(graph.input) and graph.input[0].type.tensor_type.elem_type == TensorProto.FLOAT
    has_graph = any(attribute.HasField("g") for attribute in graph.node[0].attribute)
    return is_fp32 and not has_graph and "tensor(double)" in schema.inputs[0].types


@pytest.mark.parametrize("case", [case for case in OURS if takes_fp64(case)], ids=lambda case: case.name)
def test_in_fp64(case):
    model = onnx.ModelProto()
    model.CopyFrom(case.model)
    node = model.graph.node[0]
    formals = defs.get_schema(node.op_type, model.opset_import[0].version).inputs
    inputs, outputs = case.data_sets[0]
    feed = {}
    for value, given in zip(model.graph.input, map(as_array, inputs), strict=True):
        formal = formals[min(list(node.input).index(value.name), len(formals) - 1)]
        widens = given.dtype == np.float32 and "tensor(double)" in formal.types
        feed[value.name] = given.astype(np.float64) if widens else given
        value.type.tensor_type.elem_type = onnx.helper.np_dtype_to_tensor_dtype(feed[value.name].dtype)
    for value in model.graph.output:
        value.ClearField("type")
    results = weebill.Session(model.SerializeToString(), 1, check=True).run(None, feed)
    for ours, theirs in zip(results, map(as_array, outputs), strict=True):
        # What is expected has FP32's errors.
        slack = 1e-5 * np.abs(theirs[np.isfinite(theirs)]).max(initial=0) if theirs.dtype == np.float32 else 0
        assert_close(ours.astype(theirs.dtype), theirs, case.rtol, max(case.atol, slack))


def test_the_docs_list_the_operators_that_are_left_out():
    page = (Path(__file__).parents[2] / "docs/operators.md").read_text()
    listed = set(re.search(r"## ONNX.*?```\n(.*?)```", page, re.DOTALL)[1].split())
    missing = set()
    for name in {schema.name for schema in defs.get_all_schemas() if not schema.domain}:
        graph = onnx.helper.make_graph(
            [onnx.helper.make_node(name, [], ["y"])], "", [], [onnx.ValueInfoProto(name="y")]
        )
        with pytest.raises(weebill.Error) as refusal:
            weebill.Session(onnx.helper.make_model(graph).SerializeToString()).run(None, {"none": 0})
        missing |= {name} if "has operators that are not supported" in str(refusal.value) else set()
    assert missing == listed


OLD_TESTS = Path(sys.prefix, "old-onnx/onnx/backend/test/data")


@pytest.mark.parametrize("kind", ["pytorch-converted", "pytorch-operator", "simple"])
def test_old_models(kind):
    if not OLD_TESTS.exists():
        pytest.skip("scripts/install-python fetches these models")
    folders = [each for each in (OLD_TESTS / kind).iterdir() if not re.search("strnorm|gradient", each.name)]
    assert len(folders) > 10
    for folder in folders:
        print(folder.name)
        model = onnx.load(folder / "model.onnx")
        if any(value.type.HasField("sequence_type") for value in model.graph.output):
            continue
        inputs, outputs = (
            [as_array(onnx.load_tensor(file)) for file in sorted(folder.glob(f"test_data_set_0/{side}_*.pb"))]
            for side in ("input", "output")
        )
        session = weebill.Session(seeds.keep("onnx", model.SerializeToString()), 1)
        feed = {port.name: value for port, value in zip(session.get_inputs(), inputs, strict=True)}
        for ours, theirs in zip(session.run(None, feed), outputs, strict=True):
            assert_close(ours, theirs, 1e-3, 1e-7)
        check_other_forms(model.SerializeToString(), feed)
