"""Chats with a language model, a word at a time. It needs: pip install -r requirements.txt

To make a model's folder, with optimum-onnx installed:

  optimum-cli export onnx -m HuggingFaceTB/SmolLM2-135M-Instruct --task text-generation-with-past smollm2
  weebill quantize smollm2/model.onnx smollm2/model.weebill --scheme int4
"""

import argparse
import json
import sys
import time
from collections.abc import Iterator
from typing import Any

import numpy as np
from jinja2.sandbox import ImmutableSandboxedEnvironment
from numpy.typing import NDArray
from tqdm import tqdm

import weebill
from hub import find, find_weights, look_for, tokenizer_of

FILES = ["model.weebill", "onnx/model_q4.onnx", "onnx/model.onnx", "model.onnx"]
# A long prompt goes in pieces, which bounds the memory of its logits.
PIECE = 128


class Chat:
    def __init__(self, model: str, file: str | None) -> None:
        self.session = weebill.Session(find_weights(model, *([file] if file else FILES)), state="auto")
        self.tokenizer = tokenizer_of(model)
        settings = json.loads(find(model, "tokenizer_config.json").read_bytes())
        template = settings.get("chat_template") or find(model, "chat_template.jinja").read_text("utf-8")
        jinja = ImmutableSandboxedEnvironment(
            trim_blocks=True, lstrip_blocks=True, extensions=["jinja2.ext.loopcontrols"]
        )
        self.template = jinja.from_string(template, {"raise_exception": sys.exit, "strftime_now": time.strftime})
        self.specials = {
            name: token["content"] if isinstance(token, dict) else token
            for name, token in settings.items()
            if name.endswith("_token")
        }
        generation = look_for(model, "generation_config.json")
        self.last_tokens = np.ravel(json.loads(generation.read_bytes()).get("eos_token_id", []) if generation else [])
        self.messages: list[dict[str, str]] = []
        self.cached: list[int] = []

    def read(self, tokens: list[int]) -> NDArray[Any]:
        """Adds them to the cache, and gives the logits of the next."""
        first, end = len(self.cached), len(self.cached) + len(tokens)
        known = {"input_ids": [tokens], "attention_mask": [[1] * end], "position_ids": [list(range(first, end))]}
        logits = self.session.run(["logits"], {each.name: known[each.name] for each in self.session.get_inputs()})[0]
        self.cached += tokens
        return np.array(logits[0, -1], np.float64)

    def answer(self, question: str, most_tokens: int, temperature: float) -> Iterator[str]:
        """Gives a piece of text for each token."""
        self.messages.append({"role": "user", "content": question})
        text = self.template.render(messages=self.messages, add_generation_prompt=True, **self.specials)
        prompt = self.tokenizer.encode(text, add_special_tokens=False, padding=None, truncation=None).ids
        # The cache has the conversation so far, unless the template words the last answer differently.
        same = [old == new for old, new in zip(self.cached, prompt[:-1], strict=False)]
        del self.cached[[*same, False].index(False) :]
        self.session.cut_cache(len(self.cached))
        for first in tqdm(range(len(self.cached), len(prompt), PIECE), "Reading", leave=False, delay=0.5, disable=None):
            logits = self.read(prompt[first : first + PIECE])
        reply, random = {"role": "assistant", "content": ""}, np.random.default_rng()
        stream = self.tokenizer.decode_stream(skip_special_tokens=True)
        self.messages.append(reply)
        for _ in range(most_tokens):
            token = int(np.argmax(logits + temperature * random.gumbel(size=logits.shape) if temperature else logits))
            if token in self.last_tokens or self.tokenizer.id_to_token(token) == self.specials.get("eos_token"):
                break
            reply["content"] += (piece := stream.step(token) or "")
            yield piece
            logits = self.read([token])


def questions() -> Iterator[str]:
    while True:
        try:
            yield input("> ")
        except EOFError:
            return


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("question", nargs="?", help="without it, you are asked for one after another")
    parser.add_argument(
        "--model", default="HuggingFaceTB/SmolLM2-135M-Instruct", help="a folder, or a name on Hugging Face"
    )
    parser.add_argument("--file", help="the model's ONNX or .weebill file within it")
    parser.add_argument("--most-tokens", type=int, default=256)
    parser.add_argument("--temperature", type=float, default=0, help="0 always takes the likeliest token")
    arguments = parser.parse_args()
    chat = Chat(arguments.model, arguments.file)
    for question in [arguments.question] if arguments.question else questions():
        times = []
        for piece in chat.answer(question, arguments.most_tokens, arguments.temperature):
            times.append(time.perf_counter())
            print("".join(letter for letter in piece if letter.isprintable() or letter in "\n\t"), end="", flush=True)
        print()
        if len(times) > 1:
            print(f"[{(len(times) - 1) / (times[-1] - times[0]):.0f} tokens a second]", file=sys.stderr)


if __name__ == "__main__":
    try:
        main()
    except weebill.Error as error:
        sys.exit(str(error))
    except KeyboardInterrupt:
        sys.exit(130)
