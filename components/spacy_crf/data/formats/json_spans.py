"""JSON with spans: Prodigy, doccano, `Doc.to_json`, and spaCy's (text, entities) pairs."""

import zlib
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from typing import Any

from spacy.tokens import Doc

from ...entities import GROUP, entities_of
from ...errors import InputError
from ...shell import command_line
from ..alignment import unknown_stretches
from ..annotations import UNKEPT_LINKS, UNREAD_GROUP, Annotation, MarkedSpan
from ..inner_edges import inner_edges
from ..json_offsets import is_accepted, read_span
from ..json_records import Records, fields_of, list_in
from ..notes import Notes, Place
from ..offsets import Unit, places_in, to_characters
from ..options import Reading
from ..origins import fields_in, note_of
from .base import Intake

_TEXT_KEYS = ("text", "data")
_SPAN_KEYS = ("spans", "entities", "ents", "label", "labels", "annotations")
_OTHER_VIEWS = "classification", "choice"
_DOCCANO_KEYS = {"comments", "annotation_approver"}
# Ours. The tools have no place for these, but keep the fields that they import.
UNKNOWN_KEY, EDGES_KEY = "unknown", "edges_in_words"
_PREDICTED_KEY = "digest_of_predictions"
_OF_PRODIGY = {
    "_input_hash",
    "_task_hash",
    "_view_id",
    "_session_id",
    "_annotator_id",
    "_timestamp",
}
# These describe the text or its annotation, which a writer does anew.
_OF_THE_ANNOTATION = {"text", "tokens", "sents", "relations", "answer", "partial", "spans_key"}
_OF_THE_ANNOTATION |= {EDGES_KEY, _PREDICTED_KEY}
OVERLAPS_IN_DOCCANO = (
    "{} text(s) have spans that overlap. doccano drops those unless its project is made with "
    '"Allow overlapping spans"'
)


def read_records(records: Records, intake: Intake) -> list[Annotation]:
    annotations: list[Annotation] = []
    for place, record in records:
        with place.blamed():
            annotations += _read_record(record, place, intake)
    return to_characters(annotations, intake.reading.offsets, intake.notes)


def _read_record(record: Any, place: Place, intake: Intake) -> Iterator[Annotation]:
    """In predictions, "entities" wins over the gold spans that `tag` keeps from its input."""
    notes, reading, predicted = intake.notes, intake.reading, intake.predicted
    if _is_pair(record):
        record = {**record[1], "text": record[0]}
    if not isinstance(record, Mapping):
        cause = 'expected an object such as {"text": "...", "spans": []}, or a pair of a text and '
        raise InputError(cause + '{"entities": []}')
    fields = fields_of(record)
    if "text" not in fields and any(map(_is_pair, pairs := list_in(fields, "annotations"))):
        for number, pair in enumerate(pairs, 1):
            with (item := place._replace(item=number)).blamed():
                yield from _read_record(pair, item, intake) if pair else ()
    elif fields.get("_view_id") in _OTHER_VIEWS and "spans" not in fields:
        notes.add("left out {} line(s) of a Prodigy view that does not ask for spans", place)
    elif is_accepted(fields):
        notes.add(UNKEPT_LINKS, place, len(list_in(fields, "relations")))
        annotation = _annotation(_with_group(fields, place, notes, reading), place, predicted)
        yield replace(annotation, fields=other_fields(record, annotation.text))
    else:
        notes.add("left out {} line(s) whose answer is reject or ignore", place)


def other_fields(record: Mapping, text: str) -> dict[str, Any]:
    """Such as its id."""
    return {
        key: value
        for key, value in record.items()
        for name in [str(key).lower()]
        if not (name in _OF_THE_ANNOTATION or name in _OF_PRODIGY or value is text)
        and not (name in (*_SPAN_KEYS, UNKNOWN_KEY) and isinstance(value, list | tuple | Mapping))
        and not (name in _DOCCANO_KEYS and not value)
    }


def unknown_marks(fields: dict[str, Any]) -> list[MarkedSpan]:
    """A field of the same name that holds anything else is the user's own."""
    pairs = (pair for pair in list_in(fields, UNKNOWN_KEY) if isinstance(pair, list | tuple))
    return [
        MarkedSpan(pair[0], pair[1], "") for pair in pairs if list(map(type, pair)) == [int, int]
    ]


def meant_edges_in(fields: dict[str, Any]) -> set[int]:
    return {at for at in list_in(fields, EDGES_KEY) if type(at) is int}


def carried_fields(doc: Doc, places: Sequence[int] | None = None) -> dict[str, Any]:
    """What a record holds beside its text and spans. `places` gives offsets in another unit."""
    unknown = [[places[at] if places else at for at in pair] for pair in unknown_stretches(doc)]
    edges = [places[at] if places else at for at in inner_edges(doc)]
    ours: dict[str, list] = {UNKNOWN_KEY: unknown, EDGES_KEY: edges}
    return fields_in(doc) | {key: value for key, value in ours.items() if value}


def has_spans(record: Any) -> bool:
    """Tools keep the fields that they import, so spans are newer than any tags beside them."""
    fields = fields_of(record)
    lists = {key: fields[key] for key in _SPAN_KEYS if isinstance(fields.get(key), list | tuple)}
    return isinstance(fields.get("text"), str) and any(
        not isinstance(items[0], str | int) if items else key != "labels"
        for key, items in lists.items()
    )


def _is_pair(record: Any) -> bool:
    is_two = isinstance(record, list | tuple) and len(record) == 2
    return is_two and isinstance(record[0], str) and isinstance(record[1], Mapping)


def _annotation(fields: dict[str, Any], place: Place, predicted: bool) -> Annotation:
    text = next((fields[key] for key in _TEXT_KEYS if key in fields), None)
    if not isinstance(text, str):
        advice = "; run `spacy convert` on it first" if "paragraphs" in fields else ""
        raise InputError(f'has no "text" string{advice}')
    # Prodigy's yes/no view asks about one span and says nothing of the rest.
    partial = fields.get("partial", fields.get("_view_id") == "ner")
    if not isinstance(partial, bool):
        raise InputError('"partial" must be true or false, with no quotes')
    marks = [mark for span in _listed_spans(fields, predicted) for mark in read_span(span)]
    if not predicted:
        marks = [mark._replace(confidence=None) for mark in marks]
    tokens = _with_offsets(fields, "tokens")
    given_edges = {token[side] for token in tokens for side in ("start", "end")}
    given_edges |= meant_edges_in(fields)
    sentences = _with_offsets(fields, "sents") or [t for t in tokens if t.get("is_sent_start")]
    # `tag` keeps the fields of its input, but counts characters.
    from_doccano = bool(_DOCCANO_KEYS & fields.keys()) and all(m.quote is None for m in marks)
    key = fields.get("_input_hash", fields.get("id") if from_doccano else None)
    person = fields.get("_annotator_id", fields.get("_session_id"))
    if person is None and marks:  # each such line counts by itself
        person = place
    is_like_doccano = from_doccano or isinstance(fields.get("label", fields.get("labels")), list)
    return Annotation(
        place,
        text,
        marks if predicted else marks + unknown_marks(fields),
        key=None if key is None else str(key),
        partial=partial,
        token_edges=given_edges & {edge for mark in marks for edge in mark[:2]},
        sentence_starts=[sentence["start"] for sentence in sentences],
        from_doccano=from_doccano,
        may_be_unseen=is_like_doccano
        and bool(place.line)
        and not (predicted or "answer" in fields),
        is_unchanged=_PREDICTED_KEY in fields
        and fields[_PREDICTED_KEY] == _digest(mark[:3] for mark in marks),
        annotator=str(person or "") if "_input_hash" in fields else None,
    )


def _with_group(
    fields: dict[str, Any], place: Place, notes: Notes, reading: Reading
) -> dict[str, Any]:
    """Of the span groups of `Doc.to_json`, one that holds the entities takes their place."""
    if not isinstance(groups := fields.get("spans"), Mapping):
        return fields
    ents, filled = list_in(fields, "ents"), [name for name in groups if groups[name]]
    key = reading.spans_key or fields.get("spans_key")
    if key is None and GROUP in groups and (reading.nested or "ents" not in fields):
        key = GROUP
    elif key is None and filled and not ents and GROUP not in groups:
        if len(filled) > 1:
            raise InputError(
                f"has several span groups; pass {command_line('--spans-key', filled[0])}"
            )
        (key,) = filled
    notes.add(UNREAD_GROUP, place, key is None and len(list_in(dict(groups), GROUP)) > len(ents))
    return fields | {
        "spans": None,
        "ents": ents if key is None else list_in(dict(groups), str(key)),
    }


def _listed_spans(fields: dict[str, Any], predicted: bool) -> list[Any]:
    lists = {k: list(fields[k]) for k in _SPAN_KEYS if isinstance(fields.get(k), list | tuple)}
    if predicted and "entities" in lists:
        return lists["entities"]
    # "label" and "labels" may also name the classes of the whole text.
    filled = [key for key, items in lists.items() if any(not isinstance(i, str) for i in items)]
    if len(filled) > 1:
        raise InputError(f'has spans in both "{filled[0]}" and "{filled[1]}"; keep one')
    if filled:
        return lists[filled[0]]
    # Prodigy leaves "spans" out where nothing was marked.
    if [] in lists.values() or ("answer" in fields and "spans" not in fields):
        return []
    raise InputError('has no list of spans; for a text with no entities, write "spans": []')


def _with_offsets(fields: dict[str, Any], key: str) -> list[dict[str, Any]]:
    return [
        item
        for item in list_in(fields, key)
        if isinstance(item, dict) and type(item.get("start")) is type(item.get("end")) is int
    ]


def _digest(spans: Iterable[Iterable[Any]]) -> str:
    return f"x{zlib.crc32(ascii(sorted(map(tuple, spans))).encode()):08x}"


def doccano_records(docs: Iterable[Doc], are_predictions: bool = False) -> Iterator[dict[str, Any]]:
    """doccano counts as its browser does. "Comments" shows that when the file is read again."""
    for number, doc in enumerate(docs, 1):
        at = places_in(doc.text, Unit(utf_16=True)).tolist()
        spans = [[at[ent.start_char], at[ent.end_char], ent.label_] for ent in entities_of(doc)]
        carried = {"id": number, "text": doc.text, "Comments": []} | carried_fields(doc, at)
        if "label" in carried:  # the class of the whole text
            carried["input_label"] = carried.pop("label")
        if are_predictions:  # doccano shows and exports them as annotations
            carried[_PREDICTED_KEY] = _digest(spans)
        yield carried | {"label": spans} | note_of(doc)


def prodigy_records(docs: Iterable[Doc], is_answered: bool = True) -> Iterator[dict[str, Any]]:
    for doc in docs:
        tokens = [
            {"text": t.text, "start": t.idx, "end": t.idx + len(t), "id": t.i}
            | {"ws": bool(t.whitespace_)}
            | ({"is_sent_start": True} if t.i and t.is_sent_start else {})
            for t in doc
        ]
        spans = [
            {"start": ent.start_char, "end": ent.end_char, "label": ent.label_, "text": ent.text}
            | {"token_start": ent.start, "token_end": ent.end - 1}
            for ent in entities_of(doc)
        ]
        record = {"text": doc.text} | carried_fields(doc) | {"tokens": tokens, "spans": spans}
        if note := note_of(doc):  # Prodigy shows what is in "meta"
            meta = record.get("meta", {})
            record["meta"] = (meta if isinstance(meta, dict) else {"meta": meta}) | note
        yield record | ({"answer": "accept"} if is_answered else {})
