"""Files and Docs as the corpora that `evaluation` works on."""

from dataclasses import replace
from typing import Any

import spacy
from spacy.language import Language
from spacy.tokens import Doc

from ..choices import FileScheme
from ..confidence import register_confidence
from ..data.corpus import Data, Source
from ..data.formats.columns import column_docs, read_table
from ..data.options import Reading
from ..data.tables.columns import ColumnFile
from ..data.tables.spaces import given_spaces
from ..data.tags import is_known_tag
from ..errors import InputError
from ..text.spacing import spaces_of
from .accuracy import tagged_corpus
from .corpus import Corpus
from .tagged import from_words, renamed, with_classes, with_tags


class Reader:
    """A column file is not made into Docs, which would lose its lines and its ill-formed tags."""

    def __init__(self, reading: Reading, scheme: str | None = None):
        register_confidence()
        self._scheme, self._reading = FileScheme(scheme) if scheme else None, reading
        self.labels, self._gold_column = self._reading.labels, -1
        self.lang = "xx"  # of the text, where a model tells it

    def corpus(self, data: Data, role: str, column: int = -1, gold: Corpus | None = None) -> Corpus:
        """Predictions name their `gold`, whose scheme they are expected to follow."""
        # A tool's file has the labels in the same column, whoever wrote them.
        source = self._source(data, role, column if column != -1 else self._gold_column)
        self._gold_column = column if gold is None else self._gold_column
        if (table := self._table(source)) is None:
            docs = source.read(
                spacy.blank("xx"), scored=True, predicted_column=None if gold is None else column
            )
            return Corpus.from_docs(docs, str(source.name))
        words = _unlabelled(table, table.words(self._reading.word_column))
        if gold is None:
            return self._tagged(words, table.tags(table.tag_column(column), self.labels))
        tags = table.tags(table.predicted_column(column), self.labels)
        return self._tagged(words, tags, gold.scheme, own_file=True)

    def with_docs(self, data: Data, nlp: Language, column: int) -> tuple[Corpus, list[Doc], bool]:
        """The gold corpus, the Docs in which a model is to see it, and whether their tokens were
        cut to fit the gold spans."""
        source, n_sents = self._source(data, "the data", column), self._reading.n_sents
        if (table := self._table(source)) is None:
            docs = source.read(nlp, scored=True)
            return Corpus.from_docs(docs, str(source.name)), docs, source.has_offsets
        words = table.words(self._reading.word_column)
        tags = table.tags(table.tag_column(column), self.labels)
        docs = column_docs(table, words, tags, nlp.vocab, n_sents)
        gold = self._tagged(_unlabelled(table, words), tags)
        if not table.marks_articles:
            gold = replace(gold, documents=gold.sentences[::n_sents])
        return gold, docs, False

    def with_tags(self, data: Data, nlp: Language, attribute: str) -> tuple[Corpus, list[Doc]]:
        """As `with_docs`, for the parts of speech in `tag_` or `pos_`."""
        source = self._source(data, "the data", self._reading.tag_column)
        docs = source.read(nlp)
        gold = tagged_corpus(docs, str(source.name), attribute)
        if not gold.entities:
            cause = f"has no gold `{attribute}_`; set --pos-column, or another --task"
            raise InputError(cause, gold.name)
        return gold, docs

    def both(
        self, data: Data, gold_column: int | None, predicted_column: int
    ) -> tuple[Corpus, Corpus]:
        """The gold and the predictions of one file, as conlleval takes it."""
        source = self._source(data, "the data", -1 if gold_column is None else gold_column)
        table = self._table(source)
        cause = "needs word, gold and predicted columns, or a second file to be scored against"
        if table is None or table.width < 3:
            raise InputError(cause, source.name)
        headed = table.gold_columns() if gold_column is None else []
        # Of two columns headed like "tag" and "label", the last holds the predictions.
        predicted_column = table.predicted_column(predicted_column, headed[:1])
        if gold_column is None:
            gold_column = max(set(headed) - {predicted_column % (table.width + 1)}, default=-2)
        if (gold_column - predicted_column) % (table.width + 1) == 0:
            advice = "name both, with --gold-column and --predicted-column"
            raise InputError(
                f"the gold and predicted columns are the same one; {advice}", table.path
            )
        sentences = table.words(self._reading.word_column)
        columns = table.cells(gold_column), table.cells(predicted_column)
        if sentences in columns:
            raise InputError(cause, table.path)
        words = _unlabelled(table, sentences)
        tags = {tag for column in columns for sentence in column for tag in sentence}
        if not any(map(is_known_tag, tags)):
            gold, system = (renamed(with_classes(words, each), self.labels) for each in columns)
            return gold, system
        gold = self._tagged(words, table.tags(gold_column, self.labels))
        return gold, self._tagged(words, table.tags(predicted_column, self.labels), gold.scheme)

    def _source(self, data: Data, role: str, column: int) -> Source:
        return Source(
            data, replace(self._reading, tag_column=column, map=self.labels), role, self.lang
        )

    def _table(self, source: Source) -> ColumnFile | None:
        if not source.is_table or self._reading.partial:
            return None
        return read_table(source.files[0].take_text(), source.files[0].path)

    def _tagged(self, words: Corpus, tags: list[list[str]], *expected: Any, **how: Any) -> Corpus:
        return renamed(with_tags(words, tags, self._scheme, *expected, **how), self.labels)


def _unlabelled(table: ColumnFile, words: list[list[str]]) -> Corpus:
    lines = (line for sentence in table.sentences for line in sentence.lines)
    spaces = spaces_of(words, given_spaces(table, words))
    return from_words(str(table.path), words, spaces, lines, list(map(len, table.articles)))
