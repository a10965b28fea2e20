"""Exports torchvision networks to ONNX with a free batch, unless the files are there already."""

import argparse
import json
from pathlib import Path

import torch

from torch_models import seeded_model


def read_safetensors(path: Path) -> dict[str, torch.Tensor]:
    """Only the FP32 tensors. Debian has no package of its library."""
    contents = bytearray(path.read_bytes())
    start = 8 + int.from_bytes(contents[:8], "little")
    data = torch.frombuffer(contents, dtype=torch.uint8, offset=start)
    entries = {name: entry for name, entry in json.loads(contents[8:start]).items() if entry.get("dtype") == "F32"}
    return {
        name: data[slice(*entry["data_offsets"])].clone().view(torch.float32).reshape(entry["shape"])
        for name, entry in entries.items()
    }


parser = argparse.ArgumentParser(description=__doc__)
parser.add_argument("folder", type=Path)
parser.add_argument("names", nargs="+")
parser.add_argument("--weights", type=Path, help="a safetensors file, in place of seeded parameters")
arguments = parser.parse_args()
arguments.folder.mkdir(parents=True, exist_ok=True)
for network in arguments.names:
    target = arguments.folder / f"{network}.onnx"
    if not target.exists():
        model, draft = seeded_model(network, 224), target.with_suffix(".draft")
        if arguments.weights:
            model.load_state_dict(read_safetensors(arguments.weights))
        free = {"x": {0: "batch"}, "logits": {0: "batch"}}
        torch.onnx.export(
            model, (torch.randn(2, 3, 224, 224),), draft, input_names=["x"], output_names=["logits"], dynamic_axes=free
        )
        draft.rename(target)
