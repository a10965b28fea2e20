"""Decoders with their caches in the session, and other outputs that are fed back."""

import json
import pickle

import numpy as np
import pytest
from onnx import TensorProto, helper

import weebill
from decoders import CHANNELS, KEY_HEADS, VOCABULARY, Decoder, feed_of
from forms import check_other_forms, converted
from onnx_net import Net
from peers import OnnxRuntime, error_in_fp32

every = pytest.mark.parametrize


@pytest.fixture(params=[False, True], ids=["pieces", "fused"])
def decoder(request):
    return Decoder(request.param)


def test_without_state_a_decoder_runs_as_its_file_says(decoder, random):
    session, peer = weebill.Session(decoder.contents(), 2), OnnxRuntime(decoder.contents())
    tokens, caches = random.integers(0, VOCABULARY, (1, 90)), decoder.empty_caches()
    for first, end in [(0, 70), (70, 71), (71, 72), (72, 90)]:
        feed = feed_of(tokens[:, :end], first) | caches
        expected = peer.run(feed)
        assert max(map(error_in_fp32, session.run(None, feed), expected)) <= 1
        caches = dict(zip(caches, expected[1:], strict=True))
    check_other_forms(decoder.contents(), feed)


@every("options", [{"threads": 2}, {"optimize": False}, {"check": True}, {"backends": ["reference"]}, None])
@every("batch", [1, 2])
def test_a_cache_grows_is_cut_and_is_reset(decoder, options, batch, random):
    file = decoder.contents()
    session = weebill.Session(converted(file) if options is None else file, state="auto", **options or {})
    assert [tensor.name for tensor in session.get_inputs() + session.get_outputs()] == [
        "input_ids",
        "attention_mask",
        "logits",
    ]
    tokens = random.integers(0, VOCABULARY, (batch, 80))
    expected = OnnxRuntime(file).run(feed_of(tokens) | decoder.empty_caches(batch))[0]
    for first, end in [(0, 62), (62, 63), (63, 64), (64, 65), (65, 80), (9, 10), (10, 13), (0, 1), (1, 2)]:
        session.reset() if first == 0 else session.cut_cache(first)
        assert error_in_fp32(session.run(None, feed_of(tokens[:, :end], first))[0], expected[:, first:end]) <= 1
        assert session.cache_length == end


def test_a_step_is_few_nodes_and_moves_no_cache(decoder, command, tmp_path):
    (tmp_path / "m.onnx").write_bytes(decoder.contents())
    shapes = ["--shape=input_ids=1,5", "--shape=attention_mask=1,5"]
    np.save(tmp_path / "mask.npy", np.ones((1, 5), np.int64))
    report = command(
        "bench", "m.onnx", "attention_mask=mask.npy", shapes[0], "--state=auto", "--runs=2", "--profile", "--json"
    )
    nodes = json.loads(report.stdout)["profile"]
    ops = [node["op"] for node in nodes]
    assert [ops.count(op) for op in ("attention", "rope", "normalize", "softmax")] == [2, 4, 5, 0]
    assert max(len(node["shape"]) for node in nodes) == 4
    caches = [node for node in nodes if node["op"] in ("update_cache", "concatenate") and len(node["shape"]) == 4]
    assert [node["shape"] for node in caches] == [[5, 1, KEY_HEADS, CHANNELS]] * 4
    assert "copy" not in ops


def test_a_wrong_length_names_the_node_and_loses_nothing(decoder, random):
    session = weebill.Session(decoder.contents(), state="auto")
    tokens = random.integers(0, VOCABULARY, (1, 12))
    expected = session.clone().run(None, feed_of(tokens))[0]
    session.run(None, feed_of(tokens[:, :6]))
    for feed in [
        feed_of(tokens, 11),
        feed_of(tokens[:, :3], 2),
        feed_of(np.tile(tokens[:, :7], (2, 1)), 6),
        feed_of(tokens[:, :7] + VOCABULARY, 6),
    ]:
        with pytest.raises(weebill.Error, match='node "'):
            session.run(None, feed)
    with pytest.raises(weebill.Error, match="has 6 tokens, and can't be cut to 7"):
        session.cut_cache(7)
    assert error_in_fp32(session.run(None, feed_of(tokens, 6))[0], expected[:, 6:]) <= 1


def test_named_pairs_carry_any_tensor(command, tmp_path):
    net = Net()
    x, total = net.input((2, 3), free=(0,)), net.input((2, 3), free=(0,), name="total")
    new_total = net.Add(total, x)
    (tmp_path / "m.onnx").write_bytes(net.file(net.Neg(new_total), new_total))
    session = weebill.Session(tmp_path / "m.onnx", state={new_total: total})
    ones = np.ones((4, 3), np.float32)
    assert [session.run(None, {x: ones})[0][3, 2] for _ in range(3)] == [-1, -2, -3]
    assert pickle.loads(pickle.dumps(session)).run(None, {x: ones})[0][0, 0] == -1
    session.reset()
    assert session.run(None, {x: ones[:1]})[0].tolist() == [[-1, -1, -1]]
    np.save(tmp_path / "x.npy", ones[:1])
    report = json.loads(command("run", "m.onnx", "x.npy", "x.npy", f"--state={new_total}=total", "--json").stdout)
    assert [run["outputs"][0]["values"] for run in report["runs"]] == [[-1] * 3, [-2] * 3]
    assert "OUTPUT=INPUT" in command("run", "m.onnx", "x.npy", "--state=total", status=2).stderr
    for state, phrase in [("auto", "name the pairs"), ({"y": total}, 'no output "y"'), ("all", "must be")]:
        with pytest.raises(weebill.Error, match=phrase):
            weebill.Session(tmp_path / "m.onnx", state=state)
    with pytest.raises(weebill.Error, match="keeps no cache"):
        session.cut_cache(0)


@every("shape, axis", [(["b", "t", 8], 1), (["b", "t", 2, 8], 1), (["t", "b", 2, 8], 0), (["b", 2, 8, "t"], -1)])
def test_a_cache_of_any_layout_starts_empty(shape, axis):
    net = Net()
    x = net.input(tuple({"b": 1, "t": 3}.get(size, size) for size in shape))
    net.inputs.append(helper.make_tensor_value_info("past.0", TensorProto.FLOAT, shape))
    net.nodes.append(helper.make_node("Concat", ["past.0", x], ["present.0"], axis=axis))
    session = weebill.Session(net.file(net.Neg("present.0"), "present.0"), state="auto")
    assert [session.run(None, net.feed)[0].shape[axis] for _ in range(2)] == [3, 6]
    session.cut_cache(1)
    np.testing.assert_array_equal(session.run(None, net.feed)[0], -net.feed[x].take([0, 0, 1, 2], axis))


def test_keys_and_values_in_one_stack():
    net = Net()
    x = net.input((1, 4, 32), free=(0, 1))
    net.inputs.append(helper.make_tensor_value_info("past_0", TensorProto.FLOAT, [2, "x0_0", 2, "past", 16]))
    attributes = {"num_heads": 2, "unidirectional": 1, "domain": "com.microsoft"}
    y, _ = net.Attention(x, net.normal(32, 96) / 6, net.normal(96), "", "past_0", outputs=2, **attributes)
    net.nodes[-1].output[1] = "present_0"
    file = net.file(y, "present_0")
    expected = OnnxRuntime(file).run(net.feed | {"past_0": np.zeros((2, 1, 2, 0, 16), np.float32)})[0]
    session = weebill.Session(file, state="auto")
    assert error_in_fp32(session.run(None, net.feed)[0], expected) <= 1
    session.cut_cache(2)
    assert error_in_fp32(session.run(None, {x: net.feed[x][:, 2:]})[0], expected[:, 2:]) <= 1


def test_an_empty_cache_takes_another_batch(decoder):
    session = weebill.Session(decoder.contents(), state="auto")
    both = session.run(None, feed_of(np.array([[1, 2], [3, 4]])))[0]
    session.cut_cache(0)
    assert error_in_fp32(session.run(None, feed_of(np.array([[3, 4]])))[0], both[1:]) <= 1


def test_an_fp16_cache_grows_in_place(command, tmp_path):
    net = Net()
    x = net.input(net.normal(1, 2, 3, 8).astype(np.float16))
    net.inputs.append(helper.make_tensor_value_info("past.0", TensorProto.FLOAT16, [1, 2, "t", 8]))
    net.nodes.append(helper.make_node("Concat", ["past.0", net.Neg(x)], ["present.0"], axis=2))
    outputs = net.ReduceMax("present.0", [3]), net.Shape("past.0"), net.Shape("present.0")
    (tmp_path / "m.onnx").write_bytes(net.file(*outputs, "present.0"))
    session = weebill.Session(tmp_path / "m.onnx", state="auto")
    session.run(None, net.feed)
    maxima, past, present = session.run(None, net.feed)
    np.testing.assert_array_equal(maxima, np.tile((-net.feed[x]).max(3, keepdims=True), (2, 1)))
    assert (past[2], present[2]) == (3, 6)
    nodes = json.loads(command("bench", "m.onnx", "--state=auto", "--runs=1", "--profile", "--json").stdout)["profile"]
    assert [node["shape"] for node in nodes if node["op"] == "concatenate"] == [[3, 1, 2, 8]]
