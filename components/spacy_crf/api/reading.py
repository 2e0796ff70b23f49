"""Files and Docs as the corpora that `evaluation` works on."""

import re
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path

import spacy
from spacy.language import Language
from spacy.tokenizer import Tokenizer
from spacy.tokens import Doc

from ..core.errors import InputError
from ..data.alignment import BadSpans
from ..data.columns import ColumnFile, read_columns
from ..data.corpus import read_corpus
from ..evaluation.corpus import Corpus
from ..evaluation.tagged import Scheme, from_words, with_classes, with_tags
from ..pipeline.confidence import register_confidence

Data = str | Path | Iterable[Doc]

_DOC_SUFFIXES = (".spacy", ".jsonl", ".ndjson", ".json")
_ENTITY_TAG = re.compile(r"O$|[BIESLU]-", re.IGNORECASE)


def name_of(data: Data, role: str) -> str:
    return str(data) if isinstance(data, str | Path) else role


def is_columns(data: Data) -> bool:
    if not isinstance(data, str | Path):
        return False
    return not Path(data).is_dir() and Path(data).suffix.lower() not in _DOC_SUFFIXES


@dataclass(frozen=True)
class Reader:
    encoding: str | None = None
    word_column: int | None = None
    bad_spans: BadSpans = BadSpans.stop
    scheme: Scheme | None = None

    def docs(self, data: Data, nlp: Language | None = None, column: int = -1) -> list[Doc]:
        register_confidence()
        if not isinstance(data, str | Path):
            return list(data)
        return read_corpus(
            Path(data),
            nlp or _plain_tokenizer(),
            encoding=self.encoding,
            word_column=self.word_column,
            tag_column=column,
            bad_spans=BadSpans(self.bad_spans),
        )

    def corpus(self, data: Data, role: str, column: int = -1) -> Corpus:
        if not is_columns(data):
            return Corpus.from_docs(self.docs(data), name_of(data, role))
        table = read_columns(Path(str(data)), self.encoding)
        return with_tags(self._words(table), table.tags(column), self.scheme)

    def both(self, data: Data, gold_column: int, predicted_column: int) -> tuple[Corpus, Corpus]:
        """The gold and the predictions of one file, as conlleval takes it."""
        table = read_columns(Path(str(data)), self.encoding) if is_columns(data) else None
        if table is None or table.width < 3:
            cause = "needs word, gold and predicted columns, or a second file to be scored against"
            raise InputError(cause, name_of(data, "the data"))
        if (gold_column - predicted_column) % (table.width + 1) == 0:
            raise InputError("the gold and predicted columns are the same one", table.path)
        words = self._words(table)
        columns = table.cells(gold_column), table.cells(predicted_column)
        tags = {tag for column in columns for sentence in column for tag in sentence}
        if not any(map(_ENTITY_TAG.match, tags)):
            return with_classes(words, columns[0]), with_classes(words, columns[1])
        gold = with_tags(words, table.tags(gold_column), self.scheme)
        return gold, with_tags(words, table.tags(predicted_column), self.scheme, gold.scheme)

    def _words(self, table: ColumnFile) -> Corpus:
        first_lines = [sentence.line for sentence in table.sentences]
        sizes = [len(article) for article in table.articles]
        return from_words(str(table.path), table.words(self.word_column), first_lines, sizes)


def _plain_tokenizer() -> Language:
    """Cuts at all punctuation, so that spans made with any language's tokens fit."""
    nlp = spacy.blank("xx")
    mark = re.compile(r"\W")
    nlp.tokenizer = Tokenizer(nlp.vocab, prefix_search=mark.match, infix_finditer=mark.finditer)
    return nlp
