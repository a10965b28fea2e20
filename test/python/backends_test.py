"""Plug-ins: the example, and copies of it that are broken in one way each."""

import json
import subprocess
from pathlib import Path

import numpy as np
import pytest

import weebill
from onnx_net import Net
from peers import error_in_fp32

ROOT = Path(__file__).parents[2]
CHANGES = {
    "example_plain": ("", ""),
    "test_major": ("{WEEBILL_BACKEND_MAJOR,", "{WEEBILL_BACKEND_MAJOR + 1,"),
    "test_minor": ("WEEBILL_BACKEND_MINOR}", "WEEBILL_BACKEND_MINOR + 1}"),
    "test_unnamed": ("weebill_backend_open", "misnamed"),
    "test_unlinked": (
        "return NULL;\n}\n\nconst uint32_t",
        "extern char* gone(void);\nreturn gone();\n}\n\nconst uint32_t",
    ),
    "test_failing": ("  *backend = ", 'return "no such device";\n*backend = '),
    "test_wrong": ("position) + element_for", "position) * 1.01 + element_for"),
    "test_greedy": ("return find_kernel(node) != NULL;", "return true;"),
    "test_crashing": (
        "  for (size_t index = 0; index < count; ++index) ((const",
        'return "overheated";\nfor (size_t index = 0;;) ((const',
    ),
}


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    folder, source = tmp_path_factory.mktemp("plug ins"), (ROOT / "examples/backend/backend.c").read_text()
    for name, (old, new) in CHANGES.items():
        assert old in source
        arguments = ["cc", "-shared", "-fPIC", "-I", ROOT / "include", "-xc", "-", "-o", folder / f"{name}_backend.so"]
        subprocess.run(arguments, input=source.replace(old, new), text=True, check=True)
    (folder / "test_text_backend.so").write_text("no library")
    (folder / "libother.so").write_text("not named as a backend")
    return folder


@pytest.fixture
def net(tmp_path):
    net = Net()
    x = net.input((3, 8), free=[0])
    hidden = net.MatMul(x, net.normal(8, 8))
    total = net.Relu(net.Add(hidden, x))
    (tmp_path / "m.onnx").write_bytes(net.file(net.Add(net.Softmax(total), hidden), total))
    np.save(tmp_path / "x.npy", net.feed[x])
    return net


def test_each_node_goes_to_the_first_backend_that_supports_it(command, folder, net):
    def placed(backends):
        result = command(
            "bench", "m.onnx", "--backend-path", folder, "--backends", backends, "--runs=1", "--profile", "--json"
        )
        return [node["backend"] for node in json.loads(result.stdout)["profile"] if node["op"] != "copy"]

    assert placed("example_plain,cpu") == ["example_plain", "cpu", "example_plain"]
    assert placed("test_major,example_plain,reference,cpu") == ["example_plain", "reference", "example_plain"]
    assert set(placed("cpu,example_plain")) == {"cpu"}
    for backends, phrase in [
        ("example_plain", "(Softmax): none of the backends"),
        ("gpu", 'no backend "gpu". There are cpu, reference, example_plain'),
    ]:
        assert (
            phrase
            in command("run", "m.onnx", "x.npy", "--backend-path", folder, "--backends", backends, status=1).stderr
        )


@pytest.mark.filterwarnings("ignore:.*is skipped")
@pytest.mark.parametrize("check", [False, True])
def test_results_agree_at_every_shape(tmp_path, folder, net, check):
    session = weebill.Session(
        tmp_path / "m.onnx", backends=["example_plain", "cpu"], backend_paths=[folder], check=check
    )
    for rows in (3, 40, 0, 1):
        feed = {"x0": net.normal(rows, 8)}
        assert (
            max(map(error_in_fp32, session.run(None, feed), weebill.Session(tmp_path / "m.onnx").run(None, feed))) <= 1
        )


def test_broken_plugins_are_skipped_with_the_reason(command, folder, net):
    lines = command("run", "m.onnx", "x.npy", "--backend-path", folder).stderr.splitlines()
    reasons = {
        "failing": "no such device",
        "major": "version 2.1",
        "minor": "version 1.2",
        "text": "can't be loaded",
        "unlinked": "undefined symbol: gone",
        "unnamed": "lacks the symbol weebill_backend_open",
    }
    for line, (name, reason) in zip(lines, reasons.items(), strict=True):
        assert f"test_{name}_backend.so is skipped" in line
        assert reason in line
    assert "can't be read" in command("run", "m.onnx", "x.npy", "--backend-path", "none", status=1).stderr


def test_check_names_the_first_node_that_strays(command, folder, net):
    arguments = ["run", "m.onnx", "x.npy", "--backend-path", folder, "--check", "--backends"]
    assert "Every node agrees" in command(*arguments, "example_plain,cpu").stdout
    assert 'node "n1" (Add): it strays' in command(*arguments, "test_wrong,cpu", status=1).stderr
    assert "test_crashing failed: overheated" in command(*arguments, "test_crashing,cpu", status=1).stderr


def test_nodes_that_a_check_cannot_compare_are_listed(command, tmp_path, net):
    arguments = ["run", "m.onnx", "x.npy", "--check"]
    assert json.loads(command(*arguments, "--json").stdout)["check"]["unchecked"] == []
    text = command(*arguments, "--backends", "reference").stdout
    assert "Every node agrees" not in text
    assert "Softmax" in text.partition("unchecked:")[2]
    report = json.loads(command(*arguments, "--backends", "reference", "--json").stdout)["check"]
    session = weebill.Session(tmp_path / "m.onnx", backends=["reference"], check=True)
    session.run(None, net.feed)
    assert report["checked"] == 0 < len(report["unchecked"])
    assert session.unchecked_nodes() == [(node["name"], node["type"], node["reason"]) for node in report["unchecked"]]
    with pytest.raises(weebill.Error, match="check=True"):
        weebill.Session(tmp_path / "m.onnx").unchecked_nodes()


@pytest.mark.filterwarnings("ignore:.*is skipped")
def test_a_plugin_is_not_offered_what_its_interface_lacks(folder):
    """This one takes any node, and would crash on these: they have types or sizes that version 1.0 never had."""
    net = Net()
    integers, empty = net.input(np.arange(6).reshape(2, 3)), net.input((2, 0), free=[1])
    file = net.file(net.MatMul(integers, np.arange(6).reshape(3, 2)), net.MatMul(empty, net.input((0, 4), free=[0])))
    session = weebill.Session(file, backends=["test_greedy", "cpu"], backend_paths=[folder], check=True)
    product, zeros = session.run(None, net.feed)
    assert product.tolist() == [[10, 13], [28, 40]]
    assert zeros.tolist() == [[0] * 4] * 2
