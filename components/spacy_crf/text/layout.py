"""A batch of Docs as the model reads it: clean words in sentences, with the rest left out."""

import copy
import functools
from collections.abc import Iterable, Iterator, Sequence
from itertools import accumulate, chain
from typing import Any

import numpy as np
from spacy.attrs import IDX, LENGTH, NORM, ORTH, SENT_START, SPACY
from spacy.tokens import Doc

from ..crf.packing import joined
from .breaks import find_breaks
from .forms import FormTable, form_table
from .joins import Join, Tokens, joins_over_debris, joins_over_lines, joins_over_markup
from .marks import BORDER_KEY, INLINE_KEY, SEAM_KEY, may_have_markup
from .page import read_lines
from .sentences import guess_starts
from .words import Kind

IGNORABLE = {"emoji": Kind.EMOJI, "url": Kind.URL}
_NEVER_READ = Kind.SPACE, Kind.LINE_BREAK, Kind.BLANK_LINE, Kind.MARKUP, Kind.BORDER
_IS_SPACE = np.isin(list(Kind), [Kind.SPACE, Kind.LINE_BREAK, Kind.BLANK_LINE])
_IS_GAP = np.isin(list(Kind), [Kind.SPACE, Kind.LINE_BREAK])
_ATTRS = [ORTH, SENT_START, SPACY, NORM]


def check_ignore(ignore: Iterable[str]) -> tuple[str, ...]:
    names = tuple(ignore)
    if not set(names) <= set(IGNORABLE):
        raise ValueError(f"`ignore` takes only {list(IGNORABLE)}, not {list(names)}.")
    return names


class Layout:
    """Tokens are numbered through the whole batch. These arrays have one entry for each word:

    - `first_token` and `last_token`, which differ where a line break or a tag splits a word;
    - `doc_of`, and `form_of`, an index into `forms` and `lower`, which are a FormTable's;
    - `starts`, true where a sentence starts. Punctuation decides only where the Doc does not say;
    - `items`, true where that is because a list item, a cell or a block of markup starts.

    `kinds` and `marks`, which has the Docs' own `sent_start`, have one for each token.
    """

    depths: np.ndarray | None = None  # in an excerpt, as `Questions` has them

    def __init__(self, docs: Sequence[Doc], ignore: Iterable[str]):
        self.ignore = frozenset(ignore)
        lengths = list(map(len, docs))
        self.offsets = np.array([0, *accumulate(lengths)])
        self._table = table = _table_of(docs)
        stores = list({id(doc.vocab): doc.vocab.strings for doc in docs}.values())
        self.doc_of = np.arange(len(docs)).repeat(lengths)
        self.first_token = self.last_token = np.arange(len(table))
        self.marks = marks = table[:, 1].view(np.int64)
        with form_table(2 * len(table)) as known:
            self.form_of = known.number(table[:, 0], stores)
            self.kinds = kinds = _with_markup(known.kinds[self.form_of], table[:, 3])
            read = _read_kinds(self.ignore)[kinds]
            if not (reads_all := np.count_nonzero(read) == len(read)):
                borders = self._borders(docs)
                for first, last, word in self._joins(docs, known, table[:, 2], borders):
                    self.form_of[first] = known.number_word(word)
                    self.last_token[first] = self.last_token[last]
                    read[first + 1 : last + 1] = borders[first + 1 : last + 1] = False
        self.forms, self.lower = known.forms, known.lower

        self.starts, self.items = marks == 1, np.zeros(len(marks), dtype=bool)
        if not reads_all:
            self.first_token = tokens = read.nonzero()[0]
            paragraphs = _since(kinds == Kind.BLANK_LINE.value, tokens)
            self.items = _since(borders, tokens) & ~paragraphs
            # Even against the Doc's own marks: spaCy's parser runs on past a heading.
            self.starts = _since(self.starts, tokens) | paragraphs | self.items
            self.last_token, self.doc_of = self.last_token[tokens], self.doc_of[tokens]
            self.form_of, kinds, marks = self.form_of[tokens], kinds[tokens], marks[tokens]
        if np.count_nonzero(marks) < len(marks):
            guessed = guess_starts(kinds, lambda: self._attached(table[:, 2]))
            self.starts[guessed[marks[guessed] == 0]] = True
        self.starts[:1] = True
        if len(docs) > 1:
            self.starts[1:] |= self.doc_of[1:] != self.doc_of[:-1]

    def __len__(self) -> int:
        return len(self.first_token)

    def excerpt(self, depths: np.ndarray) -> "Layout":
        """As if the Docs held only the words with a depth. What follows a gap starts an item."""
        part, words = copy.copy(self), depths.nonzero()[0]
        for name in "first_token", "last_token", "doc_of", "form_of", "starts", "items":
            setattr(part, name, getattr(self, name)[words])
        part.items[1:] |= np.diff(words) > 1
        part.starts |= np.diff(words, prepend=-2) > 1
        part.depths = depths[words]
        return part

    def hand_on(self, docs: Sequence[Doc], marks: np.ndarray) -> None:
        """Keep it for the next component, now that the Docs have its sentences as `marks`."""
        global _handed_on
        self.marks[...] = marks
        _handed_on = _identity(docs, self.ignore, self._table), self

    def _attached(self, has_space: np.ndarray) -> np.ndarray:
        """Whether no space lies between each word and the one before."""
        gaps = _IS_SPACE[self.kinds]
        gaps[1:] |= has_space[:-1] != 0
        return ~_since(gaps, self.first_token)

    def _borders(self, docs: Sequence[Doc]) -> np.ndarray:
        """Marks the token at which each item starts, or one left out just before it."""
        borders = self.kinds == Kind.BORDER.value
        for number in set(self.doc_of[_IS_GAP[self.kinds]].tolist()):
            doc, tokens = docs[number], slice(*self.offsets[number : number + 2])
            starts, lengths = doc.to_array([IDX, LENGTH]).astype(np.int64).T
            breaks = find_breaks(read_lines(doc.text, starts, lengths, self.kinds[tokens]))
            borders[tokens][starts.searchsorted(breaks, "right") - 1] = True
        return borders

    def _joins(
        self, docs: Sequence[Doc], known: FormTable, has_space: np.ndarray, borders: np.ndarray
    ) -> Iterator[Join]:
        tokens = Tokens(
            self.kinds,
            self.doc_of,
            lambda number: known.forms[self.form_of[number]],
            lambda number: docs[(doc := self.doc_of[number])][number - self.offsets[doc]],
        )
        return chain(
            joins_over_markup(tokens, has_space),
            joins_over_debris(tokens),
            joins_over_lines(tokens, borders),
        )


_handed_on: tuple[tuple, Layout] | None = None


def layout_of(docs: Sequence[Doc], ignore: Iterable[str]) -> Layout:
    """The one that the sentencizer has just made, if it is of the same tokens, or a new one."""
    known = _handed_on
    if known and known[0] == _identity(docs, frozenset(ignore), _table_of(docs)):
        return known[1]
    return Layout(docs, ignore)


def _table_of(docs: Sequence[Doc]) -> np.ndarray:
    return joined([doc.to_array(_ATTRS) for doc in docs])


def _identity(docs: Sequence[Doc], ignore: frozenset[str], table: np.ndarray) -> tuple:
    return ignore, [(id(doc.vocab), len(doc)) for doc in docs], table.tobytes()


@functools.cache
def _read_kinds(ignore: frozenset[str]) -> np.ndarray:
    return ~np.isin(list(Kind), [*_NEVER_READ, *(IGNORABLE[name] for name in ignore)])


def _with_markup(kinds: np.ndarray, norms: np.ndarray) -> np.ndarray:
    if may_have_markup(norms):
        kinds[norms == INLINE_KEY] = Kind.MARKUP
        kinds[norms == BORDER_KEY] = Kind.BORDER
        kinds[norms == SEAM_KEY] = Kind.SPACE
    return kinds


def _since(marked: np.ndarray, tokens: np.ndarray) -> Any:
    """Whether each of these tokens, or one left out just before it, is marked."""
    counts = np.concatenate([[0], marked.cumsum()[tokens]])
    return counts[1:] > counts[:-1]
