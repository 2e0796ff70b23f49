"""Label Studio's tasks, in its exports JSON and JSON-MIN."""

import re
from collections import defaultdict
from collections.abc import Hashable, Iterable, Iterator, Mapping
from typing import Any, NamedTuple

import numpy as np
from spacy.tokens import Doc, Span

from ...confidence import get_confidence
from ...entities import entities_of
from ...errors import InputError
from ..annotations import UNKEPT_LINKS, Annotation, MarkedSpan
from ..json_offsets import read_span
from ..json_records import Records, fields_of, list_in
from ..notes import Notes, Place
from ..offsets import fits_quote, to_characters
from ..origins import note_of
from .base import Intake
from .json_spans import carried_fields, meant_edges_in, other_fields, unknown_marks

_OF_THE_TASK = {"id", "annotator", "annotation_id", "created_at", "updated_at", "lead_time"}
_ADDRESS = re.compile(r"(/data/|\w+://)\S+\.txt")
_ENOUGH_QUOTES = 50  # of a task. Each is looked for in its whole text
_KINDS = "labels", "taxonomy"
_NO_LABEL = "{} region(s) have no label of a <Labels> tag, so their tokens are unknown"
_NOT_ANNOTATED = "left out {} task(s) that nobody annotated; predictions and drafts are not gold"


class _Task(NamedTuple):
    place: Place
    key: Hashable
    texts: dict[str, str]  # its fields that could be the text
    marks: list[list[MarkedSpan]]  # of each annotator
    data: dict[str, Any]
    is_imported: bool


def fits_record(record: Any, intake: Intake) -> bool:
    fields = fields_of(record)
    if intake.predicted and "entities" in fields:  # `tag` has added them to a task
        return False
    if isinstance(fields.get("data"), Mapping):
        return "text" not in fields
    return isinstance(record, Mapping) and record.keys() >= {"annotation_id", "lead_time"}


def read_records(records: Records, intake: Intake) -> list[Annotation]:
    annotations = list(_annotations(records, intake.notes))
    return to_characters(annotations, intake.reading.offsets, intake.notes)


def _annotations(records: Records, notes: Notes) -> Iterator[Annotation]:
    tasks = []
    for place, record in records:
        with place.blamed():
            task = _read_task(record, place, notes)
        if task.marks:
            tasks.append(task)
        else:
            notes.add(_NOT_ANNOTATED, place)
    ranks = _rank_fields(tasks)
    for place, key, texts, marks, data, is_imported in tasks:
        if not texts:
            raise place.error('has no text among its "data"')
        text = texts[name := max(texts, key=lambda name: ranks[name].tolist())]
        for address in filter(_ADDRESS.fullmatch, [text] if ranks[name][1] else texts.values()):
            raise place.error(f"has the address {address[:60]!r} for a text; put its text there")
        is_guess = len(texts) > 1 and name != "text"
        notes.add(f"read the field {name!r} as the text of {{}} task(s)", place, is_guess)
        fields, unknown = other_fields(data, text), unknown_marks(data)
        for each in marks:
            yield Annotation(
                place,
                text,
                each + unknown,
                key,
                token_edges=meant_edges_in(data),
                is_imported=is_imported,
                fields=fields,
            )


def _read_task(record: Any, place: Place, notes: Notes) -> _Task:
    key: Hashable
    fields = fields_of(record)
    if isinstance(fields.get("data"), Mapping):
        data, key, carried = fields_of(fields["data"]), place, dict(fields["data"])
        regions = list(_regions_of_each_annotator(fields, place, notes))
    else:  # JSON-MIN has a record for each annotation, and names the regions' list as it likes
        data = {name: value for name, value in fields.items() if name not in _OF_THE_TASK}
        key = place.path, str(fields.get("id", place))
        found = [item for name in data for item in list_in(data, name) if _is_region(item)]
        own = (name for name in record if str(name).lower() in data)
        carried = {n: record[n] for n in own if not any(map(_is_region, list_in(record, n)))}
        regions = [found] if found or fields.get("annotation_id", "") != "" else []
    texts = {name: value for name, value in data.items() if isinstance(value, str)}
    if "text" in texts:
        texts.pop("note", None)  # ours, which quotes the text
    marks = [[m for region in each for m in _read_region(region, place, notes)] for each in regions]
    carried = {name: fields[name] for name in ("id", "meta") if fields.get(name)} | carried
    return _Task(place, key, texts, marks, carried, bool(fields) and _is_imported(record))


def _is_imported(annotation: Mapping) -> bool:
    """Label Studio times the work on an annotation, also on one that is only updated."""
    return annotation.get("lead_time", 0) is None


def _regions_of_each_annotator(
    task: dict[str, Any], place: Place, notes: Notes
) -> Iterator[list[Any]]:
    given = list_in(task, "annotations") or list_in(task, "completions")
    listed = [
        fields_of(e) | {"imported": isinstance(e, Mapping) and _is_imported(e)} for e in given
    ]
    done = [each for each in listed if not (each.get("was_cancelled") or each.get("skipped"))]
    notes.add("left out {} cancelled annotation(s)", place, len(listed) - len(done))
    copied = {str(each["parent_annotation"]) for each in done if "parent_annotation" in each}
    done = [e for e in done if not (str(e.get("id")) in copied or _was_to_be_corrected(e))] or done
    for annotation in [each for each in done if each.get("ground_truth")] or done:
        values = [fields_of(fields_of(each).get("value")) for each in list_in(annotation, "result")]
        regions = list(filter(_is_region, values))
        notes.add(UNKEPT_LINKS, place, len(values) - len(regions))
        yield regions


def _was_to_be_corrected(annotation: dict[str, Any]) -> bool:
    """An import is ground truth unless it says not to be. Ours of 0.1.2 did not, and had no ids."""
    has_ids = any("id" in fields_of(region) for region in list_in(annotation, "result"))
    return annotation["imported"] and not (annotation.get("ground_truth") and has_ids)


def _is_region(value: Any) -> bool:
    fields = fields_of(value)
    return bool({"start", "end"} & fields.keys()) and any(key.endswith(_KINDS) for key in fields)


def _read_region(region: Any, place: Place, notes: Notes) -> list[MarkedSpan]:
    fields = fields_of(region)
    if "startoffset" in fields:
        raise InputError("marks HTML or paragraphs; only the regions of a <Text> tag can be read")
    notes.add(_NO_LABEL, place, not fields.get("labels"))
    return read_span({"labels": []} | fields)


def _rank_fields(tasks: list[_Task]) -> dict[str, np.ndarray]:
    """The labelling config names the text's field, and is not exported. So the quotes must tell,
    at their offsets or, if those count in another unit, anywhere. Else it is the wordiest."""
    ranks: dict[str, np.ndarray] = defaultdict(lambda: np.zeros(4, np.int64))
    for task in tasks:
        marks = [mark for each in task.marks for mark in each if mark.quote][:_ENOUGH_QUOTES]
        for name, text in task.texts.items():
            exact = sum(fits_quote(mark, text) for mark in marks)
            anywhere = sum(str(mark.quote) in text for mark in marks)
            ranks[name] += exact, anywhere, name == "text", len(text.split())
    return ranks


def label_studio_tasks(docs: Iterable[Doc], kind: str = "annotations") -> Iterator[dict[str, Any]]:
    """For the template "Named Entity Recognition", whose tags are called text and label."""
    for doc in docs:
        own: dict[str, Any] = {"result": list(map(_result, entities_of(doc)))}
        # As ground truth, it would win over its correction.
        own |= {"ground_truth": False} if kind == "annotations" else {}
        yield {"data": {"text": doc.text} | carried_fields(doc) | note_of(doc), kind: [own]}


def _result(span: Span) -> dict[str, Any]:
    value = {"start": span.start_char, "end": span.end_char, "text": span.text}
    tags = {"from_name": "label", "to_name": "text", "type": "labels"}
    score = {} if (confidence := get_confidence(span)) is None else {"score": confidence}
    return {**tags, "value": value | {"labels": [span.label_]}, **score}
