"""Makes the text, speech and chat models that `scripts/race --transformers` takes, and keeps those that are there.

It needs optimum-onnx, onnxscript and onnxruntime. The builder of onnxruntime-genai needs transformers 5, which optimum
doesn't take, so it may have a Python of its own.
"""

import argparse
import os
import shutil
import subprocess
import sys
import tempfile
from collections.abc import Callable
from pathlib import Path
from typing import Any

import numpy as np
import onnx
from huggingface_hub import hf_hub_download, snapshot_download
from onnxruntime import quantization
from onnxruntime.quantization.matmul_bnb4_quantizer import MatMulBnb4Quantizer
from onnxruntime.quantization.matmul_nbits_quantizer import MatMulNBitsQuantizer
from onnxruntime.transformers import float16, optimizer

SMOLLM2 = "HuggingFaceTB/SmolLM2-135M-Instruct"
KOKORO = "onnx-community/Kokoro-82M-v1.0-ONNX"
MINILM = "Xenova/all-MiniLM-L6-v2"

Maker = Callable[[Path], object]


def download(repository: str, file: str) -> Maker:
    return lambda path: shutil.copy(hf_hub_download(repository, file), path)


def export(repository: str, task: str, file: str) -> Maker:
    def make(path: Path) -> None:
        folder = path.parent / repository.split("/")[1]
        if not (folder / file).exists():
            program = Path(sys.executable).with_name("optimum-cli")
            subprocess.run([program, "export", "onnx", "-m", repository, "--task", task, folder], check=True)
        path.symlink_to(Path(folder.name, file))

    return make


def build_with_genai(python: str) -> Maker:
    def make(path: Path) -> None:
        source = snapshot_download(SMOLLM2, allow_patterns=["*.json", "*.txt", "model.safetensors"])
        with tempfile.TemporaryDirectory() as folder:
            command = [python, "-m", "onnxruntime_genai.models.builder", "-i", source, "-o", folder, "-c", folder]
            command += ["-p", "int4", "-e", "cpu", "--extra_options", "hf_token=false"]
            subprocess.run(command, check=True, env=os.environ | {"USE_HUB_KERNELS": "0"})
            onnx.save(onnx.load(Path(folder, "model.onnx")), path)

    return make


def export_vit(path: Path) -> None:
    import torch
    from transformers import ViTForImageClassification

    model = ViTForImageClassification.from_pretrained("google/vit-base-patch16-224").eval()
    torch.onnx.export(model, (torch.zeros(1, 3, 224, 224),), path, opset_version=23, dynamo=True, external_data=False)


def dynamic(source: str, weights: Any = quantization.QuantType.QInt8, **options: Any) -> Maker:
    extras = {"EnableSubgraph": True, "DefaultTensorType": onnx.TensorProto.FLOAT}
    return lambda path: quantization.quantize_dynamic(
        path.with_stem(source), path, weight_type=weights, extra_options=extras, **options
    )


def static(form: Any) -> Maker:
    class Sentences:
        random = np.random.default_rng(1)
        words = iter(random.integers(1000, 20000, (8, 1, 32)))

        def get_next(self) -> dict[str, Any] | None:
            words = next(self.words, None)
            return (
                None
                if words is None
                else {"input_ids": words, "attention_mask": words * 0 + 1, "token_type_ids": words * 0}
            )

    # With its sums and its norms in bytes too, little is left of MiniLM's answer.
    return lambda path: quantization.quantize_static(
        path.with_stem("minilm"), path, Sentences(), form, op_types_to_quantize=["MatMul", "Gather"]
    )


def rewrite(source: str, make_quantizer: Callable[[onnx.ModelProto], Any]) -> Maker:
    def make(path: Path) -> None:
        quantizer = make_quantizer(onnx.load(path.with_stem(source)))
        quantizer.process()
        quantizer.model.save_model_to_file(str(path))

    return make


def four_bits(model: onnx.ModelProto) -> Any:
    return MatMulNBitsQuantizer(model, block_size=32, is_symmetric=True, accuracy_level=4)


def recipes(genai_python: str) -> dict[str, Maker]:
    whisper = "openai/whisper-tiny", "automatic-speech-recognition-with-past"
    return {
        "minilm": download(MINILM, "onnx/model.onnx"),
        "minilm_fp16": lambda path: onnx.save(
            float16.convert_float_to_float16(onnx.load(path.with_stem("minilm")), keep_io_types=True), path
        ),
        "minilm_optimized": lambda path: optimizer.optimize_model(
            str(path.with_stem("minilm")), "bert", 12, 384, opt_level=0
        ).save_model_to_file(str(path)),
        "minilm_int8": download(MINILM, "onnx/model_quantized.onnx"),
        "minilm_uint8": dynamic("minilm", quantization.QuantType.QUInt8),
        "minilm_optimized_int8": dynamic("minilm_optimized"),
        "minilm_int4": rewrite("minilm", four_bits),
        "minilm_bnb4": rewrite("minilm", lambda model: MatMulBnb4Quantizer(model, MatMulBnb4Quantizer.NF4, 64)),
        "minilm_qdq": static(quantization.QuantFormat.QDQ),
        "minilm_qoperator": static(quantization.QuantFormat.QOperator),
        "smollm2": export(SMOLLM2, "text-generation-with-past", "model.onnx"),
        "smollm2_int8": dynamic("smollm2"),
        "smollm2_int4": rewrite("smollm2", four_bits),
        "smollm2_genai_int4": build_with_genai(genai_python),
        "whisper_encoder": export(*whisper, "encoder_model.onnx"),
        "whisper_encoder_int8": dynamic("whisper_encoder", quantization.QuantType.QUInt8),
        "whisper_decoder": export(*whisper, "decoder_model_merged.onnx"),
        "whisper_decoder_int8": dynamic("whisper_decoder"),
        "piper": download("rhasspy/piper-voices", "en/en_US/ljspeech/medium/en_US-ljspeech-medium.onnx"),
        "kokoro": download(KOKORO, "onnx/model.onnx"),
        "kokoro_int8": download(KOKORO, "onnx/model_quantized.onnx"),
        "vit_opset23": export_vit,
    }


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--genai-python", default=sys.executable)
    arguments = parser.parse_args()
    arguments.folder.mkdir(parents=True, exist_ok=True)
    for name, make in recipes(arguments.genai_python).items():
        if not (path := arguments.folder / f"{name}.onnx").exists():
            print(f"Making {path}", file=sys.stderr)
            make(path)


if __name__ == "__main__":
    main()
