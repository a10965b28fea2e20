"""The schemes that need no samples, on real models and real text."""

import os
from pathlib import Path
from pydoc_data.topics import topics

import numpy as np
import pytest
from huggingface_hub import hf_hub_download
from tokenizers import Tokenizer

import weebill

PROSE = [" ".join(topics[name].split()) for name in ("objects", "naming", "execmodel", "truth", "exceptions")]


def tokens_of(model, text, most):
    tokenizer = Tokenizer.from_file(hf_hub_download(model, "tokenizer.json")).compile()
    return np.array([tokenizer.encode(text, padding=None, truncation=None).ids[:most]])


def first_output(session, tokens):
    known = {
        "input_ids": tokens,
        "attention_mask": tokens * 0 + 1,
        "token_type_ids": tokens * 0,
        "position_ids": np.arange(tokens.size)[None],
    }
    session.reset()
    return session.run(None, {each.name: known[each.name] for each in session.get_inputs()})[0][0].astype(np.float64)


def test_dynamic_minilm(tmp_path):
    model, small = "Xenova/all-MiniLM-L6-v2", tmp_path / "q.weebill"
    weebill.quantize(source := hf_hub_download(model, "onnx/model.onnx"), small, scheme="dynamic")
    sessions, cosines = [weebill.Session(path) for path in (source, small)], []
    for sentence in PROSE[0].split(". ")[:40]:
        exact, ours = (first_output(session, tokens_of(model, sentence, 128)).mean(0) for session in sessions)
        cosines.append(exact @ ours / np.linalg.norm(exact) / np.linalg.norm(ours))
    print(f"{small.stat().st_size / 1e6:.1f} MB, with a least cosine of {min(cosines):.4f}")
    assert small.stat().st_size <= 24e6
    assert min(cosines) >= 0.99


def test_four_bit_smollm2(tmp_path):
    if not os.environ.get("WEEBILL_TRANSFORMERS"):
        pytest.skip("WEEBILL_TRANSFORMERS does not name a folder from bench/files/make_transformers.py")
    source, genai = (Path(os.environ["WEEBILL_TRANSFORMERS"], f"smollm2{end}.onnx") for end in ("", "_genai_int4"))
    weebill.quantize(source, small := tmp_path / "q.weebill", scheme="int4")
    texts = [tokens_of("HuggingFaceTB/SmolLM2-135M-Instruct", text, 200) for text in PROSE]

    def log_chances(path):
        session = weebill.Session(path, state="auto")
        logits = np.concatenate([first_output(session, tokens) for tokens in texts])
        logits -= logits.max(1, keepdims=True)
        return logits - np.log(np.exp(logits).sum(1, keepdims=True))

    exact = log_chances(source)
    ours, theirs = ((np.exp(exact) * (exact - log_chances(path))).sum(1).mean() for path in (small, genai))
    for path, nats in [(small, ours), (genai, theirs)]:
        print(f"{path.name} takes {path.stat().st_size / 1e6:.1f} MB, and is {nats:.3f} nats from FP32")
    assert small.stat().st_size <= genai.stat().st_size
    assert ours < theirs
