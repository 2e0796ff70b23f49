"""The one way in: annotated data of any format as gold Docs. An unknown tag has `ent_iob == 0`."""

import logging
from collections.abc import Iterable
from dataclasses import replace
from itertools import chain
from os import PathLike
from pathlib import Path
from typing import Any

from spacy.language import Language
from spacy.tokens import Doc

from ..choices import Target, Unfinished
from ..entities import entities_of, group_of, has_inner, set_group
from ..errors import InputError
from .annotations import Annotation
from .formats.base import File, Intake, Items
from .formats.docbin import copied, read_docbin, settle_entities, write_docbin, write_parts
from .formats.table import format_of, read_records
from .notes import Notes, Place
from .options import N_SENTS, Reading
from .source import Found, find_files
from .spans import span_docs

__all__ = ["N_SENTS", "Data", "Source", "read_corpus", "read_docbin", "write_docbin", "write_parts"]

# A file or folder, Docs, or the records that a JSON file would hold.
Data = str | PathLike | Iterable[Any]

_UNFINISHED = "left out {} document(s) that nobody marked as finished; --unfinished keep reads them"

logger = logging.getLogger(__name__)


class NothingAnnotated(InputError):
    pass


def read_corpus(data: Data, nlp: Language, **options: Any) -> list[Doc]:
    """`options` are those of `Reading`. Notes are logged as warnings."""
    return Source(data, Reading(**options)).read(nlp)


def read_as_it_is(data: Data, nlp: Language) -> list[Doc]:
    """For a command that lacks the options which a message may advise."""
    if is_path(data) and Path(str(data)).is_file() and Path(str(data)).suffix != ".spacy":
        logger.warning("%s: to read it with options, run `spacy-crf convert` on it first", data)
    try:
        return read_corpus(data, nlp)
    except InputError as error:
        advice = "\nThose are options of `spacy-crf convert`: convert the file with it first."
        cause = error.cause + advice if " --" in error.cause else error.cause
        raise InputError(cause, error.path, error.line) from None


def is_path(data: Data) -> bool:
    return isinstance(data, str | PathLike)


def _contents(doc: Doc) -> tuple:
    entities = ((each.start_char, each.end_char, each.label_) for each in entities_of(doc))
    return doc.text, *entities


class Source:
    """`role` names data that has no path. It can be read once."""

    def __init__(self, data: Any, reading: Reading, role: str = "the data", lang: str = "xx"):
        self.name: Path | str = Path(data) if is_path(data) else role
        self.reading, self._data, self._notes = reading, data, Notes(self.name)
        found = find_files(Path(data), reading.unfinished) if is_path(data) else Found([])
        self.files = [File(path, reading, lang) for path in found.read]
        for path in found.passed_over:
            self._notes.add("passed over {} other file(s)", Place(path))
        for path in found.unfinished:
            self._notes.add(_UNFINISHED, Place(path))
        self.has_offsets = False  # known once it is read

    @property
    def is_table(self) -> bool:
        return [file.path for file in self.files] == [self.name] and (
            format_of(self.files[0]).name == Target.conll
            and not (self.reading.tag_columns or self.reading.nested)
        )

    def read(
        self, nlp: Language, *, scored: bool = False, predicted_column: int | None = None
    ) -> list[Doc]:
        """In Docs that are `scored`, tokens give way to spans.

        With a `predicted_column`, even -1, a file that also has gold gives its predictions.
        """
        intake = Intake(
            vocab=nlp.vocab,
            reading=self.reading,
            notes=self._notes,
            has_many_files=len(self.files) > 1,
            predicted_column=predicted_column,
        )
        for file in self.files if nlp.lang != "xx" else ():
            file.lang = nlp.lang or file.lang
        found: list[Doc | Annotation] = [] if self.files else [*self._read_given(intake, scored)]
        docbins = []
        for file in self.files:
            kind = format_of(file)
            assert kind.read_file is not None  # or no file would fit it
            found += (items := kind.read_file(file, intake))
            if kind.name == Target.docbin:
                docbins.append(items)
        annotations = [each for each in found if isinstance(each, Annotation)]
        self.has_offsets = bool(annotations)
        docs = [each for each in found if isinstance(each, Doc)]
        reading = self.reading
        if intake.predicted:  # a model may well find nothing
            reading = replace(reading, unfinished=Unfinished.keep, map=reading.labels)
        docs += span_docs(annotations, nlp, reading, self._notes, scored)
        docs = self._without_sources(docs, docbins)
        self._notes.say()
        if len(self.files) > 1:  # each was checked by itself, and they may have been renamed
            labels = sorted({entity.label_ for doc in docs for entity in entities_of(doc)})
            self.reading.labels.check_spellings(
                dict.fromkeys(labels, Place(self.name)), renamed=True
            )
        if not any(docs):
            raise NothingAnnotated("is empty: it holds no tokens that were annotated", self.name)
        if self.reading.nested or any(map(has_inner, docs)):
            for doc in docs:
                if group_of(doc) is None:
                    set_group(doc, doc.ents)
        if self.reading.partial:
            for doc in docs:
                doc.set_ents(list(doc.ents), default="missing")
        return docs

    def _without_sources(self, docs: list[Doc], docbins: list[Any]) -> list[Doc]:
        """A folder may hold a file beside the .spacy file that was made of it."""
        if not 0 < len(docbins) < len(self.files):
            return docs
        converted = {id(doc): _contents(doc) for doc in chain(*docbins)}
        known = set(converted.values())
        kept = [doc for doc in docs if id(doc) in converted or _contents(doc) not in known]
        note = "left out {} text(s) that a .spacy file has too, with the same entities"
        self._notes.add(note, Place(self.name), len(docs) - len(kept))
        return kept

    def _read_given(self, intake: Intake, scored: bool) -> Items:
        if isinstance(self._data, Doc | dict) or not isinstance(self._data, Iterable):
            raise InputError("must be a path, or a list of Docs or of records", self.name)
        items = list(self._data)
        if all(isinstance(item, Doc) for item in items):
            return settle_entities(copied(items, intake.vocab, scored), self.name, intake)
        features = getattr(self._data, "features", None)  # those of a Hugging Face Dataset
        records = [(Place(self.name, item=number), item) for number, item in enumerate(items, 1)]
        return read_records(records, replace(intake, features=features and features.to_dict()))
