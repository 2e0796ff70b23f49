"""What a model's card says of its sources and scores, and the encoders in its config."""

from collections.abc import Iterator
from pathlib import Path
from typing import Any

TRANSFORMER, QUANTIZED = "spacy_crf.TransformerEncoder", "spacy_crf.QuantizedEncoder"
FROZEN = "spacy_crf.FrozenEncoder"
DEFAULT_ENCODER = "google-bert/bert-base-multilingual-cased"
_DEFAULT_CREDIT = {
    "author": "Devlin, Chang, Lee and Toutanova (2019), Google",
    "license": "Apache-2.0",
    "url": f"https://huggingface.co/{DEFAULT_ENCODER}",
}

OF_EACH_SOURCE = "Those of each of its sources"  # the terms of a pipeline that was put together

# What a card's scores are of.
CHOSEN_ON_DEV = "the dev set, which also chose the epoch, so new text may score lower"
ON_DEV = "the dev set, which the model was neither trained nor chosen on"
CROSS_VALIDATED = (
    "the training data by cross-validation. Each fold's model saw only a part of it, so this one "
    "is likely to score a little higher"
)


def own_vectors_credit(path: Path) -> dict[str, str]:
    return {"name": f"Word vectors from {path.name}", "license": "Their publisher's terms"}


def encoder_credits(config: dict[str, Any]) -> list[dict[str, str]]:
    found = encoders_in(config, TRANSFORMER, QUANTIZED, FROZEN)
    return list(map(_credit, dict.fromkeys(encoder["name"] for encoder in found)))


def is_fine_tuned(config: dict[str, Any]) -> bool:
    return any(encoders_in(config, TRANSFORMER, QUANTIZED))


def is_accurate(config: dict[str, Any]) -> bool:
    return any(encoders_in(config, FROZEN))


def is_quantized(config: dict[str, Any]) -> bool:
    return any(encoders_in(config, QUANTIZED))


def encoders_in(section: dict[str, Any], *architectures: str) -> Iterator[dict[str, Any]]:
    """The sections of a config that describe one of these, in any version."""
    if str(section.get("@architectures")).rpartition(".")[0] in architectures:
        yield section
    for value in section.values():
        if isinstance(value, dict):
            yield from encoders_in(value, *architectures)


def _is_path(encoder: str) -> bool:
    """A folder may be gone by now, and its place is no part of a credit."""
    return Path(encoder).is_dir() or Path(encoder).is_absolute() or len(Path(encoder).parts) > 2


def _credit(encoder: str) -> dict[str, str]:
    name = Path(encoder).resolve().name if _is_path(encoder) else encoder
    is_default = name in (DEFAULT_ENCODER, Path(DEFAULT_ENCODER).name)
    known = _DEFAULT_CREDIT if is_default else {"license": "see its own card"}
    return {"name": f"Pretrained encoder: {name}"} | known
