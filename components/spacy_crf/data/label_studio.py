"""Label Studio's tasks, in its exports JSON and JSON-MIN."""

import re
from collections.abc import Iterable, Iterator, Mapping
from typing import Any

from spacy.tokens import Doc, Span

from ..entities import entities_of
from ..errors import InputError
from .annotations import UNKEPT_LINKS, Annotation, Mark
from .json_records import fields_of, list_in
from .json_spans import read_span
from .notes import Notes, Place
from .offsets import fits_quote

_OF_THE_TASK = {"id", "annotator", "annotation_id", "created_at", "updated_at", "lead_time"}
_ADDRESS = re.compile(r"(/data/|\w+://)\S+\.txt")
_NOT_ANNOTATED = "left out {} task(s) that nobody annotated; predictions and drafts are not gold"


def is_task(record: Any) -> bool:
    fields = fields_of(record)
    if isinstance(fields.get("data"), Mapping):
        return "text" not in fields
    return isinstance(record, Mapping) and "annotation_id" in record and "annotator" in record


def read_task(task: Any, place: Place, notes: Notes) -> Iterator[Annotation]:
    fields = fields_of(task)
    key: tuple
    if isinstance(fields.get("data"), Mapping):
        data, key = fields_of(fields["data"]), (place, fields.get("id"))
        regions = list(_regions_of_each_annotator(fields, place, notes))
    else:  # JSON-MIN has a record for each annotation, and names the regions' list as it likes
        data = {name: value for name, value in fields.items() if name not in _OF_THE_TASK}
        key = place.path, fields.get("id")
        found = [
            item for name in data for item in list_in(data, name) if "start" in fields_of(item)
        ]
        regions = [found] * (fields.get("annotation_id", "") != "" or bool(found))
    notes.add(_NOT_ANNOTATED, place, not regions)
    marks = [[mark for region in each for mark in _read_region(region)] for each in regions]
    if marks:
        text = _text_of(data, [mark for each in marks for mark in each])
        yield from (Annotation(place, text, each, key=str(key)) for each in marks)


def _regions_of_each_annotator(
    task: dict[str, Any], place: Place, notes: Notes
) -> Iterator[list[Any]]:
    listed = list(map(fields_of, list_in(task, "annotations") or list_in(task, "completions")))
    done = [each for each in listed if not (each.get("was_cancelled") or each.get("skipped"))]
    notes.add("left out {} cancelled annotation(s)", place, len(listed) - len(done))
    for annotation in [each for each in done if each.get("ground_truth")] or done:
        values = [fields_of(fields_of(each).get("value")) for each in list_in(annotation, "result")]
        regions = [v for v in values if "start" in v and any(key.endswith("labels") for key in v)]
        notes.add(UNKEPT_LINKS, place, len(values) - len(regions))
        yield regions


def _read_region(region: Any) -> list[Mark]:
    fields = fields_of(region)
    if "startoffset" in fields:
        raise InputError("marks HTML or paragraphs; only the regions of a <Text> tag can be read")
    return read_span(region) if "labels" in fields else []


def _text_of(data: dict[str, Any], marks: list[Mark]) -> str:
    """The labelling config names its field, and is not exported."""
    texts = {name: value for name, value in data.items() if isinstance(value, str)}
    if not texts:
        raise InputError('has no text among its "data"')
    # The quotes tell. Failing them, it is the usual field, or else the longest.
    ranks = {
        name: (sum(_is_in(mark, text) for mark in marks), name == "text", len(text))
        for name, text in texts.items()
    }
    text = texts[max(ranks, key=ranks.__getitem__)]
    if _ADDRESS.fullmatch(text) and not (marks and all(_is_in(mark, text) for mark in marks)):
        raise InputError(f"has the address {text[:60]!r} for a text; put that file's text there")
    return text


def _is_in(mark: Mark, text: str) -> bool:
    """Also where its offsets count in another unit."""
    return mark.end <= 2 * len(text) and (fits_quote(mark, text) or str(mark.quote) in text)


def label_studio_tasks(docs: Iterable[Doc]) -> Iterator[dict[str, Any]]:
    """For the template "Named Entity Recognition", whose tags are called text and label."""
    for doc in docs:
        results = list(map(_result, entities_of(doc)))
        yield {"data": {"text": doc.text}, "annotations": [{"result": results}]}


def _result(span: Span) -> dict[str, Any]:
    value = {"start": span.start_char, "end": span.end_char, "text": span.text}
    tags = {"from_name": "label", "to_name": "text", "type": "labels"}
    return {**tags, "value": value | {"labels": [span.label_]}}
