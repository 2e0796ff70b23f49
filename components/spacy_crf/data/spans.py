"""Annotations with offsets as gold Docs."""

import logging
import re
from bisect import bisect_right
from collections.abc import Iterable
from dataclasses import replace

from spacy.language import Language
from spacy.tokenizer import Tokenizer
from spacy.tokens import Doc

from ..choices import BadSpans
from ..confidence import confidences_at
from ..text.cutting import cut_tokens
from ..text.junctions import parts_at
from ..text.units import trimmed, unit_edges
from .agreement import merge_repeats
from .alignment import MISSES_TOKENS, CharSpan, set_entities, set_sentences
from .annotations import Annotation, MarkedSpan
from .inner_edges import is_inside_a_word
from .labels import NO_ENTITY
from .notes import Notes, Place
from .offsets import fits_quote
from .options import Reading
from .origins import set_fields, set_origin
from .slips import meant_edges
from .unseen import without_unseen

Faults = list[tuple[Place, str]]
_FAULTS_SHOWN = 20
_IN_PIECES = "{} span(s) have pieces with words between them, so their tokens are unknown"

logger = logging.getLogger(__name__)


def span_docs(
    annotations: Iterable[Annotation], nlp: Language, reading: Reading, notes: Notes, scored: bool
) -> list[Doc]:
    """Offsets must count characters by now. If the Docs are `scored`, tokens give way to spans."""
    faults: Faults = []
    first_places: dict[str, Place] = {}
    cleaned = [_cleaned(each, reading, notes, faults, first_places) for each in annotations]
    reading.labels.check_spellings(first_places)
    kept = list(without_unseen(merge_repeats(cleaned, notes), reading.unfinished, notes))
    uncut, docs = [_tokenized(each, nlp) for each in kept], []
    example = ""
    for each, doc, meant in zip(kept, uncut, meant_edges(kept, uncut), strict=True):
        edges = {edge for mark in each.marks for edge in mark[:2]}
        if not (scored or reading.bad_spans == BadSpans.keep):
            # A span that fitted the tokens on the annotator's screen is no mistake of theirs.
            edges = meant | (edges & each.token_edges)
        for at in sorted(at for at in meant if is_inside_a_word(each.text, at)):
            before, after = parts_at(each.text, at)
            example = example or f"{before}|{after}"
            notes.add(f"{{}} span edge(s) are taken to lie inside a word, as {example}", each.place)
        doc = cut_tokens(doc, edges)
        spans = [CharSpan(*mark[:3]) for mark in each.marks]
        places = {mark[:3]: mark.place for mark in each.marks}
        for span, fault in set_entities(doc, spans, reading, each.partial):
            faults.append((places[span] or each.place, fault))
        for mark in each.marks:
            if mark.confidence is not None:
                confidences_at(doc, mark.start, mark.end)[mark.label] = mark.confidence
        if each.sentence_starts and len(doc):
            set_sentences(doc, each.sentence_starts)
        docs.append(set_origin(set_fields(doc, each.fields), each.place, _lines(doc, each)))
    report_faults(faults, reading.bad_spans)
    return docs


def _lines(doc: Doc, annotation: Annotation) -> list[int]:
    """Each token's in the file, unless the whole text stands in one record."""
    if annotation.place.line or annotation.place.item:
        return []
    breaks = enumerate(re.finditer("^", annotation.text, re.MULTILINE), 1)
    starts, lines = zip(*(annotation.rows or [(at.start(), n) for n, at in breaks]), strict=True)
    return [lines[max(bisect_right(starts, token.idx) - 1, 0)] for token in doc]


def _cleaned(
    annotation: Annotation,
    reading: Reading,
    notes: Notes,
    faults: Faults,
    first_places: dict[str, Place],
) -> Annotation:
    text, marks = annotation.text, []
    for mark in annotation.marks:
        place = mark.place or annotation.place
        if mark.label:
            first_places.setdefault(mark.label, place)
        if (label := mark.label and reading.labels(mark.label)) == NO_ENTITY:
            continue
        if label and (fault := _fault(mark, text)):
            faults.append((place, f"the span {mark.label} ({mark.start}-{mark.end}) {fault}"))
            label = ""
        pieces = [mark[:2]]
        if any(text[start:end].strip() for start, end in mark.gaps):
            notes.add(_IN_PIECES, place)
            pieces, label = mark.pieces, ""
        for start, end in pieces:
            start, end = max(start, 0), max(min(end, len(text)), 0)
            # A double click selects a word with the space after it.
            start, end = trimmed(text, start, end) if start < end else (start, end)
            if start < end:
                marks.append(mark._replace(start=start, end=end, label=label))
    return replace(annotation, marks=marks)


def _fault(mark: MarkedSpan, text: str) -> str | None:
    if not 0 <= mark.start < mark.end <= len(text):
        return f"is empty or outside the text's {len(text)} characters"
    if not (covered := text[mark.start : mark.end]).strip():
        return "covers only whitespace"
    if not fits_quote(mark, text):
        return f"is of {str(mark.quote)[:60]!r}, but its offsets point at {covered[:60]!r}"
    return None


def _tokenized(annotation: Annotation, nlp: Language) -> Doc:
    text, place = annotation.text, annotation.place
    try:
        "".join(mark.label for mark in annotation.marks).encode()
        with place.blamed():
            doc = nlp.tokenizer(text)
    except UnicodeEncodeError:
        raise place.error("holds half of a surrogate pair, which is no character") from None
    if doc.text != text:
        raise place.error(f"the {nlp.lang!r} tokenizer changes this text, so the offsets miss")
    # spaCy's rules would leave a Chinese clause in one piece.
    return cut_tokens(doc, unit_edges(text)) if isinstance(nlp.tokenizer, Tokenizer) else doc


def report_faults(faults: Faults, mode: BadSpans) -> None:
    faults.sort(key=lambda fault: (str(fault[0].path), fault[0].line or 0, fault[0].item or 0))
    shown, n_more = faults[:_FAULTS_SHOWN], len(faults) - _FAULTS_SHOWN
    if mode != BadSpans.stop:
        for place, fault in shown:
            logger.warning("%s: %s (--bad-spans %s)", place, fault, mode)
        if n_more > 0:
            logger.warning("and %d more such spans", n_more)
    elif faults:
        (first_place, first), *others = shown
        lines = [first, *(f"  {at.seen_from(first_place.path)}: {fault}" for at, fault in others)]
        if n_more > 0:
            lines.append(f"  and {n_more} more")
        lines.append("Correct the spans, or pass --bad-spans unknown or --bad-spans widen.")
        if any(MISSES_TOKENS in fault for _, fault in faults):
            lines.append("If they are meant to end inside a word, pass --bad-spans keep.")
        raise first_place.error("\n".join(lines))
