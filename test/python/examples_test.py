"""The examples in examples/text: search on the hub's MiniLM, and chat on a decoder with seeded weights."""

import json
import subprocess
import sys
from pathlib import Path

import numpy as np
from tokenizers import Tokenizer, models, pre_tokenizers

from decoders import VOCABULARY, Decoder, feed_of
from peers import OnnxRuntime

FOLDER = Path(__file__).parents[2] / "examples/text"


def example(name, *arguments, status=0, typed=""):
    command = [sys.executable, "-B", FOLDER / name, *map(str, arguments)]
    result = subprocess.run(command, input=typed, capture_output=True, text=True)
    assert result.returncode == status, result.stderr
    return result


def test_search(tmp_path):
    assert "restart the phone" in example("search.py", "my mobile has frozen").stdout.splitlines()[0]
    lines = tmp_path / "lines.txt"
    lines.write_bytes("\ufeffA cat purrs.\r\n\r\nTaxes are due.\x1b[2J\r\n".encode())
    found = example("search.py", "kitten", "--lines", lines).stdout.splitlines()
    assert [line[7:] for line in found] == ["A cat purrs.", "Taxes are due. [2J"]
    lines.write_text("A cat purrs.", "utf-16")
    assert "UTF-8" in example("search.py", "kitten", "--lines", lines, status=1).stderr
    assert "has no onnx/model_quantized.onnx" in example("search.py", "kitten", "--model", tmp_path, status=1).stderr


def test_chat_answers_as_if_it_had_read_the_whole_conversation(tmp_path):
    decoder = Decoder(True)
    (tmp_path / "model.onnx").write_bytes(decoder.contents())
    tokenizer = Tokenizer(models.WordLevel({str(index): index for index in range(VOCABULARY)}))
    tokenizer.pre_tokenizer = pre_tokenizers.WhitespaceSplit()
    tokenizer.save(str(tmp_path / "tokenizer.json"))
    template = "{% for message in messages %}{{ bos_token }} {{ message.content }} {% endfor %}1"
    (tmp_path / "tokenizer_config.json").write_text(json.dumps({"chat_template": template, "bos_token": "1"}))
    peer, tokens, expected = OnnxRuntime(decoder.contents()), [], []
    questions = [list(range(2, 200)), [7, 8]]
    for question in questions:
        tokens += [1, *question, 1]
        for _ in range(5):
            tokens.append(int(peer.run(feed_of(np.array([tokens])) | decoder.empty_caches())[0][0, -1].argmax()))
        expected += tokens[-5:]
    typed = "".join(" ".join(map(str, question)) + "\n" for question in questions)
    answers = example("chat.py", "--model", tmp_path, "--most-tokens=5", typed=typed).stdout
    assert [int(word) for word in answers.replace(">", "").split()] == expected
