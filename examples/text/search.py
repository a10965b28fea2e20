"""Finds the sentences that mean most nearly what a question does.

It needs: pip install -r requirements.txt
"""

import argparse
import sys
from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from tokenizers import Truncation
from tqdm import tqdm

import weebill
from hub import find_weights, tokenizer_of

LONGEST = 256
SAMPLES = [
    "The weebill is Australia's smallest bird.",
    "Knead the dough, and leave it to rise for an hour.",
    "The last train leaves at a quarter to midnight.",
    "Interest rates fell for the third month in a row.",
    "Hold the power button for ten seconds to restart the phone.",
    "The goalkeeper saved two penalties in the final.",
    "Take one tablet twice a day, after meals.",
    "Heavy rain is expected along the coast tomorrow.",
]


class Encoder:
    def __init__(self, model: str, file: str | None) -> None:
        names = [file] if file else ["onnx/model_quantized.onnx", "onnx/model.onnx", "model.onnx"]
        self.session = weebill.Session(find_weights(model, *names))
        self.tokenizer = tokenizer_of(model)

    def __call__(self, text: str) -> NDArray[np.float32]:
        """The mean of the tokens' vectors, at a length of 1."""
        tokens = np.array([self.tokenizer.encode(text, padding=None, truncation=Truncation(LONGEST)).ids])
        known = {"input_ids": tokens, "attention_mask": np.ones_like(tokens), "token_type_ids": np.zeros_like(tokens)}
        vectors = self.session.run(None, {each.name: known[each.name] for each in self.session.get_inputs()})[0]
        mean: NDArray[np.float32] = vectors.reshape(-1, vectors.shape[-1]).mean(0)
        return mean / np.linalg.norm(mean)


def printable(text: str) -> str:
    return "".join(letter if letter.isprintable() else " " for letter in text)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("question")
    parser.add_argument("--lines", type=Path, help="a UTF-8 file with a sentence on each line, in place of the samples")
    parser.add_argument("--model", default="Xenova/all-MiniLM-L6-v2", help="a folder, or a name on Hugging Face")
    parser.add_argument("--file", help="the model's ONNX or .weebill file within it")
    parser.add_argument("--top", type=int, default=3)
    arguments = parser.parse_args()
    try:
        lines = arguments.lines.read_text("utf-8-sig").splitlines() if arguments.lines else SAMPLES
    except (OSError, UnicodeError) as error:
        sys.exit(f"{arguments.lines} can't be read as UTF-8 text: {error}")
    sentences = [line.strip() for line in lines if line.strip()]
    if not sentences or "\0" in sentences[0]:
        sys.exit(f"{arguments.lines} has no sentences in UTF-8")
    encode = Encoder(arguments.model, arguments.file)
    question = encode(arguments.question)
    scores = np.array([encode(line) @ question for line in tqdm(sentences, "Reading", leave=False, disable=None)])
    for index in np.argsort(-scores)[: arguments.top]:
        print(f"{scores[index]:5.2f}  {printable(sentences[index])}")


if __name__ == "__main__":
    try:
        main()
    except weebill.Error as error:
        sys.exit(str(error))
