"""Finds a model and its tokenizer, in a folder or on Hugging Face."""

import re
import sys
from pathlib import Path

from huggingface_hub import hf_hub_download
from huggingface_hub.errors import EntryNotFoundError
from tokenizers import CompiledTokenizer, Tokenizer


def look_for(model: str, name: str) -> Path | None:
    """A download shows its progress, and is kept for the next time."""
    if Path(model).is_dir():
        return Path(model, name) if Path(model, name).is_file() else None
    try:
        return Path(hf_hub_download(model, name))
    except EntryNotFoundError:
        return None
    except (OSError, ValueError) as error:
        sys.exit(f"{model} is no folder, and can't be fetched from Hugging Face: {error}")


def find(model: str, *names: str) -> Path:
    """The first of those files that the model has."""
    for name in names:
        if path := look_for(model, name):
            return path
    sys.exit(f"{model} has no {' or '.join(names)}")


def find_weights(model: str, *names: str) -> Path:
    """The same, with the external weights that go with the file."""
    path = find(model, *names)
    if not Path(model).is_dir() and path.stat().st_size < 50e6:
        name = next(name for name in names if name.endswith(path.name))
        for ending in set(re.findall(re.escape(path.name).encode() + rb"([._]data(?:_\d+)?)", path.read_bytes())):
            find(model, name + ending.decode())
    return path


def tokenizer_of(model: str) -> CompiledTokenizer:
    return Tokenizer.from_file(str(find(model, "tokenizer.json"))).compile()
