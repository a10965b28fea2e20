"""The cost of a loop's iteration beside ONNX Runtime's Loop and LiteRT's WHILE, and its growth with the count."""

import functools
from statistics import median
from typing import Any

import flatbuffers
import numpy as np
import onnx.parser
from ai_edge_litert import schema_py_generated as schema

import weebill
from peers import LiteRt, OnnxRuntime
from timing import time_burst

COUNTS = 200, 2000
ROUNDS = 9


def onnx_loop(first: str, body: str) -> bytes:
    text = f"""<ir_version: 10, opset_import: ["": 21]>
        loop (int64 count, float[1, 64] x, float[64, 64] w) => (y) {{
          {first} = Loop <body = step (int64 number, bool goes_on, a) => (goes_on, {body} }}> (count, , start)
        }}"""
    file: bytes = onnx.parser.parse_model(text).SerializeToString()
    return file


def table(kind: str, **fields: Any) -> Any:
    result = getattr(schema, kind + "T")()
    vars(result).update(fields)
    return result


def tflite_loop() -> bytes:
    """It counts down, and takes the tanh of its value each time."""
    codes = ["WHILE", "GREATER", "SUB", "TANH"]

    def operator(code: str, inputs: list[int], outputs: list[int], kind: str = "", **fields: int) -> Any:
        result = table("Operator", opcodeIndex=codes.index(code), inputs=inputs, outputs=outputs)
        if kind:
            result.builtinOptions, result.builtinOptionsType = (
                table(kind, **fields),
                getattr(schema.BuiltinOptions, kind),
            )
        return result

    def subgraph(outputs: list[int], *operators: Any) -> Any:
        count, value = {"type": schema.TensorType.INT32, "shape": []}, {"shape": [1, 64]}
        tensors = [count | {"name": "count"}, value | {"name": "x"}, count, value]
        tensors += [count | {"buffer": 1}, count | {"buffer": 2}, count | {"type": schema.TensorType.BOOL}]
        listed = [table("Tensor", **each) for each in tensors]
        return table("SubGraph", tensors=listed, inputs=[0, 1], outputs=outputs, operators=operators)

    numbers = [getattr(schema.BuiltinOperator, code) for code in codes]
    model = table("Model", version=3)
    model.operatorCodes = [table("OperatorCode", builtinCode=each, deprecatedBuiltinCode=each) for each in numbers]
    model.buffers = [table("Buffer", data=data) for data in (None, [0, 0, 0, 0], [1, 0, 0, 0])]
    model.subgraphs = [
        subgraph([3], operator("WHILE", [0, 1], [2, 3], "WhileOptions", condSubgraphIndex=1, bodySubgraphIndex=2)),
        subgraph([6], operator("GREATER", [0, 4], [6])),
        subgraph([2, 3], operator("SUB", [0, 5], [2], "SubOptions"), operator("TANH", [1], [3])),
    ]
    builder = flatbuffers.Builder()
    builder.Finish(model.Pack(builder), b"TFL3")
    return bytes(builder.Output())


def race(title: str, file: bytes, peer: OnnxRuntime | LiteRt) -> None:
    session, random = weebill.Session(file, 1), np.random.default_rng(1)
    runs = []
    for count in COUNTS:
        values = {"count": count, "x": random.uniform(-1, 1, (1, 64)), "w": random.uniform(-0.1, 0.1, (64, 64))}
        feed = {port.name: np.array(values[port.name], port.dtype) for port in session.get_inputs()}
        runs += [functools.partial(session.run, None, feed), functools.partial(peer.run, feed)]
        np.testing.assert_allclose(runs[-2]()[0], runs[-1]()[0], atol=1e-4)
    few, _, ours, theirs = np.array([[time_burst(run) for run in runs] for _ in range(ROUNDS)]).T
    each = 1e9 * median(ours) / COUNTS[1]
    print(f"| {title} | {each:.0f} ns | {median(theirs / ours):.2f}x {peer.name} | {median(ours / few):.1f}x |")


if __name__ == "__main__":
    print("| Loop | An iteration | Speed | Time for ten times as many |\n|---|---|---|---|")
    same = "start = Identity(x) y"
    for name, model in {
        "Loop of Tanh": onnx_loop(same, "b) { b = Tanh(a)"),
        "Loop of a recurrent cell": onnx_loop(same, "b) { p = MatMul(a, w) q = Add(p, x) b = Tanh(q)"),
        "Loop that records each value": onnx_loop("start = Identity(x) last, y", "b, c) { b = Tanh(a) c = Neg(a)"),
        "Loop that lengthens a tensor": onnx_loop(same, "b) { b = Concat<axis = 0>(a, x)"),
    }.items():
        race(name, model, OnnxRuntime(model))
    race("WHILE of TANH", tflite_loop(), LiteRt(tflite_loop()))
