"""The sources that a model's card names, and the encoders in a config that they stand for."""

from collections.abc import Iterator
from pathlib import Path
from typing import Any

TRANSFORMER, QUANTIZED = "spacy_crf.TransformerEncoder", "spacy_crf.QuantizedEncoder"


def own_vectors_credit(path: Path) -> dict[str, str]:
    return {"name": f"Word vectors from {path.name}", "license": "Their publisher's terms"}


def encoder_credits(config: dict[str, Any]) -> list[dict[str, str]]:
    return [_credit(encoder["name"]) for encoder in encoders_in(config, TRANSFORMER, QUANTIZED)]


def is_quantized(config: dict[str, Any]) -> bool:
    return any(encoders_in(config, QUANTIZED))


def encoders_in(section: dict[str, Any], *architectures: str) -> Iterator[dict[str, Any]]:
    """The sections of a config that describe one of these, in any version."""
    if str(section.get("@architectures")).rpartition(".")[0] in architectures:
        yield section
    for value in section.values():
        if isinstance(value, dict):
            yield from encoders_in(value, *architectures)


def _credit(encoder: str) -> dict[str, str]:
    name = Path(encoder).resolve().name if Path(encoder).is_dir() else encoder
    return {"name": f"Pretrained encoder: {name}", "license": "see its own card"}
