"""Exports seeded torchvision networks to ONNX with a free batch, unless the files are there already."""

import argparse
from pathlib import Path

import torch

from torch_models import seeded_model

parser = argparse.ArgumentParser(description=__doc__)
parser.add_argument("folder", type=Path)
parser.add_argument("names", nargs="+")
arguments = parser.parse_args()
arguments.folder.mkdir(parents=True, exist_ok=True)
for name in arguments.names:
    path = arguments.folder / f"{name}.onnx"
    if not path.exists():
        draft = path.with_suffix(".draft")
        free = {"x": {0: "batch"}, "logits": {0: "batch"}}
        example = (torch.randn(2, 3, 224, 224),)
        torch.onnx.export(seeded_model(name, 224), example, draft, input_names=["x"], output_names=["logits"], dynamic_axes=free)
        draft.rename(path)
