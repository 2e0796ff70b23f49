"""`span._.confidence` and `span._.exact_offsets`.

spaCy stores a span's extension under its offsets alone. Candidates share offsets and differ in
label, so what is stored there is a table by label, which a getter reads.
"""

from itertools import chain
from typing import Any

from spacy.tokens import Doc, Span

from .entities import group_of


def _key(start_char: int, end_char: int, name: str = "confidence") -> Any:
    # The shape of spaCy's own keys, which `Span.as_doc` and `Doc.from_docs` know how to move.
    return "._.", f"spacy_crf.{name}", start_char, end_char


def confidences_at(doc: Doc, start_char: int, end_char: int) -> dict[str, float]:
    return doc.user_data.setdefault(_key(start_char, end_char), {})


def get_confidence(span: Span) -> float | None:
    return span.doc.user_data.get(_key(span.start_char, span.end_char), {}).get(span.label_)


def set_confidence(span: Span, confidence: float) -> None:
    confidences_at(span.doc, span.start_char, span.end_char)[span.label_] = confidence


def exact_offsets(span: Span) -> tuple[int, int]:
    """Its characters, which are fewer than its tokens' if the model found it inside a word."""
    start, end = span.start_char, span.end_char
    before, after = span.doc.user_data.get(_key(start, end, "margins"), {}).get(span.label_, (0, 0))
    return start + before, end - after


def set_exact_offsets(doc: Doc, wide: tuple[int, int], label: str, exact: tuple[int, int]) -> None:
    """As margins, which stay true when the span moves to another Doc."""
    key = _key(*wide, "margins")
    if exact != wide or key in doc.user_data:
        doc.user_data.setdefault(key, {})[label] = exact[0] - wide[0], wide[1] - exact[1]


def share_confidences(doc: Doc) -> None:
    """Where other code has made `confidence` a plain attribute, fill that one in too."""
    extension = Span.get_extension("confidence")
    if extension is not None and not any(extension[1:]):  # no method, getter or setter
        for ent in doc.ents:
            if ent._.confidence == extension[0]:
                ent._.confidence = get_confidence(ent)


def to_json(doc: Doc) -> dict[str, Any]:
    record = doc.to_json()
    for span in chain(record.get("ents", []), *record.get("spans", {}).values()):
        by_label = doc.user_data.get(_key(span["start"], span["end"]), {})
        if span["label"] in by_label:
            span["confidence"] = by_label[span["label"]]
    if (group := group_of(doc)) is not None:
        record["spans_key"] = group.name  # of the group that has all its entities
    return record


def register_confidence() -> None:
    """Never on import: spaCy imports this module in every program, which may want the name."""
    if not Span.has_extension("confidence"):
        Span.set_extension("confidence", getter=get_confidence, setter=set_confidence)
    if not Span.has_extension("exact_offsets"):
        Span.set_extension("exact_offsets", getter=exact_offsets)
