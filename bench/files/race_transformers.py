"""Races text, speech and chat models against ONNX Runtime: their speed, their peak memory and their first result.

It fails if the outputs disagree. make_transformers.py makes the models.
"""

import argparse
import importlib
import multiprocessing
import re
import sys
import time
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path
from statistics import geometric_mean, median

import numpy as np

from timing import PAUSE_SECONDS
from workloads import ENGINES, Array, Engine, Workload, has_caches, workloads


def is_quantized(path: Path) -> bool:
    return re.search("int[48]|bnb4|qdq|qoperator", path.stem) is not None


def lap(engine: Engine, work: Workload) -> tuple[float, Array]:
    """The seconds of a call, and the last output."""
    work.prepare(engine)
    start = time.perf_counter()
    outputs = [engine.run(feed) for feed in work.feeds]
    return (time.perf_counter() - start) / len(work.feeds), outputs[-1]


def agreement(path: Path, ours: Array, theirs: Array) -> float:
    """The signal-to-noise ratio in decibels. Kokoro's phase is chaotic, so its spectrum's levels are compared."""
    if ours.shape != theirs.shape:
        return -np.inf
    if "kokoro" in path.stem:
        spectra = (np.abs(np.fft.rfft(x.reshape(-1, 600) * np.hanning(600))) for x in (ours, theirs))
        ours, theirs = (np.log(spectrum + 1e-3) for spectrum in spectra)
    return float(20 * np.log10(np.linalg.norm(theirs) / (np.linalg.norm(ours - theirs) + 1e-30)))


def least_agreement(path: Path) -> float:
    """Where inputs are rounded, the least difference flips some steps, and later layers spread that."""
    return 10 if is_quantized(path) or "kokoro" in path.stem else 40 if "fp16" in path.stem else 70


def start_alone(name: str, path: Path) -> tuple[float, float]:
    """In a new process: the seconds from the file to a first result, and the peak megabytes of the last workload."""
    importlib.import_module(name.replace(" ", "").lower())
    start = time.perf_counter()
    engine = Engine(name, path, 1, has_caches(path))
    loading = time.perf_counter() - start
    works = workloads(engine.inputs)
    start = time.perf_counter()
    works[0].prepare(engine)
    engine.run(works[0].feeds[0])
    seconds = loading + time.perf_counter() - start
    lap(engine, works[len(works) // 2])
    return seconds, int(re.findall(r"VmHWM:\s*(\d+)", Path("/proc/self/status").read_text())[0]) / 1024


def race_loads(path: Path) -> list[tuple[float, float]]:
    """The better of two starts. The first to touch memory that a virtual machine has given back pays for it."""
    with ProcessPoolExecutor(1, multiprocessing.get_context("spawn"), max_tasks_per_child=1) as pool:
        return [min(pool.submit(start_alone, name, path).result() for _ in range(2)) for name in ENGINES]


def race(path: Path, threads: int, rounds: int) -> dict[str, tuple[float, float, float]]:
    """For each workload: our seconds, our speed, and the agreement."""
    engines, results = [Engine(name, path, threads, has_caches(path)) for name in ENGINES], {}
    for work in workloads(engines[0].inputs):
        laps = []
        for _ in range(rounds):
            for engine in engines:
                laps.append(lap(engine, work))
                time.sleep(PAUSE_SECONDS if threads > 1 else 0)
        ours, theirs = [seconds for seconds, _ in laps[::2]], [seconds for seconds, _ in laps[1::2]]
        results[work.name] = median(ours), median(np.divide(theirs, ours)), agreement(path, laps[0][1], laps[1][1])
    return results


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("models", nargs="+", type=Path)
    parser.add_argument("--threads", type=int, action="append", help="may be repeated; the default is 1 and 2")
    parser.add_argument("--rounds", type=int, default=5)
    arguments = parser.parse_args()
    thread_counts, status = arguments.threads or [1, 2], 0
    speeds: dict[tuple[str, int], list[float]] = {}
    starts = []
    header = [
        "Model",
        "Work",
        *(f"{cell} on {count}" for count in thread_counts for cell in ("ms", "Speed")),
        "Agreement, dB",
        "First result, ms",
        "Peak MB",
    ]
    print("|", " | ".join(header), "|\n" + "|---" * len(header) + "|")
    for path in arguments.models:
        (our_start, our_peak), (their_start, their_peak) = race_loads(path)
        starts.append(our_start / their_start)
        loads = [f"{1e3 * our_start:.0f}, {1e3 * their_start:.0f}", f"{our_peak:.0f}, {their_peak:.0f}"]
        results = {threads: race(path, threads, arguments.rounds) for threads in thread_counts}
        for work in results[thread_counts[0]]:
            cells = [path.stem, work]
            for threads, result in results.items():
                cells += [f"{1e3 * result[work][0]:.3g}", f"{result[work][1]:.2f}x"]
                speeds.setdefault(("Quantized" if is_quantized(path) else "FP32 and FP16", threads), []).append(
                    result[work][1]
                )
            decibels = min(result[work][2] for result in results.values())
            status |= not decibels >= least_agreement(path)
            print("|", " | ".join([*cells, f"{decibels:.0f}", *loads]), "|", flush=True)
            loads = ["", ""]
    print("\nPairs are Weebill's and ONNX Runtime's. As geometric means:\n")
    for (group, threads), ratios in sorted(speeds.items()):
        print(f"- {group} on {threads}: {geometric_mean(ratios):.2f}x, and at least {min(ratios):.2f}x")
    print(f"- File to first result: {geometric_mean(starts):.2f} of ONNX Runtime's time")
    return status


if __name__ == "__main__":
    sys.exit(main())
