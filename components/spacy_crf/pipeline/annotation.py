"""Writes predictions to a Doc."""

from typing import NamedTuple

from spacy.tokens import Doc, Span, SpanGroup

from .confidence import get_confidence, set_confidence
from .constraints import MISSING, OUTSIDE
from .decoding import Entity


class Prediction(NamedTuple):
    entities: list[Entity]  # not the preset ones
    candidates: list[Entity]


def write_entities(doc: Doc, entities: list[Entity], *, overwrite: bool) -> None:
    if not len(doc):
        return
    if overwrite:
        doc.set_ents([], default="outside")
    iob = doc.to_array("ENT_IOB")
    if (iob > OUTSIDE).any():
        for preset in doc.ents:
            # Certain, since every path that the decoder weighed holds it.
            if get_confidence(preset) is None:
                set_confidence(preset, 1.0)
        iob[iob == MISSING] = OUTSIDE
        doc.from_array(["ENT_IOB"], iob)
        doc.set_ents(_spans(doc, entities), default="unmodified")
    else:
        doc.set_ents(_spans(doc, entities), default="outside")


def write_candidates(doc: Doc, candidates: list[Entity], key: str) -> None:
    """The group's `scores` attribute is the one that spaCy's spancat sets."""
    scores = [candidate.confidence for candidate in candidates]
    doc.spans[key] = SpanGroup(
        doc, name=key, spans=_spans(doc, candidates), attrs={"scores": scores}
    )


def _spans(doc: Doc, entities: list[Entity]) -> list[Span]:
    spans = [Span(doc, start, end, label) for start, end, label, _ in entities]
    for span, entity in zip(spans, entities, strict=True):
        set_confidence(span, entity.confidence)
    return spans
