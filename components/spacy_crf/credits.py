"""The sources that a model's card names."""

from collections.abc import Iterator
from pathlib import Path
from typing import Any


def own_vectors_credit(path: Path) -> dict[str, str]:
    return {"name": f"Word vectors from {path.name}", "license": "Their publisher's terms"}


def encoder_credits(config: dict[str, Any]) -> list[dict[str, str]]:
    return list(map(_credit, _pretrained_encoders(config)))


def _pretrained_encoders(section: dict[str, Any]) -> Iterator[str]:
    if str(section.get("@architectures")).startswith("spacy_crf.TransformerEncoder."):
        yield section["name"]
    for value in section.values():
        if isinstance(value, dict):
            yield from _pretrained_encoders(value)


def _credit(encoder: str) -> dict[str, str]:
    name = Path(encoder).resolve().name if Path(encoder).is_dir() else encoder
    return {"name": f"Pretrained encoder: {name}", "license": "see its own card"}
