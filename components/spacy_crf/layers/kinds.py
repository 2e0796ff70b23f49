"""Which pretrained encoders a config describes, and so which kind of model it is."""

from collections.abc import Iterator
from typing import Any

TRANSFORMER, QUANTIZED = "spacy_crf.TransformerEncoder", "spacy_crf.QuantizedEncoder"
FROZEN, TABLE = "spacy_crf.FrozenEncoder", "spacy_crf.TableEncoder"
DEFAULT_ENCODER = "google-bert/bert-base-multilingual-cased"


def has_transformer(config: dict[str, Any]) -> bool:
    """Whether tagging runs one, fine-tuned or frozen."""
    return is_fine_tuned(config) or is_accurate(config)


def is_fine_tuned(config: dict[str, Any]) -> bool:
    return any(encoders_in(config, TRANSFORMER, QUANTIZED))


def is_accurate(config: dict[str, Any]) -> bool:
    return any(encoders_in(config, FROZEN))


def has_table(config: dict[str, Any]) -> bool:
    return any(encoders_in(config, TABLE))


def is_quantized(config: dict[str, Any]) -> bool:
    return any(encoders_in(config, QUANTIZED))


def encoders_in(section: dict[str, Any], *architectures: str) -> Iterator[dict[str, Any]]:
    """The sections of a config that describe one of these, in any version."""
    is_off = section.get("name", DEFAULT_ENCODER) is None  # of a table
    if str(section.get("@architectures")).rpartition(".")[0] in architectures and not is_off:
        yield section
    for value in section.values():
        if isinstance(value, dict):
            yield from encoders_in(value, *architectures)
