"""Public models, beside ONNX Runtime and LiteRT."""

import numpy as np
import pytest
from PIL import Image

import weebill
from forms import check_other_forms
from peers import LiteRt, OnnxRuntime, error_in_fp32, error_in_lower_precision

FP32_MODELS = [
    "magika_standard_v3_3.onnx",
    "mnist.onnx",
    "mobilenet_v2_fp32.onnx",
    "silero_vad_16k_op15.onnx",
    "ultraface_rfb_320.onnx",
    "mnist_lstm_float.tflite",
    "resnet8_cifar10_float.tflite",
    "selfie_segmentation_fp16.tflite",
]
INTEGER_MODELS = [
    "dtln_noise_suppression_int8.tflite",
    "mobilenet_v2_1.0_224_quant.tflite",
    "movenet_single_pose_lightning_ptq.tflite",
    "tf2_mobilenet_v2_1.0_224_ptq.tflite",
    "traffic_lstm_ssd_quant.tflite",
]


def sample(tensor, batch, photo, random):
    shape = [size if isinstance(size, int) else 576 if size == "sequence" else batch for size in tensor.shape]
    if tensor.name == "sr":
        return np.array(16000)
    if len(shape) == 4 and 3 in (shape[1], shape[3]):
        height, width = shape[1:3] if shape[3] == 3 else shape[2:]
        pixels = np.stack([np.asarray(Image.open(photo).convert("RGB").resize((width, height)))] * shape[0])
        pixels = pixels if shape[3] == 3 else pixels.transpose(0, 3, 1, 2)
        return pixels if tensor.dtype == np.uint8 else (pixels / 127.5 - 1).astype(tensor.dtype)
    if tensor.dtype.kind == "f":
        return random.uniform(-0.5, 0.5, shape).astype(tensor.dtype)
    return (random.integers(0, 100, shape) - (128 if tensor.dtype == np.int8 else 0)).astype(tensor.dtype)


def runs(data, name, threads, random, folder="models"):
    """The outputs of several runs of one session, each with its feed. State carries over, and free batches change."""
    session = weebill.Session(data / folder / name, threads)
    for batch, photo in zip([1, 3, 1, 2, 1, 1], sorted((data / "photos").iterdir()), strict=True):
        feed = {tensor.name: sample(tensor, batch, photo, random) for tensor in session.get_inputs()}
        yield session.run(None, feed), feed


@pytest.mark.parametrize("threads", [1, 2])
@pytest.mark.parametrize("name", [*FP32_MODELS, "squeezenet_fp16.onnx"])
def test_floating_point_models_agree(data, name, threads, random):
    peer = (OnnxRuntime if name.endswith(".onnx") else LiteRt)(data / "models" / name)
    error = error_in_fp32 if name in FP32_MODELS else error_in_lower_precision
    for outputs, feed in runs(data, name, threads, random):
        assert max(error(*pair) for pair in zip(outputs, peer.run(feed), strict=True)) <= 1


@pytest.mark.parametrize("threads", [1, 2])
@pytest.mark.parametrize("name", INTEGER_MODELS)
def test_integer_models_agree(data, name, threads, random):
    default, reference = (LiteRt(data / "models" / name, uses_reference=flag) for flag in (False, True))
    for outputs, feed in runs(data, name, threads, random):
        triples = zip(outputs, default.run(feed), reference.run(feed), strict=True)
        errors = [error_in_lower_precision(*triple) for triple in triples]
        assert max(errors) <= 1, errors


@pytest.mark.parametrize("name", [*FP32_MODELS, *INTEGER_MODELS, "squeezenet_fp16.onnx"])
def test_converted_and_checked(data, name, random):
    _, feed = next(runs(data, name, 1, random))
    check_other_forms(data / "models" / name, feed)


@pytest.mark.parametrize("threads", [1, 2])
@pytest.mark.parametrize(
    ("name", "is_fp32"),
    [
        ("face_detection_sparse.tflite", True),
        ("fully_connected_int4_blocks.tflite", False),
        ("group_norm_composite.tflite", True),
        ("wake_word_streaming.tflite", False),
        ("yamnet.tflite", False),
    ],
)
def test_models_with_rarer_operators_agree(data, name, is_fp32, threads, random):
    peer = LiteRt(data / "more" / name)
    error = error_in_fp32 if is_fp32 else error_in_lower_precision
    for outputs, feed in runs(data, name, threads, random, "more"):
        errors = [error(*pair) for pair in zip(outputs, peer.run(feed), strict=True)]
        assert max(errors) <= 1, errors
    check_other_forms(data / "more" / name, feed, runs=2)


def test_every_model_is_listed(data):
    assert {file.name for file in (data / "models").iterdir()} == {
        *FP32_MODELS,
        *INTEGER_MODELS,
        "squeezenet_fp16.onnx",
    }
