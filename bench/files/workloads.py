"""What is timed of a text, speech or chat model. Its inputs' names tell which kind it is."""

from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

Array = NDArray[Any]
Feed = dict[str, Array]

ENGINES = ("Weebill", "ONNX Runtime")
PROMPTS = (23, 503)


class Engine:
    """Weebill keeps a decoder's caches in its session, and ONNX Runtime is given them back. Only one is imported."""

    def __init__(self, name: str, path: Path, threads: int, has_caches: bool) -> None:
        self.session: Any
        if name == "Weebill":
            import weebill

            self.session = weebill.Session(path, threads, state="auto" if has_caches else None)
        else:
            import onnxruntime

            options = onnxruntime.SessionOptions()
            options.intra_op_num_threads, options.log_severity_level = threads, 4
            self.session = onnxruntime.InferenceSession(path, options, providers=["CPUExecutionProvider"])
        self.keeps_caches = has_caches and name == "Weebill"
        self.inputs = {tensor.name: tensor.shape for tensor in self.session.get_inputs()}
        self.outputs = [tensor.name for tensor in self.session.get_outputs()]
        self.caches: Feed = {}
        self.reset()

    def reset(self) -> None:
        if self.keeps_caches:
            self.session.reset()
        for name, shape in self.inputs.items():
            if name.startswith("past_key_values"):
                self.caches[name] = np.zeros((1, shape[1], 0, 64), np.float32)

    def run(self, feed: Feed) -> Array:
        """Gives the first output. It leaves out inputs that the model lacks."""
        outputs = self.session.run(None, {name: x for name, x in feed.items() if name in self.inputs} | self.caches)
        for name, output in zip(self.outputs, outputs, strict=True):
            if name.startswith("present") and output.size != 0:
                self.caches[name.replace("present", "past_key_values")] = output
        first: Array = outputs[0]
        return first


@dataclass
class Workload:
    """After `prepare`, which isn't timed, the `feeds` run in turn. The time is that of one."""

    name: str
    feeds: list[Feed]
    prepare: Callable[[Engine], object] = Engine.reset


def has_caches(path: Path) -> bool:
    return any(word in path.stem for word in ("smollm2", "decoder"))


def decoding(first: int, end: int) -> Feed:
    words = np.random.default_rng(1).integers(300, 5000, (1, end))
    return {
        "input_ids": words[:, first:],
        "attention_mask": np.ones_like(words),
        "position_ids": np.arange(first, end)[None],
        "use_cache_branch": np.array([first != 0]),
    }


def tokens_after(length: int, more: Feed) -> Workload:
    def prepare(engine: Engine) -> None:
        engine.reset()
        engine.run(decoding(0, length) | more)

    return Workload(
        f"a token after {length}", [decoding(end, end + 1) | more for end in range(length, length + 12)], prepare
    )


def workloads(inputs: dict[str, Any]) -> list[Workload]:
    random = np.random.default_rng(1)

    def normal(*shape: int) -> Array:
        return random.standard_normal(shape, np.float32)

    if "encoder_hidden_states" in inputs:
        return [tokens_after(4, {"encoder_hidden_states": normal(1, 1500, inputs["encoder_hidden_states"][2])})]
    if "token_type_ids" in inputs:
        sentences = [random.integers(1000, 20000, (1, length)) for length in (7, 64, 23, 41, 12, 55, 30, 18)]
        return [
            Workload(
                "7 to 64 tokens",
                [{"input_ids": x, "attention_mask": x * 0 + 1, "token_type_ids": x * 0} for x in sentences],
            )
        ]
    if "attention_mask" in inputs:
        return [
            *(tokens_after(length, {}) for length in PROMPTS),
            Workload(f"a prompt of {PROMPTS[1]}", [decoding(0, PROMPTS[1])]),
        ]
    if "scales" in inputs:
        return [
            Workload(
                "60 phonemes",
                [
                    {
                        "input": random.integers(14, 60, (1, 60)),
                        "input_lengths": np.array([60]),
                        "scales": np.array([0, 1, 0], np.float32),
                    }
                ],
            )
        ]
    if "style" in inputs:
        return [
            Workload(
                "12 phonemes",
                [
                    {
                        "input_ids": np.pad(random.integers(43, 69, (1, 12)), ((0, 0), (1, 1))),
                        "style": normal(1, 256) / 10,
                        "speed": np.ones(1, np.float32),
                    }
                ],
            )
        ]
    if "input_features" in inputs:
        return [Workload("30 seconds", [{"input_features": normal(1, 80, 3000) / 2}])]
    return [Workload("one input", [{name: normal(*shape) for name, shape in inputs.items()}])]
