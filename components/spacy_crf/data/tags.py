"""Tags as files spell them, in IOB1, BIO, BIOES, BMES or BILOU, and the entities that they mark."""

from collections.abc import Sequence
from functools import lru_cache

from ..errors import InputError

UNKNOWN = "-"
_UNKNOWN_SPELLINGS = ("-", "_", "?")
_PREFIXES = {"B": "B", "I": "I", "E": "E", "S": "S", "L": "E", "U": "S", "M": "I"}


@lru_cache(maxsize=4096)
def parse_tag(tag: str) -> tuple[str, str]:
    """The prefix (B, I, E, S, O or `UNKNOWN`) and the label, which may be empty."""
    if tag in ("O", "o"):
        return "O", ""
    if tag in _UNKNOWN_SPELLINGS:
        return UNKNOWN, ""
    prefix, _, label = tag.partition("-")
    if prefix.upper() not in _PREFIXES or not label or label != label.strip():
        raise InputError(
            f"{tag[:60]!r} is not a tag: expected O, a prefix (B-, I-, E-, S-, L- or U-) "
            "and a label, as in B-PER, or - for unknown"
        )
    return _PREFIXES[prefix.upper()], label


def tags_to_spans(tags: Sequence[str]) -> list[tuple[int, int, str]]:
    """One sentence's entities as (start, exclusive end, label).

    As in conlleval, an `I-` that continues nothing opens an entity. That is also IOB1's rule,
    so no scheme has to be guessed.
    """
    spans: list[tuple[int, int, str]] = []
    open_label = ""
    for i, tag in enumerate(tags):
        prefix, label = parse_tag(tag)
        if prefix in "IE" and label == open_label:
            spans[-1] = (spans[-1][0], i + 1, label)
        elif label:
            spans.append((i, i + 1, label))
        open_label = label if prefix in "BI" else ""
    return spans
