"""Turns tagged records into the bytes of one output file."""

import base64
import datetime
import math
from collections.abc import Iterable
from typing import Any, NamedTuple

from spacy.tokens import Doc, DocBin, Span

from ..confidence import exact_offsets
from ..data import json_records
from .records import ENTITIES, Record

CHANGED_TEXT = "its tokenizer changes the text, so offsets would be wrong"


class Rows(NamedTuple):
    records: list[Record]
    columns: Any  # as in `Chunk`

    def fields(self) -> list[dict[str, Any]]:
        if self.columns is None:
            return [record.fields for record in self.records]
        from .read_parquet import to_python

        names = self.columns.schema.names
        rows = zip(*map(to_python, self.columns.columns), strict=True)
        # The first gives the order of the keys, and the last the decoded text.
        return [
            {**record.fields, **dict(zip(names, row, strict=True)), **record.fields}
            for record, row in zip(self.records, rows, strict=True)
        ]


def listed(spans: Iterable[Span], text: str) -> list[dict[str, Any]]:
    has_confidence = Span.has_extension("confidence")
    entities = []
    for span in spans:
        if text[span.start_char : span.end_char] != span.text:
            raise ValueError(CHANGED_TEXT)
        start, end = exact_offsets(span)
        confidence = span._.confidence if has_confidence else None
        entities.append(
            {
                "start": start,
                "end": end,
                "label": span.label_,
                "text": text[start:end],
                "confidence": None if confidence is None else round(float(confidence), 4),
            }
        )
    return entities


def to_jsonl(rows: Rows, entities: Iterable[list[dict]], key: str = ENTITIES) -> bytes:
    pairs = zip(rows.fields(), entities, strict=True)
    return "".join(f"{to_json({**fields, key: found})}\n" for fields, found in pairs).encode()


def to_docbin(rows: Rows, docs: Iterable[Doc]) -> bytes:
    docbin = DocBin(store_user_data=True)
    for record, fields, doc in zip(rows.records, rows.fields(), docs, strict=True):
        others = {k: v for k, v in fields.items() if k != record.text_field}
        doc.user_data["record"] = plain(others)
        docbin.add(doc)
    return docbin.to_bytes()


def to_json(value: Any) -> str:
    try:
        return json_records.to_json(value, allow_nan=False)
    except (TypeError, ValueError):
        return json_records.to_json(plain(value))


def plain(value: Any) -> Any:
    """The nearest value that JSON has."""
    if isinstance(value, dict):
        return {key: plain(part) for key, part in value.items()}
    if isinstance(value, list | tuple):
        return [plain(part) for part in value]
    if isinstance(value, float):
        return value if math.isfinite(value) else None
    if isinstance(value, bytes):
        return base64.b64encode(value).decode()
    if isinstance(value, datetime.date | datetime.time):
        return value.isoformat()
    return value if value is None or isinstance(value, str | int) else str(value)
