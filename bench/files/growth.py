"""How the time and the memory of a load grow, for a model with ten times the nodes or ten times the weights."""

import multiprocessing
import tempfile
from pathlib import Path

import numpy as np
import onnx
from onnx import helper, numpy_helper

from loading import first_result


def residual_network(blocks: int, channels: int, folder: str) -> tuple[float, int]:
    nodes, weights = [], []
    for index in range(blocks):
        weights.append(numpy_helper.from_array(np.full((channels, channels, 1, 1), -index, np.float32), f"w{index}"))
        nodes.append(helper.make_node("Conv", [f"x{index}", f"w{index}"], [f"c{index}"]))
        nodes.append(helper.make_node("Relu", [f"c{index}"], [f"r{index}"]))
        nodes.append(helper.make_node("Add", [f"r{index}", f"x{index}"], [f"x{index + 1}"]))
    ends = [
        [helper.make_tensor_value_info(f"x{end}", onnx.TensorProto.FLOAT, [1, channels, 2, 2])] for end in (0, blocks)
    ]
    onnx.save(helper.make_model(helper.make_graph(nodes, "net", *ends, weights)), path := Path(folder, "m.onnx"))
    arguments = (path, True, {"x0": np.ones((1, channels, 2, 2), np.float32)}, 1)
    with multiprocessing.get_context("spawn").Pool(1, maxtasksperchild=1) as pool:
        return min(pool.apply(first_result, arguments) for _ in range(3))


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        for title, blocks, channels in [("9,000 nodes", 3000, 4), ("100 MB of weights", 24, 1024)]:
            usual, large = (residual_network(times * blocks, channels, scratch) for times in (1, 10))
            print(f"Ten times {title}: {large[0] / usual[0]:.1f}x the time, {large[1] / usual[1]:.1f}x the memory")
