"""Random graphs give what ONNX Runtime gives, whatever the passes and however sizes change from run to run.

WEEBILL_GRAPH_SEEDS, as in 1000:21000, names other seeds than the first few hundred.
"""

import contextlib
import os

import numpy as np
import pytest

import weebill
from forms import converted
from random_graph import RandomGraph
from random_steps import RUNS

FIRST, END = map(int, os.environ.get("WEEBILL_GRAPH_SEEDS", "0:400").split(":"))


@pytest.mark.parametrize("seed", range(FIRST, END))
def test_a_random_graph_agrees_with_onnx_runtime(seed):
    graph = RandomGraph(seed)
    file = graph.file(*graph.outputs)
    sessions = {
        "optimized": weebill.Session(file, 1 + seed % 2, check=seed % 5 == 0),
        "unoptimized": weebill.Session(file, 1, optimize=False),
        "converted": weebill.Session(converted(file), 1),
    }
    for name, session in sessions.items():
        for run in (*range(RUNS), 0):
            if run not in graph.valid_runs:
                with contextlib.suppress(weebill.Error):
                    session.run(None, graph.feed_of(run))
                continue
            for output, ours in zip(graph.outputs, session.run(None, graph.feed_of(run)), strict=True):
                value = graph.values[output]
                tolerance = 0 if value.is_exact else 1e-4 * value.magnitude + value.slack
                np.testing.assert_allclose(
                    ours, value.arrays[run], 0, tolerance, err_msg=f"{output} in run {run}, {name}", strict=True
                )
