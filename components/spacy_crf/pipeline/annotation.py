"""Writes predictions to a Doc."""

import numpy as np
from spacy.tokens import Doc, Span, SpanGroup

from ..confidence import get_confidence, register_confidence, set_confidence, share_confidences
from ..entities import entities_of, outermost, set_group
from .constraints import MISSING, OUTSIDE, has_presets
from .decoding import PredictedEntity

_ENTITY_ATTRS = ["ENT_IOB", "ENT_TYPE", "ENT_ID", "ENT_KB_ID"]


def write_entities(doc: Doc, entities: list[PredictedEntity], *, overwrite: bool) -> None:
    if not len(doc):
        return
    if overwrite:
        # `set_ents` would leave the ids behind, for a new entity to inherit.
        cleared = np.zeros((len(doc), len(_ENTITY_ATTRS)), dtype=np.uint64)
        doc.from_array(_ENTITY_ATTRS, cleared)  # type: ignore[arg-type]
    if has_presets(doc):
        iob = doc.to_array("ENT_IOB")
        for preset in doc.ents:
            # Certain, since every path that the decoder weighed holds it.
            if get_confidence(preset) is None:
                set_confidence(preset, 1.0)
        iob[iob == MISSING] = OUTSIDE
        doc.from_array(["ENT_IOB"], iob)  # type: ignore[arg-type]
        doc.set_ents(spans_of(doc, entities), default="unmodified")
    else:
        doc.set_ents(spans_of(doc, entities), default="outside")
    share_confidences(doc)


def write_nested(
    doc: Doc, entities: list[PredictedEntity], key: str, *, set_ents: bool, overwrite: bool
) -> None:
    register_confidence()  # a pickled component is never constructed
    presets = [] if overwrite else list(doc.ents)
    for preset in presets:
        if get_confidence(preset) is None:
            set_confidence(preset, 1.0)
    taken = {(preset.start, preset.end, preset.label_) for preset in presets}
    entities = [entity for entity in entities if entity[:3] not in taken]
    if set_ents:
        covered = {token.i for preset in presets for token in preset}
        free = (e for e in entities if covered.isdisjoint(range(e.start, e.end)))
        write_entities(doc, outermost(free), overwrite=overwrite)
    group = set_group(doc, presets + spans_of(doc, entities), key)
    group.attrs["scores"] = list(map(get_confidence, group))


def write_candidates(doc: Doc, candidates: list[PredictedEntity], key: str) -> None:
    """The group's `scores` attribute is the one that spaCy's spancat sets."""
    # A preset entity is certain as a candidate, but keeps the confidence that it came with.
    settled = [(ent, get_confidence(ent)) for ent in entities_of(doc)]
    spans = spans_of(doc, candidates)
    for ent, confidence in settled:
        if confidence is not None:
            set_confidence(ent, confidence)
    scores = [get_confidence(span) for span in spans]
    doc.spans[key] = SpanGroup(doc, name=key, spans=spans, attrs={"scores": scores})


def spans_of(doc: Doc, entities: list[PredictedEntity]) -> list[Span]:
    spans = [Span(doc, start, end, label) for start, end, label, _ in entities]
    for span, entity in zip(spans, entities, strict=True):
        set_confidence(span, entity.confidence)
    return spans
