"""torchvision's networks, exported with a free batch by the PyTorch of scripts/debian13."""

import subprocess
from pathlib import Path

import numpy as np
import pytest

import weebill
from peers import OnnxRuntime, error_in_fp32, rms

ROOT = Path(__file__).parents[3]
NAMES = ["resnet50", "mobilenet_v3_large", "efficientnet_b0", "shufflenet_v2_x1_0", "convnext_tiny", "vit_b_16"]


@pytest.fixture(scope="module")
def folder():
    subprocess.run(
        ["scripts/debian13", "python3", "-B", "bench/clients/export.py", "build/exported", *NAMES], cwd=ROOT, check=True
    )
    return ROOT / "build/exported"


@pytest.mark.parametrize("name", NAMES)
def test_agrees(folder, name, random):
    path = folder / f"{name}.onnx"
    session, peer = weebill.Session(path, 2), OnnxRuntime(path, 2)
    for batch in (1, 2):
        feed = {"x": random.standard_normal((batch, 3, 224, 224), np.float32)}
        [expected] = peer.run(feed)
        assert 0.1 < rms(expected) < 10
        assert error_in_fp32(session.run(None, feed)[0], expected) <= 1
