"""Inputs on which to time a model."""

import numpy as np

import weebill
from peers import Feed

# Free sizes other than the batch, and inputs that are not data, as speech and text models name them.
SIZES = {"sequence": 576, "sequence_length": 128}
VALUES = {"sr": 16000, "attention_mask": 1, "token_type_ids": 0}


def sample_feed(session: weebill.Session) -> Feed:
    random, feed = np.random.default_rng(1), {}
    for tensor in session.get_inputs():
        shape = [size if isinstance(size, int) else SIZES.get(size or "", 1) for size in tensor.shape or []]
        numbers = random.uniform(-1, 1, shape) if tensor.dtype.kind == "f" else random.integers(0, 100, shape)
        feed[tensor.name] = np.full(shape, VALUES.get(tensor.name, numbers)).astype(tensor.dtype)
    return feed
