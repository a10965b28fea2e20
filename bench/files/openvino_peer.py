"""OpenVINO, which reads both formats. Only the race needs it installed."""

from pathlib import Path

import openvino

from peers import Array, Feed


class OpenVino:
    name = "OpenVINO"

    def __init__(self, model: Path, threads: int) -> None:
        # It would choose BF16 where it can, and its pinning would hold for the other engines too.
        settings = {"INFERENCE_PRECISION_HINT": "f32", "INFERENCE_NUM_THREADS": threads, "ENABLE_CPU_PINNING": False}
        self.request = openvino.Core().compile_model(model, "CPU", settings).create_infer_request()

    def run(self, feed: Feed) -> list[Array]:
        return list(self.request.infer(feed, share_inputs=True, share_outputs=True).values())
