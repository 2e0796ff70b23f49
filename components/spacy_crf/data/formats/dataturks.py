"""Dataturks: a `content`, and an `annotation` whose points end on their last character."""

from collections.abc import Iterator, Mapping
from typing import Any

from ...errors import InputError
from ..annotations import Annotation
from ..json_records import Records, fields_of, list_in, quoted, whole_number
from . import json_spans
from .base import Intake

_NOT_DONE = "left out {} text(s) whose status is not done"


def fits_record(record: Any, intake: Intake) -> bool:
    keys = {str(key).lower() for key in record} if isinstance(record, Mapping) else set()
    return keys >= {"content", "annotation"} and "text" not in keys


def read_records(records: Records, intake: Intake) -> list[Annotation]:
    return json_spans.read_records(_with_spans(records, intake), intake)


def _with_spans(records: Records, intake: Intake) -> Records:
    for place, record in records:
        fields = fields_of(record)
        if not isinstance(fields.get("content"), str):
            raise place.error('has no "content" string')
        if not isinstance(given := fields.get("annotation", []), list | tuple):
            raise place.error('has an "annotation" that is no list of entities')
        if str(fields_of(fields.get("metadata")).get("status", "done")).lower() != "done":
            intake.notes.add(_NOT_DONE, place)
            continue
        with place.blamed():
            spans = [span for each in given for span in _spans(each)]
        others = {
            k: v for k, v in record.items() if str(k).lower() not in ("content", "annotation")
        }
        yield place, others | {"text": fields["content"], "label": spans}


def _spans(annotation: Any) -> Iterator[dict[str, Any]]:
    fields = fields_of(annotation)
    labels = [label] if isinstance(label := fields.get("label", []), str) else label
    for point in map(fields_of, list_in(fields, "points") or [None]):
        start, end = whole_number(point.get("start")), whole_number(point.get("end"))
        if start is None or end is None:
            raise InputError(f'{quoted(annotation)} needs "points" with a whole start and end')
        quote = point.get("text")
        # Scripts that write this format do not all know how it counts.
        units = len(str(quote).encode("utf-16-le", "surrogatepass")) // 2
        is_exclusive = quote is not None and units == end - start
        yield {"start": start, "end": end if is_exclusive else end + 1, "text": quote} | {
            "labels": labels
        }
