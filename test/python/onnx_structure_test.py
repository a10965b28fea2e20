"""ONNX's functions, branches, and initializers that are sparse or are defaults."""

import json

import numpy as np
import onnx
import pytest
from onnx import AttributeProto, TensorProto, helper, numpy_helper

import weebill
from onnx_net import Net

every = pytest.mark.parametrize


def node(kind, inputs, outputs="y", refers=None, **attributes):
    made = helper.make_node(kind, inputs.split(","), outputs.split(","), **attributes)
    for name, (reference, kind_of_attribute) in (refers or {}).items():
        made.attribute.add(name=name, ref_attr_name=reference, type=kind_of_attribute)
    return made


def branch(*nodes):
    return helper.make_graph(nodes, "branch", [], [helper.make_tensor_value_info("t", TensorProto.FLOAT, None)])


def function(name, inputs, *nodes, opset=21, **more):
    opsets = [helper.make_opsetid("", opset), helper.make_opsetid("local", 1)]
    return helper.make_function("local", name, inputs.split(","), ["y"], nodes, opsets, **more)


class Extended(Net):
    def __init__(self, *functions, sparse=()):
        super().__init__()
        self.functions, self.sparse = functions, sparse

    def model(self, *outputs):
        model = super().model(*outputs)
        model.opset_import.append(helper.make_opsetid("local", 1))
        model.functions.extend(self.functions)
        model.graph.sparse_initializer.extend(self.sparse)
        return model


def test_functions_with_attributes_defaults_and_optional_inputs():
    slope = {"alpha": ("slope", AttributeProto.FLOAT)}
    net = Extended(
        function("Leaky", "x", node("LeakyRelu", "x", refers=slope), attributes=["slope"]),
        function(
            "Outer",
            "x,low",
            node("Clip", "x,low", "x0"),
            node("Leaky", "x0", domain="local", refers={"slope": ("steepness", AttributeProto.FLOAT)}),
            attribute_protos=[helper.make_attribute("steepness", 0.25)],
        ),
    )
    x = net.input((2, 5), free=[0])
    net.check(
        net.Leaky(x, domain="local"),
        net.Leaky(x, domain="local", slope=0.5),
        net.Outer(x, domain="local"),
        net.Outer(x, -0.5, domain="local", steepness=2.0),
    )


def test_a_function_has_its_own_opset_overloads_and_branches():
    softmaxes = [function("F", "x", node("Softmax", "x"), opset=opset, overload=str(opset)) for opset in (11, 13)]
    leaky = node("LeakyRelu", "x", "t", refers={"alpha": ("slope", AttributeProto.FLOAT)})
    choice = node("If", "c", then_branch=branch(leaky), else_branch=branch(node("Neg", "x", "t")))
    net = Extended(*softmaxes, function("G", "c,x", choice, attributes=["slope"]))
    x = net.input(-np.ones((1, 2, 4), np.float32))
    outputs = [net.F(x, domain="local") for _ in softmaxes]
    net.nodes[0].overload, net.nodes[1].overload = "11", "13"
    outputs.append(net.G(net.input(np.array(True)), x, domain="local", slope=3.0))
    assert [y.flat[0] for y in net.run(*outputs)] == [1 / 8, 1 / 4, -3]


def test_functions_that_cannot_be_inlined():
    def call(name, x="x", y="y"):
        return node(name, x, y, domain="local")

    doubling = [function(f"F{i or ''}", "x", call(f"F{i + 1}", y="t"), call(f"F{i + 1}", "t")) for i in range(40)]
    chain = [function(f"F{i or ''}", "x", call(f"F{i + 1}")) for i in range(100)]
    for phrase, functions in {
        "F calls itself": [function("F", "x", call("G")), function("G", "x", call("F"))],
        "limit of 1000000 nodes": [*doubling, function("F40", "x", node("Identity", "x"))],
        "limit of 64": chain,
        'StringSplit in "y"': [function("F", "x", node("StringSplit", "x"))],
        "Relu of version 99": [function("F", "x", node("Relu", "x"), opset=99)],
        r'"n0/y" \(Relu\): nothing gives the value "x0"': [function("F", "x", node("Relu", "x0"))],
    }.items():
        net = Extended(*functions)
        with pytest.raises(weebill.Error, match=phrase):
            net.run(net.F(net.input((1,)), domain="local"))


def sparse(indices, dtype=np.float32):
    values = numpy_helper.from_array(np.arange(1, len(indices) + 1).astype(dtype), "w")
    return helper.make_sparse_tensor(values, numpy_helper.from_array(np.array(indices, np.int64)), [2, 3])


@every("dtype", [np.float32, np.float16, np.int8])
@every("indices", [[1, 5], [[0, 1], [1, 2]], []])
def test_sparse_tensors(indices, dtype):
    net = Extended(sparse=[sparse(indices, dtype)])
    expected = np.array([[0, 1, 0], [0, 0, 2]], dtype) * dtype(bool(indices))
    for dense in net.run(net.Identity("w"), net.Constant(sparse_value=sparse(indices, dtype))):
        np.testing.assert_array_equal(dense, expected, strict=True)


def test_a_sparse_index_out_of_range():
    net = Extended(sparse=[sparse([6])])
    with pytest.raises(weebill.Error, match="index 6 lies outside"):
        net.run(net.Neg("w"))


def test_a_name_in_a_branch_is_its_own():
    net = Net()
    x, condition = net.input(np.float32([1, -2])), net.input(np.array(True))
    inner = node(
        "If", condition, "t", then_branch=branch(node("Relu", x, "t")), else_branch=branch(node("Abs", x, "t"))
    )
    other = branch(node("Neg", x, "u"), node("Add", "u,u", "t"))
    net.nodes += [node("If", condition, "u", then_branch=branch(inner), else_branch=other), node("Neg", "u", "t")]
    assert net.run("t")[0].tolist() == [-1, 0]


FAILING = {
    r"Gather.*index 3": lambda net: net.Gather([1.0], [3]),
    r"Add.*don't broadcast": lambda net: net.Add([1.0, 2.0], [1.0, 2.0, 3.0]),
    r"Reshape.*can't become": lambda net: net.Add("x0", net.Reshape([1.0, 2.0], [3])),
    r"Transpose.*shape": lambda net: net.Transpose("x0", perm=[1, 0]),
}


@every("side", [True, False])
@every("phrase", FAILING)
def test_a_branch_that_can_only_fail_does_so_when_it_is_taken(phrase, side):
    net, bad, good = Net(), Net(prefix="a"), Net(prefix="b")
    x, condition = net.input((3,)), net.input(np.array(not side))
    graphs = [bad.graph(FAILING[phrase](bad)), good.graph(good.Neg(x))][:: 1 if side else -1]
    file = net.file(net.Relu(net.If(condition, then_branch=graphs[0], else_branch=graphs[1])))
    for optimize in (True, False):
        session = weebill.Session(file, optimize=optimize)
        with pytest.raises(weebill.Error, match=phrase):
            session.run(None, net.feed | {condition: np.array(side)})
        np.testing.assert_array_equal(session.run(None, net.feed)[0], np.maximum(-net.feed[x], 0))


def test_a_branch_must_name_values_that_exist():
    net = Net()
    x, condition = net.input((3,)), net.input(np.array(True))
    y = net.If(condition, then_branch=branch(node("Neg", x, "t")), else_branch=branch(node("Neg", "gone", "t")))
    with pytest.raises(weebill.Error, match='nothing gives the value "gone"'):
        weebill.Session(net.file(y))


def with_defaults(ir_version=10):
    """y = (x * w + b) in the shape s, where all but x have initializers."""
    net = Net()
    x, w, b = net.input(np.float32([[1, 2]])), net.input((2, 2), name="w"), net.input((2,), free=[0], name="b")
    sizes = net.input(np.array([2]), free=[0], name="s")
    for name, value in {w: np.eye(2, dtype=np.float32), b: np.float32([10, 20]), sizes: np.array([2])}.items():
        net.initializers.append(numpy_helper.from_array(value, name))
    model = net.model(net.Reshape(net.Add(net.MatMul(x, w), b), sizes))
    model.ir_version = ir_version
    return model, {x: net.feed[x]}


@every("options", [{}, {"optimize": False}, {"check": True}, {"backends": ["reference"]}])
def test_an_input_overrides_its_initializer(options, tmp_path):
    model, feed = with_defaults()
    onnx.save(model, tmp_path / "m.onnx", save_as_external_data=True, location="w.bin", size_threshold=0)
    session = weebill.Session(tmp_path / "m.onnx", **options)
    for file in tmp_path.iterdir():
        file.unlink()
    assert [tensor.name for tensor in session.get_inputs()] == ["x0"]
    assert [tensor.name for tensor in session.get_overridable_initializers()] == ["w", "b", "s"]
    for overrides, expected in [
        ({}, [11, 22]),
        ({"b": [1]}, [2, 3]),
        ({}, [11, 22]),
        ({"w": np.float32([[0, 1], [1, 0]])}, [12, 21]),
        ({"s": [2, 1], "b": [0, 1]}, [[1], [3]]),
        ({}, [11, 22]),
    ]:
        assert session.run(None, feed | overrides)[0].tolist() == expected
    assert session.clone().run(None, feed | {"b": [1]})[0].tolist() == [2, 3]


def test_an_override_that_is_refused_leaves_the_session_working():
    model, feed = with_defaults()
    session = weebill.Session(model.SerializeToString())
    for phrase, overrides in {
        "must have the shape": {"w": [1]},
        "must be float32": {"w": np.eye(2)},
        "don't broadcast": {"b": [1, 2, 3]},
    }.items():
        with pytest.raises(weebill.Error, match=phrase):
            session.run(None, feed | overrides)
        assert session.run(None, feed)[0].tolist() == [11, 22]
    with pytest.raises(weebill.Error, match='no input "b"'):
        weebill.Session(with_defaults(ir_version=3)[0].SerializeToString()).run(None, feed | {"b": [1]})


def test_the_command_overrides_only_what_it_is_given(command, tmp_path):
    model, feed = with_defaults()
    onnx.save(model, tmp_path / "m.onnx")
    np.save(tmp_path / "x.npy", feed["x0"])
    np.save(tmp_path / "w.npy", 2 * np.eye(2, dtype=np.float32))
    for arguments, expected in [([], [11, 22]), (["w=w.npy"], [12, 24])]:
        (run,) = json.loads(command("run", "m.onnx", "x.npy", *arguments, "--json").stdout)["runs"]
        assert run["outputs"][0]["values"] == expected
    nodes = json.loads(command("bench", "m.onnx", "--runs=1", "--profile", "--json").stdout)["profile"]
    assert [each["op"] for each in nodes] == ["fully_connected", "reshape"]


def test_a_branch_past_the_memory_limit_fails_only_if_it_is_taken():
    net = Net()
    x = net.input((2,))
    huge = branch(node("Constant", "", "n", value_ints=[2**20, 2**20]), node("ConstantOfShape", "n", "t"))
    del huge.node[0].input[:]
    net.check(net.If(net.input(np.array(False)), then_branch=huge, else_branch=branch(node("Neg", x, "t"))))
