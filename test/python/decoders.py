"""A small decoder with seeded weights, in the forms that exporters give one."""

import numpy as np
from onnx import TensorProto, helper

from onnx_net import Net

VOCABULARY, LAYERS, HEADS, KEY_HEADS, CHANNELS, LONGEST = 300, 2, 4, 2, 32, 512
WIDTH = HEADS * CHANNELS
MICROSOFT = {"domain": "com.microsoft"}


class Decoder(Net):
    """With `is_fused` it has GroupQueryAttention, as onnxruntime-genai writes it, and otherwise optimum's pieces."""

    def __init__(self, is_fused):
        super().__init__(18)
        self.is_fused, self.presents = is_fused, {}
        self.declare("input_ids", TensorProto.INT64, ["batch", "tokens"])
        self.declare("attention_mask", TensorProto.INT64, ["batch", "total"])
        angles = np.arange(LONGEST)[:, None] / 100 ** (np.arange(0, CHANNELS, 2) / CHANNELS)
        self.tables = [self.operand(np.cos(angles)), self.operand(np.sin(angles))]
        words = self.operand(self.normal(VOCABULARY, WIDTH) / 4)
        x = self.Gather(words, "input_ids")
        for layer in range(LAYERS):
            x = self.Add(x, self.project(self.attend(self.norm(x), layer), WIDTH, WIDTH))
            y = self.norm(x)
            gate = self.project(y, WIDTH, 2 * WIDTH)
            hidden = self.Mul(self.Mul(gate, self.Sigmoid(gate)), self.project(y, WIDTH, 2 * WIDTH))
            x = self.Add(x, self.project(hidden, 2 * WIDTH, WIDTH))
        self.nodes.append(helper.make_node("MatMul", [self.norm(x), self.Transpose(words)], ["logits"]))

    def declare(self, name, kind, shape):
        self.inputs.append(helper.make_tensor_value_info(name, kind, shape))

    def project(self, x, inputs, outputs):
        return self.MatMul(x, self.normal(inputs, outputs) / inputs**0.5)

    def norm(self, x):
        scale = 1 + self.normal(WIDTH) / 8
        if self.is_fused:
            return self.SimplifiedLayerNormalization(x, scale, epsilon=1e-5)
        power = self.ReduceMean(self.Pow(x, 2.0), [-1])
        return self.Mul(scale, self.Mul(x, self.Div(1.0, self.Sqrt(self.Add(power, 1e-5)))))

    def attend(self, x, layer):
        pasts = [f"past_key_values.{layer}.{part}" for part in ("key", "value")]
        presents = [f"present.{layer}.{part}" for part in ("key", "value")]
        for name in pasts:
            self.declare(name, TensorProto.FLOAT, ["batch", KEY_HEADS, "past", CHANNELS])
        self.presents |= dict(zip(presents, pasts, strict=True))
        parts = [self.project(x, WIDTH, heads * CHANNELS) for heads in (HEADS, KEY_HEADS, KEY_HEADS)]
        if not self.is_fused:
            return self.attend_in_pieces(parts, pasts, presents)
        last = self.Cast(self.Sub(self.ReduceSum("attention_mask", [1], keepdims=0), 1), to=TensorProto.INT32)
        total = self.Cast(self.size("attention_mask", 1), to=TensorProto.INT32)
        heads = {"num_heads": HEADS, "kv_num_heads": KEY_HEADS, "do_rotary": 1}
        y, *_ = self.GroupQueryAttention(*parts, *pasts, last, total, *self.tables, outputs=3, **heads, **MICROSOFT)
        self.nodes[-1].output[1:] = presents
        return y

    def size(self, x, axis):
        return self.Gather(self.Shape(x), axis)

    def sizes(self, *sizes):
        return self.Concat(*(self.Unsqueeze(size, [0]) for size in sizes), axis=0)

    def attend_in_pieces(self, parts, pasts, presents):
        batch, tokens, past = self.size(parts[0], 0), self.size(parts[0], 1), self.size(pasts[0], 2)
        query, key, value = (
            self.Transpose(self.Reshape(part, self.sizes(batch, tokens, -1, CHANNELS)), perm=[0, 2, 1, 3])
            for part in parts
        )
        positions = self.Range(past, self.Add(past, tokens), 1)
        cosines, sines = (self.Concat(*[self.Gather(table, positions)] * 2, axis=-1) for table in self.tables)

        def rotate(x):
            halves = [self.Slice(x, [start], [start + CHANNELS // 2], [3]) for start in (0, CHANNELS // 2)]
            return self.Add(self.Mul(x, cosines), self.Mul(self.Concat(self.Neg(halves[1]), halves[0], axis=-1), sines))

        def repeat(x):
            length = self.size(x, 2)
            wide = self.Expand(
                self.Unsqueeze(x, [2]), self.sizes(self.size(x, 0), KEY_HEADS, HEADS // KEY_HEADS, length, CHANNELS)
            )
            return self.Reshape(wide, self.sizes(self.size(x, 0), HEADS, length, CHANNELS))

        for old, new, name in zip(pasts, (rotate(key), value), presents, strict=True):
            self.nodes.append(helper.make_node("Concat", [old, new], [name], name, axis=-2))
        is_earlier = self.LessOrEqual(self.Range(0, self.size("attention_mask", 1), 1), self.Unsqueeze(positions, [1]))
        is_seen = self.And(is_earlier, self.Unsqueeze(self.Cast("attention_mask", to=TensorProto.BOOL), [1, 2]))
        keys = repeat(presents[0])
        logits = self.MatMul(rotate(query), self.Transpose(keys, perm=[0, 1, 3, 2]))
        mask = self.Expand(self.Where(is_seen, 0.0, -3e38), self.sizes(self.size(keys, -2)))
        weights = self.Softmax(self.Add(self.Mul(logits, CHANNELS**-0.5), mask), axis=-1)
        y = self.Transpose(self.MatMul(weights, repeat(presents[1])), perm=[0, 2, 1, 3])
        return self.Reshape(y, self.sizes(batch, tokens, -1))

    def contents(self):
        return self.file("logits", *self.presents)

    def empty_caches(self, batch=1):
        return {name: np.zeros((batch, KEY_HEADS, 0, CHANNELS), np.float32) for name in self.presents.values()}


def feed_of(tokens, first=0):
    """For the tokens from `first` on, after the others."""
    return {"input_ids": tokens[:, first:], "attention_mask": np.ones_like(tokens)}
