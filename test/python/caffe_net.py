"""Small Caffe models, as a prototxt and a caffemodel."""

import cv2
import numpy as np

import seeds
import weebill
from forms import check_other_forms
from peers import error_in_fp32


def varint(number):
    return bytes([number & 127 | 128]) + varint(number >> 7) if number > 127 else bytes([number])


def field(number, value):
    """Of a protocol buffer."""
    if isinstance(value, int):
        return varint(number << 3) + varint(value)
    value = value.encode() if isinstance(value, str) else value
    return varint(number << 3 | 2) + varint(len(value)) + value


def blob(array):
    return field(7, b"".join(field(1, size) for size in array.shape)) + field(5, np.float32(array).tobytes())


class Net:
    """net.ReLU(x, text, blobs) adds a layer with those further fields and weights, and gives its top."""

    def __init__(self, seed=1):
        self.random = np.random.default_rng(seed)
        self.text, self.weights, self.feed, self.count = "", field(1, "net"), {}, 0

    def normal(self, *shape):
        return self.random.standard_normal(shape).astype(np.float32)

    def sizes(self, count, least=2, most=7):
        return self.random.integers(least, most + 1, count).tolist()

    def input(self, value):
        name = f"x{len(self.feed)}"
        self.feed[name] = self.normal(*value) if isinstance(value, tuple) else np.float32(value)
        sizes = " ".join(f"dim: {size}" for size in self.feed[name].shape)
        self.text += f'input: "{name}"\ninput_shape {{ {sizes} }}\n'
        return name

    def __getattr__(self, kind):
        def add(bottoms, text="", blobs=(), tops=1):
            name, self.count = f"n{self.count}", self.count + 1
            bottoms = [bottoms] if isinstance(bottoms, str) else bottoms
            results = tops if isinstance(tops, list) else [name + "_" * index for index in range(tops)]
            ends = [f'bottom: "{each}"' for each in bottoms] + [f'top: "{each}"' for each in results]
            self.text += f'layer {{\n  name: "{name}"\n  type: "{kind}"\n  {" ".join(ends)}\n  {text}\n}}\n'
            stored = b"".join(field(7, blob(np.asarray(each))) for each in blobs)
            self.weights += field(100, field(1, name) + field(2, kind) + stored)
            return results[0] if len(results) == 1 else results

        return add

    def session(self, *outputs, **options):
        seeds.keep("caffe", self.text.encode())
        return weebill.Session(self.text.encode(), weights=self.weights, outputs=outputs, **options)

    def opencv(self, *outputs):
        peer = cv2.dnn.readNetFromCaffe(*(np.frombuffer(each, np.uint8) for each in (self.text.encode(), self.weights)))
        for name, value in self.feed.items():
            peer.setInput(value, name)
        return [peer.forward(name) for name in outputs]

    def check(self, *outputs, expected=None):
        """Compares with OpenCV, or where that lacks the layer with what Caffe defines."""
        check_other_forms(self.text.encode(), self.feed, weights=self.weights, outputs=outputs)
        wanted = self.opencv(*outputs) if expected is None else [np.asarray(each, np.float32) for each in expected]
        for optimize in (True, False):
            for ours, theirs in zip(
                self.session(*outputs, optimize=optimize).run(None, self.feed), wanted, strict=True
            ):
                assert error_in_fp32(ours, theirs) <= 1
