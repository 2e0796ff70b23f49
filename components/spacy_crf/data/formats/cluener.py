"""CLUENER: `{"label": {LABEL: {QUOTE: [[start, end]]}}}`. An end is the last character's offset."""

from collections.abc import Mapping
from typing import Any

from ..annotations import Annotation
from ..json_records import Records, fields_of, whole_number
from . import json_spans
from .base import Intake


def fits_record(record: Any, intake: Intake) -> bool:
    fields = fields_of(record)
    by_label = fields.get("label")
    if not isinstance(by_label, Mapping) or json_spans.has_spans(record):
        return False
    return all(isinstance(quotes, Mapping) for quotes in by_label.values())


def read_records(records: Records, intake: Intake) -> list[Annotation]:
    return json_spans.read_records(_with_spans(records), intake)


def _with_spans(records: Records) -> Records:
    for place, record in records:
        try:
            spans = [
                {"start": start, "end": whole_number(end) + 1, "label": label, "text": quote}  # type: ignore[operator]
                for label, quotes in fields_of(record)["label"].items()
                for quote, pairs in quotes.items()
                for start, end in pairs
            ]
        except (KeyError, AttributeError, TypeError, ValueError):
            cause = 'needs a "label" such as {"name": {"Mira": [[0, 3]]}}, as the first record has'
            raise place.error(cause) from None
        yield place, {**record, "spans": spans}
