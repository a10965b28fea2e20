"""Models from the Hugging Face Hub."""

from pathlib import Path

import numpy as np
import pytest
from huggingface_hub import hf_hub_download

import weebill
from peers import OnnxRuntime, error_in_fp32


@pytest.mark.parametrize("threads", [1, 2])
def test_minilm_at_several_lengths_and_batches(threads, random):
    path = Path(hf_hub_download("Xenova/all-MiniLM-L6-v2", "onnx/model.onnx"))
    session, peer = weebill.Session(path, threads), OnnxRuntime(path)
    for batch, length in [(1, 128), (3, 17), (1, 1), (2, 300), (1, 128)]:
        lengths = random.integers(1, length, (batch, 1), endpoint=True)
        feed = {
            "input_ids": random.integers(0, 30522, (batch, length)),
            "attention_mask": (np.arange(length) < lengths).astype(np.int64),
            "token_type_ids": random.integers(0, 2, (batch, length)),
        }
        assert error_in_fp32(session.run(None, feed)[0], peer.run(feed)[0]) <= 1
