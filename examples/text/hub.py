"""Finds a model and its tokenizer, in a folder or on Hugging Face."""

import sys
from pathlib import Path

from huggingface_hub import hf_hub_download
from huggingface_hub.errors import EntryNotFoundError
from tokenizers import CompiledTokenizer, Tokenizer


def find(model: str, *names: str) -> Path:
    """The first of those files that the model has. A download shows its progress, and is kept for the next time."""
    for name in names:
        if Path(model).is_dir():
            if Path(model, name).is_file():
                return Path(model, name)
            continue
        try:
            return Path(hf_hub_download(model, name))
        except EntryNotFoundError:
            continue
        except (OSError, ValueError) as error:
            sys.exit(f"{model} is no folder, and can't be fetched from Hugging Face: {error}")
    sys.exit(f"{model} has no {' or '.join(names)}")


def find_weights(model: str, *names: str) -> Path:
    """The same, with the external weights that go with the file."""
    path = find(model, *names)
    external = f"{path.name}_data"
    if not Path(model).is_dir() and path.stat().st_size < 50e6 and external.encode() in path.read_bytes():
        find(model, next(name for name in names if name.endswith(path.name)) + "_data")
    return path


def tokenizer_of(model: str) -> CompiledTokenizer:
    return Tokenizer.from_file(str(find(model, "tokenizer.json"))).compile()
