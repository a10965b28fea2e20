"""What a model's file says about it."""

from dataclasses import dataclass

from weebill._native import Model


def _as_text(value: bytes) -> str | bytes:
    try:
        return value if b"\0" in value else value.decode()
    except UnicodeDecodeError:
        return value


def read_metadata(model: Model) -> dict[str, str | bytes]:
    return {key: _as_text(value) for key, value in model.metadata()}


@dataclass(frozen=True)
class ModelMetadata:
    """With the names that ONNX Runtime gives them."""

    producer_name: str
    graph_name: str
    domain: str
    description: str
    graph_description: str
    version: int
    custom_metadata_map: dict[str, str]

    @staticmethod
    def of(entries: dict[str, str | bytes]) -> "ModelMetadata":
        texts = {key: value for key, value in entries.items() if isinstance(value, str)}
        version = texts.get("weebill.version", "")[:20]
        return ModelMetadata(
            texts.get("weebill.producer", ""),
            texts.get("weebill.name", ""),
            texts.get("weebill.domain", ""),
            texts.get("weebill.description", ""),
            texts.get("weebill.graph_description", ""),
            int(version) if version.removeprefix("-").isdecimal() else 0,
            {key: value for key, value in texts.items() if not key.startswith("weebill.")},
        )
