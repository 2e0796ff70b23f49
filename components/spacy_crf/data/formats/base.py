"""What a row of the table of formats holds, and what its functions are given."""

from collections.abc import Callable, Iterable, Sequence, Set
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any

from spacy.tokens import Doc
from spacy.vocab import Vocab

from ..annotations import Annotation
from ..json_records import Records
from ..notes import Notes
from ..options import Reading
from ..text import read_text, with_plain_line_ends

# Docs with their labels renamed, or texts whose spans count characters and still need tokens.
Items = list[Doc] | list[Annotation]


class File:
    def __init__(self, path: Path, reading: Reading, lang: str):
        self.path, self.reading, self.lang = path, reading, lang
        self.unpack: Callable[[Path], str] | None = None  # if the file is not plain text

    @cached_property
    def text(self) -> str:
        if self.unpack:
            return self.unpack(self.path)
        return with_plain_line_ends(read_text(self.path, self.reading.encoding, self.lang))

    def take_text(self) -> str:
        """It is not kept beside the Docs."""
        text = self.text
        del self.text
        return text


@dataclass(frozen=True, kw_only=True)
class Intake:
    """Of one corpus that is being read."""

    vocab: Vocab
    reading: Reading
    notes: Notes
    has_many_files: bool
    predicted_column: int | None  # with one, even -1, data that also has gold gives its predictions
    features: Any = None  # of Hugging Face's datasets, which name the tags of records

    @property
    def predicted(self) -> bool:
        return self.predicted_column is not None


@dataclass(frozen=True, kw_only=True)
class Writer:
    """It has one of `records`, `contents` and `folder`. What it does not keep is reported."""

    records: Callable[[Sequence[Doc]], Iterable[Any]] | None = None  # for JSON or Parquet
    contents: Callable[[Sequence[Doc], Path, Notes], Iterable[bytes]] | None = None
    folder: Callable[[Sequence[Doc], Path], None] | None = None
    # In place of `records`, if the format can tell a prediction from an annotation.
    predictions: Callable[[Sequence[Doc]], Iterable[Any]] | None = None
    is_array: bool | None = None  # None: in a .json file, and otherwise a record a line
    ending: str | None = None  # of an output that needs no --to
    check_name: Callable[[Path], None] = lambda path: None
    keeps_inner_entities: bool = True
    keeps_parts_of_speech: bool = False
    kept_fields: Set[str] | None = None  # None: all
    note_on_overlaps: str | None = None


@dataclass(frozen=True)
class Format:
    """It is read from files of its own, or from the records of JSON, Parquet or Python."""

    name: str  # a `Target`, if it has a writer
    read_file: Callable[[File, Intake], Items] | None = None
    endings: tuple[str, ...] = ()  # a file with one of these is of this format
    usual_endings: tuple[str, ...] = ()  # these only make a file in a folder count as data
    rare_endings: tuple[str, ...] = ()  # and these, in a folder with no other data
    as_text: Callable[[Path], str] | None = None  # of a file that holds another format
    fits_file: Callable[[File], bool] = lambda file: False
    companions: Callable[[Path], list[Path]] = lambda path: []  # the files that are read with one
    read_records: Callable[[Records, Intake], Items] | None = None
    fits_record: Callable[[Any, Intake], bool] = lambda first, intake: False
    writer: Writer | None = None
