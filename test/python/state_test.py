"""Decoders with their caches in the session, and other outputs that are fed back."""

import json
import pickle

import numpy as np
import pytest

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
    assert [ops.count(op) for op in ("attention", "rope", "normalize", "softmax", "expand")] == [2, 4, 5, 0, 0]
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
