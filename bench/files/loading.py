"""The time from a file to its first result, and the peak memory, beside ONNX Runtime or LiteRT.

Each sample is a fresh process that has imported both engines. They take turns, and the medians are printed.
"""

import argparse
import multiprocessing
import statistics
import time
from pathlib import Path

import weebill
from peers import Feed, own_engine
from samples import sample_feed


def memory(field: str) -> int:
    return int(Path("/proc/self/status").read_text().split(field + ":")[1].split()[0]) * 1024


def first_result(path: Path, is_ours: bool, feed: Feed, threads: int) -> tuple[float, int]:
    idle, start = memory("VmRSS"), time.perf_counter()
    if is_ours:
        weebill.Session(path, threads).run(None, feed)
    else:
        own_engine(path, threads).run(feed)
    return time.perf_counter() - start, memory("VmHWM") - idle


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("models", nargs="+", type=Path)
    parser.add_argument("--threads", type=int, default=1)
    parser.add_argument("--rounds", type=int, default=5)
    arguments = parser.parse_args()
    context = multiprocessing.get_context("spawn")
    print(
        "| Model | First result, ms | Peer's | Share | Peak memory over the file's size | Peer's |\n" + "|---" * 6 + "|"
    )
    for path in arguments.models:
        feed = sample_feed(weebill.Session(path))
        with context.Pool(1, maxtasksperchild=1) as pool:
            samples = [
                pool.apply(first_result, (path, is_ours, feed, arguments.threads))
                for is_ours in (True, False) * arguments.rounds
            ]
        ours, theirs = (1000 * statistics.median(each[0] for each in samples[side::2]) for side in (0, 1))
        peaks = [statistics.median(each[1] for each in samples[side::2]) / path.stat().st_size for side in (0, 1)]
        print(f"| {path.stem} | {ours:.1f} | {theirs:.1f} | {ours / theirs:.2f} | {peaks[0]:.2f} | {peaks[1]:.2f} |")


if __name__ == "__main__":
    main()
