"""The one way in: annotated data of any format as gold Docs. An unknown tag has `ent_iob == 0`."""

from collections.abc import Iterable, Iterator
from itertools import chain
from os import PathLike
from pathlib import Path
from typing import Any

from spacy.language import Language
from spacy.tokens import Doc

from ..entities import entities_of, group_of, has_inner, set_group
from ..errors import InputError
from . import label_studio
from .annotations import Annotation
from .brat import read_brat
from .column_docs import read_column_docs, read_layers
from .conllu import read_conllu
from .docbin import copied, read_docbin, settle_entities, write_docbin, write_parts
from .json_records import Records, read_records
from .json_spans import read_record
from .notes import Notes, Place
from .offsets import to_characters
from .options import N_SENTS, Offsets, Reading
from .source import File, Format, find_files
from .spans import span_docs
from .token_lists import features_beside, is_row, read_parquet, read_token_lists
from .webanno import read_webanno

__all__ = ["N_SENTS", "Data", "Source", "read_corpus", "read_docbin", "write_docbin", "write_parts"]

# A file or folder, Docs, or the records that a JSON file would hold.
Data = str | PathLike | Iterable[Any]


def read_corpus(data: Data, nlp: Language, **options: Any) -> list[Doc]:
    """`options` are those of `Reading`. Notes are logged as warnings."""
    return Source(data, Reading(**options)).read(nlp)


def read_as_it_is(data: Data, nlp: Language) -> list[Doc]:
    """For a command that lacks the options which a message may advise."""
    try:
        return read_corpus(data, nlp)
    except InputError as error:
        advice = "\nThose are options of `spacy-crf convert`: convert the file with it first."
        cause = error.cause + advice * (" --" in error.cause)
        raise InputError(cause, error.path, error.line) from None


def is_path(data: Data) -> bool:
    return isinstance(data, str | PathLike)


class Source:
    """`role` names data that has no path. It can be read once."""

    def __init__(self, data: Any, reading: Reading, role: str = "the data"):
        self.name: Path | str = Path(data) if is_path(data) else role
        self.reading, self._data, self._notes = reading, data, Notes(self.name)
        paths, passed_over = find_files(Path(data)) if is_path(data) else ([], [])
        self.files = [File(path, reading) for path in paths]
        for path in passed_over:
            self._notes.add("passed over {} other file(s)", Place(path))
        self.has_offsets = False  # known once it is read

    @property
    def is_table(self) -> bool:
        return [file.path for file in self.files] == [self.name] and (
            self.files[0].format is Format.columns and not self.reading.tag_columns
        )

    def read(self, nlp: Language, *, scored: bool = False, predicted: bool = False) -> list[Doc]:
        """In Docs that are `scored`, tokens give way to spans. `predicted` ones keep confidence."""
        self._nlp, self._scored, self._predicted = nlp, scored, predicted
        found = list(chain(*map(self._read_file, self.files)) if self.files else self._read_given())
        annotations = [each for each in found if isinstance(each, Annotation)]
        self.has_offsets = bool(annotations)
        docs = [each for each in found if isinstance(each, Doc)]
        docs += span_docs(annotations, nlp, self.reading, self._notes, scored)
        self._notes.say()
        if len(self.files) > 1:  # each was checked by itself, and they may have been renamed
            labels = sorted({entity.label_ for doc in docs for entity in entities_of(doc)})
            self.reading.labels.check_spellings(
                dict.fromkeys(labels, Place(self.name)), renamed=True
            )
        if not any(docs):
            raise InputError("is empty: it holds no tokens that were annotated", self.name)
        if self.reading.nested or any(map(has_inner, docs)):
            for doc in docs:
                if group_of(doc) is None:
                    set_group(doc, doc.ents)
        if self.reading.partial:
            for doc in docs:
                doc.set_ents(list(doc.ents), default="missing")
        return docs

    def _read_file(self, file: File) -> list[Doc] | list[Annotation]:
        path, reading, notes, vocab = file.path, self.reading, self._notes, self._nlp.vocab
        match file.format:
            case Format.docbin:
                return self._settled(read_docbin(path, vocab), path)
            case Format.parquet:
                rows, features = read_parquet(path)
                return self._read_records(rows, features or features_beside(path))
            case Format.json:
                return self._read_records(
                    read_records(file.take_text(), path), features_beside(path)
                )
            case Format.brat:
                annotation = read_brat(path, reading.encoding, notes)
                return to_characters([annotation], reading.offsets, notes)
            case Format.webanno:
                annotation = read_webanno(
                    file.take_text(), path, reading.layer_columns or [reading.tag_column], notes
                )
                return to_characters([annotation], Offsets.utf_16, notes)
            case Format.columns if reading.tag_columns:
                return read_layers(file.take_text(), path, vocab, reading)
        read = read_conllu if file.format is Format.conllu else read_column_docs
        docs = read(file.take_text(), path, vocab, reading)
        reading.labels.apply(docs)
        return docs

    def _read_given(self) -> list[Doc] | list[Annotation]:
        if isinstance(self._data, Doc | dict) or not isinstance(self._data, Iterable):
            raise InputError("must be a path, or a list of Docs or of records", self.name)
        items = list(self._data)
        if all(isinstance(item, Doc) for item in items):
            return self._settled(copied(items, self._nlp.vocab, self._scored), self.name)
        features = getattr(self._data, "features", None)  # those of a Hugging Face Dataset
        records = [(Place(self.name, item=number), item) for number, item in enumerate(items, 1)]
        return self._read_records(records, features and features.to_dict())

    def _settled(self, docs: list[Doc], name: Path | str) -> list[Doc]:
        # A model that found no entities may still have written its candidates.
        settle_entities(docs, name, self.reading, self._notes, use_groups=not self._predicted)
        return docs

    def _read_records(self, records: Records, features: Any) -> list[Doc] | list[Annotation]:
        if (first := next(records := iter(records), None)) is None:
            return []
        records, reading = chain([first], records), self.reading
        if not is_row(first[1]):
            return to_characters(list(self._annotations(records)), reading.offsets, self._notes)
        docs = read_token_lists(records, features, self._nlp.vocab, reading, self._notes)
        reading.labels.apply(docs)
        return docs

    def _annotations(self, records: Records) -> Iterator[Annotation]:
        for place, record in records:
            with place.blamed():
                if label_studio.is_task(record) and not (self._predicted and "entities" in record):
                    yield from label_studio.read_task(record, place, self._notes)
                else:
                    yield from read_record(record, place, self._notes, self._predicted)
