"""Small ONNX models, written as calls."""

import numpy as np
from onnx import TensorProto, helper, numpy_helper, shape_inference

import seeds
import weebill
from forms import check_other_forms
from peers import OnnxRuntime, error_in_fp32


class Net:
    """net.Relu(x) adds a node and gives its output's name. An operand that is no name becomes an initializer."""

    def __init__(self, opset=21, seed=1, prefix=""):
        self.opset, self.prefix, self.random = opset, prefix, np.random.default_rng(seed)
        self.nodes, self.inputs, self.initializers, self.feed = [], [], [], {}

    def normal(self, *shape):
        return self.random.standard_normal(shape).astype(np.float32)

    def input(self, value, free=(), name=None):
        """Takes a shape or an array. The axes in `free` have no fixed size."""
        value = self.normal(*value) if isinstance(value, tuple) else value
        name = name or f"x{len(self.inputs)}"
        shape = [f"{name}_{axis}" if axis in free else size for axis, size in enumerate(value.shape)]
        self.inputs.append(helper.make_tensor_value_info(name, helper.np_dtype_to_tensor_dtype(value.dtype), shape))
        self.feed[name] = value
        return name

    def unranked(self, value):
        """An input that declares no shape."""
        name = self.input(value)
        self.inputs[-1].type.tensor_type.ClearField("shape")
        return name

    def operand(self, value):
        if isinstance(value, str):
            return value
        array = np.asarray(value)
        array = array.astype(np.float32) if array.dtype == np.float64 else array
        self.initializers.append(numpy_helper.from_array(array, f"{self.prefix}c{len(self.initializers)}"))
        return self.initializers[-1].name

    def nibbles(self, kind, *shape):
        """A random initializer of INT4 or UINT4."""
        name, contents = f"{self.prefix}c{len(self.initializers)}", self.random.bytes((int(np.prod(shape)) + 1) // 2)
        self.initializers.append(
            TensorProto(name=name, data_type=getattr(TensorProto, kind), dims=shape, raw_data=contents)
        )
        return name

    def __getattr__(self, op_type):
        def add(*inputs, outputs=1, **attributes):
            name = f"{self.prefix}n{len(self.nodes)}"
            results = [f"{name}_{index}" for index in range(outputs)]
            self.nodes.append(helper.make_node(op_type, map(self.operand, inputs), results, name, **attributes))
            return results[0] if outputs == 1 else results

        return add

    def loop(self, count, condition, values, body, types=None):
        """body(net, number, *values) gives whether to go on, the next values, and any records."""
        inner = Net(prefix=f"{self.prefix}n{len(self.nodes)}_")
        types = types or [helper.make_tensor_type_proto(TensorProto.FLOAT, None)] * len(values)
        types = [helper.make_tensor_type_proto(each, []) for each in (TensorProto.INT64, TensorProto.BOOL)] + types
        inner.inputs = [helper.make_value_info(f"{inner.prefix}x{index}", each) for index, each in enumerate(types)]
        number, _, *carried = (each.name for each in inner.inputs)
        results = [inner.Identity(each) for each in body(inner, number, *carried)]
        outputs = self.Loop(count, condition, *values, body=inner.graph(*results), outputs=len(results) - 1)
        return [outputs] if len(results) == 2 else outputs

    def graph(self, *outputs):
        results = [helper.make_empty_tensor_value_info(name) for name in outputs]
        return helper.make_graph(self.nodes, "net", self.inputs, results, self.initializers)

    def model(self, *outputs):
        opsets = {"": self.opset} | {node.domain: 1 for node in self.nodes if node.domain == "com.microsoft"}
        imports = [helper.make_opsetid(*each) for each in opsets.items()]
        return helper.make_model(self.graph(*outputs), opset_imports=imports, ir_version=10)

    def typed_file(self, *outputs):
        """With the types that ONNX Runtime's tools need."""
        return shape_inference.infer_shapes(self.model(*outputs)).SerializeToString()

    def file(self, *outputs):
        return seeds.keep("onnx", self.model(*outputs).SerializeToString())

    def run(self, *outputs):
        return weebill.Session(self.file(*outputs), 1).run(None, self.feed)

    def check(self, *outputs, steps=0):
        """Compares with ONNX Runtime, optimized and not, and on both backends. Integers may be so many `steps` off."""
        file = self.file(*outputs)
        expected = OnnxRuntime(file, optimizes=False).run(self.feed)
        check_other_forms(file, self.feed)
        for options in ({"threads": 2}, {"threads": 1, "optimize": False}, {"threads": 1, "backends": ["reference"]}):
            results = weebill.Session(file, **options).run(None, self.feed)
            for ours, theirs in zip(results, expected, strict=True):
                assert (ours.dtype, ours.shape) == (theirs.dtype, theirs.shape)
                if theirs.dtype == np.float32:
                    assert error_in_fp32(ours, theirs) <= 1, options
                else:
                    assert np.abs(ours.astype(np.int64) - theirs).max(initial=0) <= steps, options
