"""Reads a list of names, as a spreadsheet saves it or as the patterns of an `entity_ruler`."""

import logging
import re
import unicodedata
from collections.abc import Iterator
from pathlib import Path
from typing import Any, NamedTuple

from ...bulk.chunks import read_chunks
from ...bulk.records import ReadOptions, RecordPlace, Reject, fold
from ...bulk.sources import find_sources
from ...choices import InputFormat
from ...data import sheets
from ...data.json_records import fields_of, read_records
from ...data.labels import NO_ENTITY, LabelMap
from ...data.notes import Notes, Place
from ...data.text import ending_of, read_text
from ...errors import InputError

_JSON = ".json", ".jsonl", ".ndjson"
_COLUMNS = "it needs the columns `name` and `label`"
# The readers of raw text advise options that a list does not have.
_ADVICE = {
    re.compile(r"name the text's (column|field) with --text-field"): _COLUMNS,
    re.compile(r"(set|pass|it needs) --encoding.*|--encoding sets.*"): "save the file as UTF-8",
}

logger = logging.getLogger(__name__)


class Name(NamedTuple):
    pattern: str | list[dict[str, Any]]  # the name, or the tokens for spaCy's Matcher
    label: str  # `O` says that it is no entity
    place: Place


def read_names(path: Path, lang: str, relabel: LabelMap) -> list[Name]:
    if not path.is_file():
        raise InputError("is no file; name a list of names, such as names.csv", path)
    notes, names = Notes(path), []
    for pattern, label, place in (_patterns if ending_of(path) in _JSON else _rows)(path, lang):
        if not label:
            raise place.error(f"{str(pattern)[:60]!r} has no label")
        if not label.isprintable():
            raise place.error(f"the label {label[:60]!r} has a character that cannot be printed")
        if pattern:
            names.append(Name(pattern, label, place))
        notes.add("left out {} row(s) with no name", place, not pattern)
    relabel.check_spellings({name.label: name.place for name in reversed(names)})
    notes.say()
    names = [name._replace(label=relabel(name.label)) for name in names]
    if all(name.label == NO_ENTITY for name in names):
        raise InputError(f"holds no names; {_COLUMNS}, and a row for each name", path)
    return names


def _rows(path: Path, lang: str) -> Iterator[Name]:
    kind = InputFormat.xlsx if ending_of(path) in sheets.ENDINGS else InputFormat.csv
    sources, _ = find_sources([path], kind)
    for chunk in read_chunks(sources, ReadOptions(text_field="name", lang=lang)):
        for reject in chunk.rejects:
            raise _place(path, reject.place).error(_reworded(reject))
        for note in chunk.notes:
            logger.warning("%s", note._replace(message=note.message.partition("; --")[0]))
        for record in chunk.records:
            cells = {fold(title): cell for title, cell in reversed(record.fields.items())}
            if "label" not in cells:
                raise InputError(f"has no column 'label'; {_COLUMNS}", path)
            name, label = _tidy(record.text), _tidy(sheets.as_typed(cells["label"]))
            is_header = (fold(name), fold(label)) == ("name", "label")  # of a list that was added
            if not is_header:
                yield Name(name, label, _place(path, record.place))


def _patterns(path: Path, lang: str) -> Iterator[Name]:
    for place, record in read_records(read_text(path, lang=lang).replace("\ufeff", ""), path):
        fields = fields_of(record)
        pattern, label = fields.get("pattern", fields.get("name")), fields.get("label", "")
        if not (isinstance(pattern, str | list) and isinstance(label, str)):
            raise place.error('must look like {"label": "LOC", "pattern": "Gent"}')
        yield Name(_tidy(pattern) if isinstance(pattern, str) else pattern, _tidy(label), place)


def _tidy(cell: str) -> str:
    visible = unicodedata.normalize("NFC", cell).replace("\u200b", "").replace("\ufeff", "")
    return " ".join(visible.split())


def _place(path: Path, place: RecordPlace) -> Place:
    return Place(path, place.line or place.row)


def _reworded(reject: Reject) -> str:
    cause = reject.cause
    for theirs, ours in _ADVICE.items():
        cause = theirs.sub(ours, cause)
    return cause
