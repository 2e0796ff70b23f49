"""Writes Docs in the format of an annotation tool."""

import gzip
from collections.abc import Iterable, Sequence
from pathlib import Path

from spacy.tokens import Doc

from ..choices import Target
from ..entities import entities_of, has_inner
from ..errors import InputError
from ..outputs import Destinations, atomic_output
from .formats.base import Writer
from .formats.table import WRITERS
from .formats.token_lists import to_parquet
from .json_records import as_array, as_lines
from .notes import Notes, Place
from .origins import fields_in
from .text import ending_of

_BY_ENDING = {writer.ending: target for target, writer in WRITERS.items() if writer.ending}


def choose_target(output: str | Path, given: str | None, destinations: Destinations) -> Target:
    """Also refuses an output that could not be read again, or that would replace other work."""
    ending = ending_of(path := Path(output))
    if given is None and ending not in _BY_ENDING:
        cause = f"must be named NAME.spacy, or else needs --to with one of {', '.join(Target)}"
        raise InputError(cause, path)
    writer = WRITERS[target := Target(given or _BY_ENDING[ending])]
    if writer.folder:
        destinations.folder(output)
        return target
    destinations.file(output, "--output")
    writer.check_name(path)
    if _BY_ENDING.get(ending, target) is not target or ("json" in ending and not writer.records):
        raise InputError(f"has the ending of another format than {target}; rename it", path)
    return target


def write_corpus(
    docs: Sequence[Doc], path: Path, target: Target, as_predictions: bool = False
) -> None:
    writer, notes = WRITERS[target], Notes(path)
    writer.check_name(path)
    for number, doc in enumerate(docs, 1):
        _note_losses(doc, target, Place(path, item=number), notes)
    with atomic_output(path) as draft:
        if writer.folder:
            writer.folder(docs, draft)
        else:
            opener = gzip.open if path.suffix.lower() == ".gz" else open
            with opener(draft, "wb") as file:
                file.writelines(_contents(docs, path, writer, notes, as_predictions))
    notes.say()


def _note_losses(doc: Doc, target: Target, place: Place, notes: Notes) -> None:
    writer = WRITERS[target]
    if writer.kept_fields is not None and fields_in(doc).keys() - writer.kept_fields:
        notes.add(f"{target} has no place for the other fields of {{}} text(s)", place)
    if writer.note_on_overlaps and has_inner(doc):
        notes.add(writer.note_on_overlaps, place)
    if not writer.keeps_parts_of_speech and doc.has_annotation("TAG"):
        notes.add("the parts of speech of {} Doc(s) are not written", place)
    if not writer.keeps_inner_entities:
        note = f"{target} has one tag a token, so {{}} inner entity(s) are left out"
        notes.add(note, place, len(entities_of(doc)) - len(doc.ents))


def _contents(
    docs: Sequence[Doc], path: Path, writer: Writer, notes: Notes, as_predictions: bool
) -> Iterable[bytes]:
    if writer.contents:
        return writer.contents(docs, path, notes)
    to_records = writer.predictions if as_predictions and writer.predictions else writer.records
    assert to_records is not None
    records, ending = to_records(docs), ending_of(path)
    if ending == ".parquet":
        return [to_parquet(records)]
    is_array = ending == ".json" if writer.is_array is None else writer.is_array
    lines = as_array(records) if is_array else as_lines(records)
    return (line.encode(errors="backslashreplace") for line in lines)  # as JSON writes a surrogate
