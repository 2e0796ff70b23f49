"""A batch of Docs as the model reads it: clean words in sentences, with the rest left out."""

import functools
from collections.abc import Iterable, Sequence
from itertools import accumulate
from typing import Any

import numpy as np
from spacy.attrs import ORTH, SENT_START, SPACY
from spacy.tokens import Doc

from .forms import FormTable, form_table
from .sentences import guess_starts
from .words import Kind

IGNORABLE = {"emoji": Kind.EMOJI, "url": Kind.URL}
_SPACES = Kind.SPACE, Kind.LINE_BREAK, Kind.BLANK_LINE
_LINE_BREAK = int(Kind.LINE_BREAK)
_ATTRS = [ORTH, SENT_START, SPACY]


def check_ignore(ignore: Iterable[str]) -> tuple[str, ...]:
    names = tuple(ignore)
    if not set(names) <= set(IGNORABLE):
        raise ValueError(f"`ignore` takes only {list(IGNORABLE)}, not {list(names)}.")
    return names


class Layout:
    """Tokens are numbered through the whole batch. These arrays have one entry for each word:

    - `first_token` and `last_token`, which differ where a line break splits a hyphenated word;
    - `doc_of`, and `form_of`, an index into `forms` and `lower`, which are a FormTable's;
    - `starts`, true where a sentence starts. Rules decide only where the Doc does not say.

    `marks` has the Docs' own `sent_start` of each token.
    """

    def __init__(self, docs: Sequence[Doc], ignore: Iterable[str]):
        self.ignore = frozenset(ignore)
        lengths = list(map(len, docs))
        self.offsets = np.array([0, *accumulate(lengths)])
        table = np.concatenate([doc.to_array(_ATTRS) for doc in docs])
        stores = list({id(doc.vocab): doc.vocab.strings for doc in docs}.values())
        doc_of = np.arange(len(docs)).repeat(lengths)
        tokens = last_tokens = np.arange(len(table))
        with form_table(2 * len(table)) as known:
            form_of = known.number(table[:, 0], stores)
            kinds = known.kinds[form_of]
            read = _read_kinds(self.ignore)[kinds]
            if _LINE_BREAK in kinds.tobytes():
                self._rejoin(docs, known, doc_of, kinds, form_of, last_tokens, read)
        self.forms, self.lower = known.forms, known.lower
        self.marks = marks = table[:, 1].view(np.int64)

        marked, after_gap = marks == 1, False
        if not read.all():
            tokens = read.nonzero()[0]
            last_tokens, doc_of, form_of = last_tokens[tokens], doc_of[tokens], form_of[tokens]
            marked, after_gap = _since(marked, tokens), _since(kinds == Kind.BLANK_LINE, tokens)
        self.first_token, self.last_token = tokens, last_tokens
        self.doc_of, self.form_of = doc_of, form_of

        # Even against the Doc's own marks: spaCy's parser and sentencizer run on past a heading.
        self.starts = marked | after_gap
        if not marks.all():
            attached = (table[tokens - 1, 2] == 0) & (kinds[tokens - 1] < Kind.SPACE.value)
            guessed = guess_starts(kinds[tokens], attached)
            self.starts |= guessed & (marks[tokens] == 0)
        self.starts[:1] = True
        if len(docs) > 1:
            self.starts[1:] |= doc_of[1:] != doc_of[:-1]

    def __len__(self) -> int:
        return len(self.first_token)

    def _rejoin(
        self,
        docs: Sequence[Doc],
        known: FormTable,
        doc_of: np.ndarray,
        kinds: np.ndarray,
        form_of: np.ndarray,
        last_token: np.ndarray,
        read: np.ndarray,
    ) -> None:
        """Make one word of the two halves of a hyphenated word at the end of a line."""
        wrapped = (kinds[:-2] == Kind.OPEN_COMPOUND) & (kinds[1:-1] == Kind.LINE_BREAK)
        wrapped &= (kinds[2:] <= Kind.OPEN_COMPOUND) & (doc_of[:-2] == doc_of[2:])
        for token in np.flatnonzero(wrapped)[::-1]:
            doc = docs[doc_of[token]]
            # "Oost- en West-Vlaanderen" is three words wherever the line ends.
            if not doc[token + 2 - self.offsets[doc_of[token]]].is_stop:
                joined = known.forms[form_of[token]] + known.forms[form_of[token + 2]]
                form_of[token] = known.number_word(joined)
                last_token[token] = last_token[token + 2]
                read[token + 2] = False


@functools.cache
def _read_kinds(ignore: frozenset[str]) -> np.ndarray:
    unread = {*_SPACES, *(IGNORABLE[name] for name in ignore)}
    return np.array([kind not in unread for kind in Kind])


def _since(marked: np.ndarray, tokens: np.ndarray) -> Any:
    """Whether each of these tokens, or one left out just before it, is marked."""
    counts = np.concatenate([[0], marked.cumsum()[tokens]])
    return counts[1:] > counts[:-1]
