"""A Doc's entities, whether they lie in `doc.ents` or, being nested, in a span group.

A nested Doc has all of them in a marked group. Its `ents` are the outermost, and its `ent_iob`
still says which tokens are unknown. Of two entities on the same tokens, the earlier is the outer.
"""

from collections.abc import Iterable, Sequence
from itertools import compress
from typing import Any, TypeVar

import numpy as np
from spacy.tokens import Doc, Span, SpanGroup

GROUP = "sc"  # where spaCy's scorer and displaCy look
MARK = "holds_entities"

Extent = TypeVar("Extent", bound=Any)  # anything with a `start` and an `end`


def group_of(doc: Doc) -> SpanGroup | None:
    """The marked group. A Doc of `spancat` has no mark, and no `ents` at all."""
    if not doc.spans:
        return None
    for group in doc.spans.values():
        if group.attrs.get(MARK):
            return group
    return None if doc.has_annotation("ENT_IOB") else doc.spans.get(GROUP)


def entities_of(doc: Doc) -> Sequence[Span]:
    """By their starts, and each before those inside it."""
    if (group := group_of(doc)) is None:
        return doc.ents
    # A later component, such as an entity ruler, adds only to `ents`.
    known = {(span.start, span.end, span.label) for span in group}
    return in_order([*group, *(e for e in doc.ents if (e.start, e.end, e.label) not in known)])


def unknown_tokens(doc: Doc) -> np.ndarray:
    """Marks those that nobody labelled. The data of `spancat` has no way to say so."""
    group = group_of(doc)
    return (doc.to_array("ENT_IOB") == 0) & (group is None or bool(group.attrs.get(MARK)))


def unknown_characters(doc: Doc, unknown: np.ndarray) -> np.ndarray:
    """The same for the text, and one place beyond it."""
    found = np.zeros(len(doc.text) + 1, dtype=bool)
    for token in compress(doc, unknown):
        found[token.idx : token.idx + len(token)] = True
    return found


def has_inner(doc: Doc) -> bool:
    return (group := group_of(doc)) is not None and group.has_overlap


def in_order(spans: Iterable[Extent]) -> list[Extent]:
    return sorted(spans, key=lambda span: (span.start, -span.end))


def in_layers(spans: Iterable[Extent]) -> list[list[Extent]]:
    """Longest first, each goes to the first layer in which it overlaps nothing."""
    layers: list[tuple[list[Extent], set[int]]] = []
    for span in sorted(spans, key=lambda span: (span.start - span.end, span.start)):
        places = range(span.start, span.end)
        layer = next((each for each in layers if each[1].isdisjoint(places)), None)
        if layer is None:
            layers.append(layer := ([], set()))
        layer[0].append(span)
        layer[1].update(places)
    return [in_order(spans) for spans, _ in layers]


def outermost(spans: Iterable[Extent]) -> list[Extent]:
    return next(iter(in_layers(spans)), [])


def set_group(doc: Doc, spans: Iterable[Span], key: str = GROUP) -> SpanGroup:
    for older in doc.spans.values():
        older.attrs.pop(MARK, None)
    doc.spans[key] = SpanGroup(doc, name=key, spans=in_order(spans), attrs={MARK: True})
    return doc.spans[key]


def add_entities(doc: Doc, more: Iterable[Span]) -> None:
    replace_entities(doc, [*entities_of(doc), *more])


def replace_entities(doc: Doc, new: Iterable[Span]) -> None:
    """The Doc becomes a nested one if they overlap. Other tokens keep what is known of them."""
    spans, group = list(dict.fromkeys(new)), group_of(doc)
    doc.set_ents([], outside=list(doc.ents), default="unmodified")
    doc.set_ents(outer := outermost(spans), default="unmodified")
    if group is not None or len(outer) < len(spans):
        set_group(doc, spans, GROUP if group is None else group.name)
