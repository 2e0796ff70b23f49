"""Puts spans of characters on a Doc's tokens."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Sequence
from typing import NamedTuple

import numpy as np
from spacy.tokens import Doc, Span

from ..choices import BadSpans
from ..entities import entities_of, in_order, outermost, set_group, unknown_tokens
from ..text.marks import BORDER, INLINE
from .options import Reading

MISSES_TOKENS = "misses the token boundaries"
_IN_MARKUP = ", which is markup: `init --no-markup`, or `markup = false` in the config, reads it"


class CharSpan(NamedTuple):
    start: int
    end: int
    label: str  # empty where the tokens are unknown


def set_entities(
    doc: Doc, spans: Sequence[CharSpan], reading: Reading, partial: bool = False
) -> list[tuple[CharSpan, str]]:
    """Annotate `doc`, and describe each span that could not be taken as it stands."""
    starts, drops = [token.idx for token in doc], reading.bad_spans == BadSpans.unknown
    faults: list[tuple[CharSpan, str]] = []
    sources: dict[Span, CharSpan] = {}
    doubtful: list[Span] = []
    for given in in_order(dict.fromkeys(spans)):
        start, end, label = given
        span = Span(doc, bisect_right(starts, start) - 1, bisect_left(starts, end), label)
        if not label:
            doubtful.append(span)
            continue
        sources.setdefault(span, given)
        if (span.start_char, span.end_char) != (start, end):
            text = span.text[start - span.start_char : end - span.start_char]
            fault = (
                f"{label} {text[:60]!r} ({start}-{end}) {MISSES_TOKENS} "
                f"of {span.text[:60]!r}{_IN_MARKUP if span[0].norm_ in (INLINE, BORDER) else ''}"
            )
            faults.append((given, fault))
            doubtful += [span] if drops else []
    overlaps = list(_overlaps(list(sources)))
    for first, second in [] if reading.keeps_overlaps else overlaps:
        faults.append((sources[second], f"{_describe(first)} overlaps {_describe(second)}"))
        doubtful += [first, second] if drops else []

    dropped = set(doubtful)
    entities = [span for span in sources if span not in dropped]
    kept = outermost(entities)
    unknown = {i for span in doubtful for i in range(span.start, span.end)}
    if overlaps and reading.keeps_overlaps:
        set_group(doc, entities)
    else:  # what sticks out of a longer span is part of some entity, so it is not `O`
        unknown.update(i for span in entities for i in range(span.start, span.end))
    unknown.difference_update(i for span in kept for i in range(span.start, span.end))
    missing = [doc[i : i + 1] for i in unknown]
    doc.set_ents(kept, missing=missing, default="missing" if partial else "outside")
    return faults


def spans_of(doc: Doc) -> list[CharSpan]:
    """Its entities and its unknown tokens, as `set_entities` takes them."""
    unknown = (doc[i : i + 1] for i in np.flatnonzero(unknown_tokens(doc)).tolist())
    return [
        CharSpan(s.start_char, s.end_char, s.label_) for s in (*entities_of(doc), *unknown) if s
    ]


def unknown_stretches(doc: Doc) -> list[tuple[int, int]]:
    """Runs of unknown tokens, in characters and with no whitespace at their ends."""
    runs = np.flatnonzero(np.diff(np.pad(unknown_tokens(doc), 1))).reshape(-1, 2).tolist()
    seen = ([token for token in doc[first:stop] if not token.is_space] for first, stop in runs)
    return [(tokens[0].idx, tokens[-1].idx + len(tokens[-1])) for tokens in seen if tokens]


def set_sentences(doc: Doc, offsets: Iterable[int]) -> None:
    """Start a sentence at the first token from each offset on, but never inside an entity."""
    starts = [token.idx for token in doc]
    first_tokens = {0, *(bisect_left(starts, offset) for offset in offsets)}
    flags = [1 if t.i in first_tokens and t.ent_iob_ != "I" else -1 for t in doc]
    # Setting `token.is_sent_start` scans the whole Doc each time.
    doc.from_array(["SENT_START"], np.array(flags).astype(np.uint64))  # type: ignore[arg-type]


def _overlaps(spans: Sequence[Span]) -> Iterable[tuple[Span, Span]]:
    """Given spans in order of their starts, pairs that between them name all that overlap."""
    furthest = None
    for span in spans:
        if furthest is not None and span.start < furthest.end:
            yield furthest, span
        if furthest is None or span.end > furthest.end:
            furthest = span


def _describe(span: Span) -> str:
    return f"{span.label_} {span[:20].text[:60]!r} ({span.start_char}-{span.end_char})"
