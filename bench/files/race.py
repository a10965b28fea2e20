"""Races models against ONNX Runtime, LiteRT and OpenVINO, and writes a table and a chart.

It fails if Weebill's outputs disagree with those of the format's own engine.
"""

import argparse
import functools
import json
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from pathlib import Path

import numpy as np

import weebill
from openvino_peer import OpenVino
from peers import Feed, own_engine, worst_error
from results import Result, write_chart, write_table
from samples import sample_feed
from timing import PAUSE_SECONDS, time_burst


def count_flops(path: Path, feed: Feed) -> float:
    """Of direct convolutions and matrix products, whichever algorithm runs."""
    with tempfile.TemporaryDirectory() as folder:
        files = [f"{folder}/{index}.npy" for index in range(len(feed))]
        for file, array in zip(files, feed.values(), strict=True):
            np.save(file, array)
        command = [sys.executable, "-m", "weebill", "bench", str(path), *files, "--runs=1", "--profile", "--json"]
        return sum(
            1e6 * node["ms"] * node["gflops"] for node in json.loads(subprocess.check_output(command))["profile"]
        )


def race(path: Path, thread_counts: list[int], rounds: int, peak_program: Path) -> Result:
    result = Result(path.stem)
    runs: dict[tuple[str, int], Callable[[], object]] = {}
    for threads in thread_counts:
        session, own = weebill.Session(path, threads), own_engine(path, threads)
        feed = sample_feed(session)
        expected = own.run(feed)
        runs["Weebill", threads] = functools.partial(session.run, None, feed)
        runs[own.name, threads] = functools.partial(own.run, feed)
        outputs = {"Weebill": session.run(None, feed)}
        try:
            other = OpenVino(path, threads)
            outputs[other.name] = other.run(feed)
            runs[other.name, threads] = functools.partial(other.run, feed)
        except RuntimeError:
            print(f"OpenVINO can't run {path.name}", file=sys.stderr)
        result.wrong |= {name for name, arrays in outputs.items() if not worst_error(path, feed, arrays, expected) <= 1}
    flops = count_flops(path, feed)
    for _ in range(rounds):
        for (name, threads), run in runs.items():
            result.laps[name, threads].append(time_burst(run))
            time.sleep(PAUSE_SECONDS if threads > 1 else 0)
        result.seconds_at_peak.append(flops / 1e9 / float(subprocess.check_output([peak_program])))
    return result


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("models", nargs="+", type=Path)
    parser.add_argument("--threads", type=int, action="append", help="may be repeated; the default is 1 and 2")
    parser.add_argument("--rounds", type=int, default=9)
    parser.add_argument("--output", type=Path, required=True, help="a folder for race.md and race.svg")
    parser.add_argument("--peak-program", type=Path, required=True, help="the path of bench_peak")
    arguments = parser.parse_args()
    thread_counts = arguments.threads or [1, 2]
    results = []
    for number, path in enumerate(arguments.models, 1):
        print(f"[{number}/{len(arguments.models)}] {path.name}", file=sys.stderr)
        results.append(race(path, thread_counts, arguments.rounds, arguments.peak_program))
    arguments.output.mkdir(parents=True, exist_ok=True)
    print(write_table(results, thread_counts, arguments.output / "race.md"))
    write_chart(results, thread_counts, arguments.output / "race.svg")
    return int(any("Weebill" in result.wrong for result in results))


if __name__ == "__main__":
    sys.exit(main())
