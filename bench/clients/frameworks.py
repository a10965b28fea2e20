"""Races MobileNetV2 inside PyTorch and ONNX Runtime, on Weebill against the system's XNNPACK.

A framework binds its library as it loads, so each side is a process of its own. They take turns in short bursts.
"""

import argparse
import json
import os
import statistics
import subprocess
import sys
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any

FRAMEWORKS = ["PyTorch", "ONNX Runtime"]
ROUNDS = 30
BURST_SECONDS = 0.06
BAR = 1.10
# PyTorch has OpenMP threads too, which would spin on the cores that the library needs.
ENVIRONMENT = {"OMP_WAIT_POLICY": "PASSIVE", "ORT_DISABLE_TELEMETRY": "1"}


def prepare(framework: str, threads: int) -> Callable[[], Any]:
    """A function that runs the model and returns its logits."""
    import torch

    import torch_models

    torch.set_num_threads(threads)
    torch.set_grad_enabled(False)
    model = torch_models.seeded_model("mobilenet_v2")
    image = torch.randn(1, 3, 224, 224)
    if framework == "PyTorch":
        mobile = torch_models.for_mobile(model)
        pixels = image.contiguous(memory_format=torch.channels_last)
        return lambda: mobile(pixels)
    session = torch_models.onnx_session(torch_models.to_onnx(model, image), True, threads)
    feeds = {"x": image.numpy()}
    return lambda: session.run(None, feeds)[0]


def serve(framework: str, threads: int) -> None:
    """Reports the logits, then answers each line of input with the seconds per run of one burst."""
    run = prepare(framework, threads)
    is_weebill = "/xnnpack/libXNNPACK" in Path("/proc/self/maps").read_text()
    print(json.dumps([is_weebill, [run() for _ in range(5)][-1][0].tolist()]), flush=True)
    for _ in sys.stdin:
        time.sleep(0.06 if threads > 1 else 0)  # The other side's pool stops spinning.
        run()
        start, runs = time.perf_counter(), 0
        while (elapsed := time.perf_counter() - start) < BURST_SECONDS:
            run()
            runs += 1
        print(elapsed / runs, flush=True)


class Side:
    def __init__(self, framework: str, threads: int, library_folder: str) -> None:
        self.process = subprocess.Popen(
            [sys.executable, "-B", __file__, library_folder, "--serve", framework, "--threads", str(threads)],
            env={**os.environ, "LD_LIBRARY_PATH": library_folder, **ENVIRONMENT},
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            text=True,
        )

    def answer(self) -> Any:
        assert self.process.stdout
        return json.loads(self.process.stdout.readline())

    def burst(self) -> float:
        print(file=self.process.stdin, flush=True)
        return float(self.answer())


def race(framework: str, threads: int, library_folder: str) -> None:
    ours, peer = Side(framework, threads, library_folder), Side(framework, threads, "")
    with ours.process, peer.process:
        (ours_is_weebill, logits), (peer_is_weebill, expected) = ours.answer(), peer.answer()
        if not ours_is_weebill or peer_is_weebill:
            sys.exit(f"{framework} did not load the libraries that it was meant to")
        if not all(abs(a - b) <= 1e-4 * max(expected) for a, b in zip(logits, expected, strict=True)):
            sys.exit(f"{framework} gives other logits on Weebill")
        laps = [(ours.burst(), peer.burst()) for _ in range(ROUNDS)]
    ratio = statistics.median(peer_lap / lap for lap, peer_lap in laps)
    times = " ms beside ".join(f"{statistics.median(side) * 1e3:.3f}" for side in zip(*laps, strict=True))
    name = f"MobileNetV2 in {framework}, {threads} thread{'s' * (threads > 1)}"
    print(f"  {name:58} {ratio:7.2f}x  >= {BAR:5.2f}x  {'met' if ratio >= BAR else 'MISSED':6}  {times}", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("library_folder", help="the folder that holds Weebill under XNNPACK's name")
    parser.add_argument("--threads", type=int, nargs="+", default=[1, 2])
    parser.add_argument("--serve", choices=FRAMEWORKS, help=argparse.SUPPRESS)
    arguments = parser.parse_args()
    if arguments.serve:
        serve(arguments.serve, arguments.threads[0])
        return
    print("\nclients")
    for framework in FRAMEWORKS:
        for threads in arguments.threads:
            race(framework, threads, str(Path(arguments.library_folder).resolve()))


if __name__ == "__main__":
    main()
