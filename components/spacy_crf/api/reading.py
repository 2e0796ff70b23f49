"""Files and Docs as the corpora that `evaluation` works on."""

import re
from collections.abc import Iterable
from dataclasses import dataclass, replace
from pathlib import Path

import spacy
from spacy.language import Language
from spacy.tokens import Doc

from ..confidence import register_confidence
from ..data.alignment import BadSpans
from ..data.columns import ColumnFile, read_columns
from ..data.corpus import N_SENTS, column_docs, is_docbin, is_jsonl, read_corpus
from ..data.jsonl import read_jsonl
from ..errors import InputError
from ..evaluation.accuracy import tagged_corpus
from ..evaluation.corpus import Corpus
from ..evaluation.tagged import FileScheme, from_words, with_classes, with_tags

Data = str | Path | Iterable[Doc]

_ENTITY_TAG = re.compile(r"O$|[BIESLUM]-", re.IGNORECASE)


def name_of(data: Data, role: str) -> str:
    return str(data) if isinstance(data, str | Path) else role


def _is_columns(data: Data) -> bool:
    return isinstance(data, str | Path) and not (is_docbin(Path(data)) or is_jsonl(Path(data)))


@dataclass(frozen=True)
class Reader:
    encoding: str | None = None
    word_column: int | None = None
    n_sents: int = N_SENTS
    bad_spans: BadSpans = BadSpans.stop
    scheme: FileScheme | None = None
    pos_column: int | None = None

    def corpus(self, data: Data, role: str, column: int = -1, gold: Corpus | None = None) -> Corpus:
        """Predictions name their `gold`, whose scheme they are expected to follow."""
        if not _is_columns(data):
            docs = self._docs(data, predicted=gold is not None)
            return Corpus.from_docs(docs, name_of(data, role))
        table = read_columns(Path(str(data)), self.encoding)
        words = _unlabelled(table, table.words(self.word_column))
        if gold is None:
            return with_tags(words, table.tags(table.tag_column(column)), self.scheme)
        tags = table.tags(table.predicted_column(column))
        return with_tags(words, tags, self.scheme, gold.scheme, own_file=True)

    def with_docs(self, data: Data, nlp: Language, column: int) -> tuple[Corpus, list[Doc]]:
        """The gold corpus, and the Docs in which a model is to see it."""
        if not _is_columns(data):
            docs = self._docs(data, nlp)
            return Corpus.from_docs(docs, name_of(data, "the data")), docs
        table = read_columns(Path(str(data)), self.encoding)
        words, tags = table.words(self.word_column), table.tags(table.tag_column(column))
        docs = column_docs(table, words, tags, nlp.vocab, self.n_sents)
        gold = with_tags(_unlabelled(table, words), tags, self.scheme)
        if not table.marks_articles:
            gold = replace(gold, documents=gold.sentences[:: self.n_sents])
        return gold, docs

    def with_tags(
        self, data: Data, nlp: Language, attribute: str, column: int
    ) -> tuple[Corpus, list[Doc]]:
        """As `with_docs`, for the parts of speech in `tag_` or `pos_`."""
        if isinstance(data, str | Path):
            options = {key: value for key, value in vars(self).items() if key != "scheme"}
            docs = read_corpus(Path(data), nlp, tag_column=column, **options)
        else:
            docs = list(data)
        gold = tagged_corpus(docs, name_of(data, "the data"), attribute)
        if not gold.entities:
            cause = f"has no gold `{attribute}_`; set --pos-column, or another --task"
            raise InputError(cause, gold.name)
        return gold, docs

    def both(
        self, data: Data, gold_column: int | None, predicted_column: int
    ) -> tuple[Corpus, Corpus]:
        """The gold and the predictions of one file, as conlleval takes it."""
        table = read_columns(Path(str(data)), self.encoding) if _is_columns(data) else None
        cause = "needs word, gold and predicted columns, or a second file to be scored against"
        if table is None or table.width < 3:
            raise InputError(cause, name_of(data, "the data"))
        headed = table.gold_columns() if gold_column is None else []
        # Of two columns headed like "tag" and "label", the last holds the predictions.
        predicted_column = table.predicted_column(predicted_column, headed[:1])
        if gold_column is None:
            gold_column = max(set(headed) - {predicted_column % (table.width + 1)}, default=-2)
        if (gold_column - predicted_column) % (table.width + 1) == 0:
            raise InputError("the gold and predicted columns are the same one", table.path)
        sentences = table.words(self.word_column)
        columns = table.cells(gold_column), table.cells(predicted_column)
        if sentences in columns:
            raise InputError(cause, table.path)
        words = _unlabelled(table, sentences)
        tags = {tag for column in columns for sentence in column for tag in sentence}
        if not any(map(_ENTITY_TAG.match, tags)):
            return with_classes(words, columns[0]), with_classes(words, columns[1])
        gold = with_tags(words, table.tags(gold_column), self.scheme)
        return gold, with_tags(words, table.tags(predicted_column), self.scheme, gold.scheme)

    def _docs(self, data: Data, nlp: Language | None = None, predicted: bool = False) -> list[Doc]:
        register_confidence()
        if not isinstance(data, str | Path):
            return list(data)
        path, nlp = Path(data), nlp or spacy.blank("xx")
        if not is_jsonl(path):
            return read_corpus(path, nlp)
        # Entities are compared by their characters, so no tokenizer may refuse or move one.
        bad_spans = BadSpans(self.bad_spans)
        return read_jsonl(path, nlp, self.encoding, bad_spans, fit_tokens=True, predicted=predicted)


def _unlabelled(table: ColumnFile, words: list[list[str]]) -> Corpus:
    first_lines = [sentence.line for sentence in table.sentences]
    sizes = [len(article) for article in table.articles]
    return from_words(str(table.path), words, first_lines, sizes)
