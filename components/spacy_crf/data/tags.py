"""Tags as files spell them, in IOB1, BIO, BIOES, BMES or BILOU, and the entities that they mark."""

import logging
import re
from collections import Counter
from collections.abc import Callable, Sequence
from functools import lru_cache
from itertools import chain

from ..errors import InputError
from .labels import LabelMap
from .notes import Place

UNKNOWN = "-"
_UNKNOWN_SPELLINGS = ("-", "_", "?")
_PREFIXES = {"B": "B", "I": "I", "E": "E", "S": "S", "L": "E", "U": "S", "M": "I"}
# Such as B_PER, PER-B and a bare B: these were meant to have a prefix.
_MISSPELT = re.compile(r"[BIESLUM]([\W_].*)?|.*[-_][BI]|[\d\W]*", re.IGNORECASE)

logger = logging.getLogger(__name__)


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


@lru_cache(maxsize=4096)
def prefix_of(cell: str) -> str | None:
    """None for what is no tag."""
    try:
        return parse_tag(cell)[0]
    except InputError:
        return None


def is_known_tag(cell: str) -> bool:
    return prefix_of(cell) not in (None, UNKNOWN)


def read_tags(
    sentences: list[list[str]], place_of: Callable[[int, int], Place], labels: LabelMap
) -> list[list[str]]:
    """Check a corpus's tags. Bare labels among `O`s get a prefix."""
    counts = Counter(chain.from_iterable(sentences))
    firsts: dict[str, Place] = {}
    for number, tags in enumerate(sentences):
        if not firsts.keys() >= set(tags):
            firsts |= {t: place_of(number, tags.index(t)) for t in tags if t not in firsts}
    prefixed = {tag: f"I-{tag}" for tag in counts if prefix_of(tag) is None}
    # Parts of speech have no O, or few.
    is_bare = 5 * counts["O"] >= counts.total() and not any(map(_MISSPELT.fullmatch, prefixed))
    if prefixed and is_bare and {*map(prefix_of, counts)} <= {None, "O", UNKNOWN}:
        note = "%s: its tags have no prefix, so adjacent entities of one label merge"
        logger.warning(note, place_of(0, 0).path)
        sentences = [[prefixed.get(tag, tag) for tag in tags] for tags in sentences]
        firsts = {prefixed.get(tag, tag): place for tag, place in firsts.items()}
    first_places: dict[str, Place] = {}
    for tag, place in firsts.items():
        with place.blamed():
            if label := parse_tag(tag)[1]:
                first_places.setdefault(label, place)
    labels.check_spellings(first_places)
    return sentences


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
