"""Models from the Hugging Face Hub."""

import shutil
import subprocess
from pathlib import Path

import numpy as np
import pytest
from huggingface_hub import hf_hub_download

import weebill
from peers import OnnxRuntime, error_in_fp32, signal_to_noise
from samples import photo_crops, quantize_with_onnxruntime

ROOT = Path(__file__).parents[3]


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


def test_resnet18_is_quantized_as_accurately_as_by_onnxruntime(data, tmp_path):
    weights = shutil.copy(hf_hub_download("timm/resnet18.a1_in1k", "model.safetensors"), tmp_path)
    export = [
        "scripts/debian13",
        "python3",
        "-B",
        "bench/clients/export.py",
        tmp_path,
        "resnet18",
        "--weights",
        weights,
    ]
    subprocess.run(export, cwd=ROOT, check=True)
    source, path = tmp_path / "resnet18.onnx", tmp_path / "q.weebill"
    calibration, held_out = photo_crops(data / "photos", [0.485, 0.456, 0.406], [0.229, 0.224, 0.225])
    weebill.quantize(source, path, calibration)
    feed = {"x": np.concatenate(held_out)}
    [exact], [ours] = OnnxRuntime(source).run(feed), weebill.Session(path).run(None, feed)
    [theirs] = quantize_with_onnxruntime(source, "x", calibration).run(feed)
    print(f"{signal_to_noise(ours, exact):.1f} dB, beside {signal_to_noise(theirs, exact):.1f} dB")
    assert exact.argmax(1)[0] == 162  # A beagle.
    assert signal_to_noise(ours, exact) >= signal_to_noise(theirs, exact)
