"""What a model's card says of its sources."""

from pathlib import Path
from typing import Any

from ..layers.kinds import DEFAULT_ENCODER, FROZEN, QUANTIZED, TABLE, TRANSFORMER, encoders_in

_DEFAULT_CREDIT = {
    "author": "Devlin, Chang, Lee and Toutanova (2019), Google",
    "license": "Apache-2.0",
    "url": f"https://huggingface.co/{DEFAULT_ENCODER}",
}

OF_EACH_SOURCE = "Those of each of its sources"  # the terms of a pipeline that was put together


def own_vectors_credit(path: Path) -> dict[str, str]:
    return {"name": f"Word vectors from {path.name}", "license": "Their publisher's terms"}


def encoder_credits(config: dict[str, Any]) -> list[dict[str, str]]:
    found = encoders_in(config, TRANSFORMER, QUANTIZED, FROZEN, TABLE)
    return list(map(_credit, dict.fromkeys(without_place(each["name"]) for each in found)))


def without_place(encoder: str) -> str:
    """A folder may be gone by now, and where it stood is private."""
    path = Path(encoder)
    is_path = path.is_dir() or path.is_absolute() or len(path.parts) > 2
    return path.resolve().name if is_path else encoder


def _credit(name: str) -> dict[str, str]:
    is_default = name in (DEFAULT_ENCODER, Path(DEFAULT_ENCODER).name)
    known = _DEFAULT_CREDIT if is_default else {"license": "see its own card"}
    return {"name": f"Pretrained encoder: {name}"} | known
