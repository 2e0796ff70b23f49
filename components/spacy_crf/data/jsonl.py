"""JSONL with spans of characters, as Prodigy, doccano and `Doc.to_json` write it."""

import json
import logging
import re
from pathlib import Path
from typing import Any

from spacy.language import Language
from spacy.tokens import Doc

from ..confidence import confidences_at
from ..errors import InputError
from .alignment import BadSpans, CharSpan, cut_tokens, set_entities, set_sentences
from .labels import check_spellings
from .text import read_lines

_TEXT_KEYS = ("text", "data")
_SPAN_KEYS = ("spans", "entities", "ents", "label", "labels", "annotations")
_FAULTS_SHOWN = 20

logger = logging.getLogger(__name__)


def read_jsonl(
    path: Path,
    nlp: Language,
    encoding: str | None,
    bad_spans: BadSpans,
    fit_tokens: bool = False,
    predicted: bool = False,
) -> list[Doc]:
    """One Doc a line, with the line's exact text. `fit_tokens` cuts tokens wherever a span ends.

    In a `predicted` file, "entities" wins over the gold spans that `tag` keeps from its input.
    """
    docs: list[Doc] = []
    faults: list[tuple[int, str]] = []
    declined: list[int] = []
    first_lines: dict[str, int] = {}
    for line, source in enumerate(read_lines(path, encoding), 1):
        if not source.strip():
            continue
        try:
            record = _parse(source)
            if not _is_accepted(record):
                declined.append(line)
                continue
            doc, found = _make_doc(record, nlp, bad_spans, fit_tokens, predicted)
        except InputError as error:
            raise InputError(error.cause, path, line) from None
        docs.append(doc)
        faults += [(line, fault) for fault in found]
        for entity in doc.ents:
            first_lines.setdefault(entity.label_, line)
    check_spellings(first_lines, path)
    _report(faults, path, bad_spans)
    if declined:
        note = "%s: left out %d line(s) whose answer is reject or ignore; the first is line %d"
        logger.warning(note, path, len(declined), declined[0])
    if not any(docs):
        raise InputError("is empty: it holds no tokens", path)
    return docs


def _parse(source: str) -> dict[str, Any]:
    try:
        record = json.loads(source, strict=False)
    except (ValueError, RecursionError) as error:
        detail = getattr(error, "msg", "too large a number or too deep a nesting")
        raise InputError(f"is not JSON ({detail}); write one whole object a line") from None
    if not isinstance(record, dict):
        raise InputError('expected one object a line, as in {"text": "...", "spans": []}')
    return _fields(record)


def _fields(record: dict[str, Any]) -> dict[str, Any]:
    return {key.lower(): value for key, value in record.items() if value is not None}


def _is_accepted(record: dict[str, Any]) -> bool:
    answer = str(record.get("answer", "accept")).strip().lower()
    if answer not in ("accept", "reject", "ignore"):
        raise InputError(f"the answer {answer[:60]!r} is not accept, reject or ignore")
    return answer == "accept"


def _make_doc(
    record: dict[str, Any], nlp: Language, mode: BadSpans, fit_tokens: bool, predicted: bool
) -> tuple[Doc, list[str]]:
    text = next((record[key] for key in _TEXT_KEYS if key in record), None)
    if not isinstance(text, str):
        raise InputError('has no "text" string')
    # Prodigy's yes/no view asks about one span and says nothing of the rest.
    partial = record.get("partial", record.get("_view_id") == "ner")
    if not isinstance(partial, bool):
        raise InputError('"partial" must be true or false, with no quotes')
    listed = _listed_spans(record, predicted)
    try:
        spans = [_read_span(span, text) for span in listed]
        doc = nlp.tokenizer(text)
    except UnicodeEncodeError:
        raise InputError("holds half of a surrogate pair, which is no character") from None
    if doc.text != text:
        raise InputError(f"the {nlp.lang!r} tokenizer changes this text, so the offsets miss")

    # A span that fitted the tokens on the annotator's screen is no mistake of theirs.
    tokens = _with_offsets(record, "tokens")
    given_edges = {token[side] for token in tokens for side in ("start", "end")}
    edges = {edge for span in spans for edge in span[:2]}
    doc = cut_tokens(doc, edges if fit_tokens else edges & given_edges)
    faults = set_entities(doc, spans, mode, partial)
    if predicted:
        _keep_confidences(doc, spans, listed)
    sentences = _with_offsets(record, "sents") or [t for t in tokens if t.get("is_sent_start")]
    if sentences and len(doc):
        set_sentences(doc, [sentence["start"] for sentence in sentences])
    return doc, faults


def _keep_confidences(doc: Doc, spans: list[CharSpan], listed: list[Any]) -> None:
    for span, item in zip(spans, listed, strict=True):
        confidence = _fields(item).get("confidence") if isinstance(item, dict) else None
        if isinstance(confidence, int | float) and 0 <= confidence <= 1:
            confidences_at(doc, span.start, span.end)[span.label] = confidence


def _listed_spans(record: dict[str, Any], predicted: bool) -> list[Any]:
    if predicted and isinstance(record.get("entities"), list):
        return record["entities"]
    # "label" and "labels" may also name the classes of the whole text.
    lists = {key: record[key] for key in _SPAN_KEYS if isinstance(record.get(key), list)}
    filled = [key for key, items in lists.items() if any(not isinstance(i, str) for i in items)]
    if len(filled) > 1:
        raise InputError(f'has spans in both "{filled[0]}" and "{filled[1]}"; keep one')
    if filled:
        return lists[filled[0]]
    # Prodigy leaves "spans" out where nothing was marked.
    if [] in lists.values() or ("answer" in record and "spans" not in record):
        return []
    raise InputError('has no list of spans; for a text with no entities, write "spans": []')


def _read_span(span: Any, text: str) -> CharSpan:
    shown = json.dumps(span, ensure_ascii=False)[:100]
    if isinstance(span, list) and len(span) == 3:
        span = dict(zip(("start", "end", "label"), span, strict=True))
    fields = _fields(span) if isinstance(span, dict) else {}
    start, end = (
        _offset(fields.get(side, fields.get(f"{side}_offset"))) for side in ("start", "end")
    )
    label = fields.get("label")
    if start is None or end is None:
        raise InputError(f"the span {shown} needs whole numbers for its start and end")
    if not isinstance(label, str) or not label.strip():
        raise InputError(f"the span {shown} needs a name for its label")
    if not 0 <= start < end <= len(text):
        raise InputError(f"the span {shown} is empty or outside the text's {len(text)} characters")
    covered = text[start:end]
    if not covered.strip():
        raise InputError(f"the span {shown} covers only whitespace")
    if "".join(str(fields.get("text", covered)).split()) != "".join(covered.split()):
        raise InputError(f"the offsets of the span {shown} point at {covered[:60]!r}")
    # A double click selects a word with the space after it.
    start, end = end - len(covered.lstrip()), start + len(covered.rstrip())
    return CharSpan(start, end, label.strip() if _is_accepted(fields) else "")


def _offset(value: Any) -> int | None:
    # pandas writes 8 as 8.0, and a CSV converter as "8".
    whole = re.fullmatch(r"(-?[0-9]{1,18})(\.0)?", str(value))
    return int(whole[1]) if whole else None


def _with_offsets(record: dict[str, Any], key: str) -> list[dict[str, Any]]:
    items = record.get(key)
    return [
        item
        for item in (items if isinstance(items, list) else [])
        if isinstance(item, dict) and type(item.get("start")) is type(item.get("end")) is int
    ]


def _report(faults: list[tuple[int, str]], path: Path, mode: BadSpans) -> None:
    if mode != BadSpans.stop:
        for line, fault in faults:
            logger.warning("%s, line %d: %s (--bad-spans %s)", path, line, fault, mode)
    elif faults:
        (first_line, first), *others = faults[:_FAULTS_SHOWN]
        lines = [first, *(f"  line {line}: {fault}" for line, fault in others)]
        if len(faults) > _FAULTS_SHOWN:
            lines.append(f"  and {len(faults) - _FAULTS_SHOWN} more")
        lines.append("Correct the spans, or pass --bad-spans unknown or --bad-spans widen.")
        raise InputError("\n".join(lines), path, first_line)
