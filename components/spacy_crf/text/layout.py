"""A batch of Docs as the model reads it: clean words in sentences, with the rest left out."""

from collections.abc import Iterable, Sequence
from itertools import accumulate
from typing import Any

import numpy as np
from spacy.attrs import ORTH, SENT_START, SPACY
from spacy.tokens import Doc

from ..crf.packing import distinct
from .sentences import guess_starts
from .words import Kind, Word, describe

IGNORABLE = {"emoji": Kind.EMOJI, "url": Kind.URL}
_SPACES = Kind.SPACE, Kind.LINE_BREAK, Kind.BLANK_LINE
_ATTRS = [ORTH, SENT_START, SPACY]
_CACHE_SIZE = 100_000
_described: dict[int, Word] = {}


def check_ignore(ignore: Iterable[str]) -> tuple[str, ...]:
    names = tuple(ignore)
    if not set(names) <= set(IGNORABLE):
        raise ValueError(f"`ignore` takes only {list(IGNORABLE)}, not {list(names)}.")
    return names


class Layout:
    """Tokens are numbered through the whole batch. These arrays have one entry for each word:

    - `first_token` and `last_token`, which differ where a line break splits a hyphenated word;
    - `doc_of`, and `form_of`, an index into `forms`;
    - `starts`, true where a sentence starts. Rules decide only where the Doc does not say.
    """

    def __init__(self, docs: Sequence[Doc], ignore: Iterable[str]):
        self.ignore = set(ignore)
        lengths = list(map(len, docs))
        self.offsets = np.array([0, *accumulate(lengths)])
        table = np.concatenate([doc.to_array(_ATTRS) for doc in docs])
        orths, form_of = distinct(table[:, 0])
        words = _describe_all(orths, docs)
        self.forms = [word.form for word in words]
        kinds = np.frombuffer(bytes([word.kind for word in words]), np.uint8)[form_of]
        doc_of = np.arange(len(docs)).repeat(lengths)
        marks = table[:, 1].view(np.int64)

        present = {word.kind for word in words}
        unread = present & {*_SPACES, *(IGNORABLE[name] for name in self.ignore)}
        tokens = last_tokens = np.arange(len(kinds))
        marked, after_gap = marks == 1, False
        if unread:
            read = np.array([kind not in unread for kind in Kind])[kinds]
            if {Kind.OPEN_COMPOUND, Kind.LINE_BREAK} <= present:
                self._rejoin(docs, doc_of, kinds, form_of, last_tokens, read)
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
                joined = self.forms[form_of[token]] + self.forms[form_of[token + 2]]
                self.forms.append(describe(joined).form)
                form_of[token] = len(self.forms) - 1
                last_token[token] = last_token[token + 2]
                read[token + 2] = False


class LaidOut(list[Doc]):
    """Docs that bring their Layout along, for the encoder that a component hands them to."""

    def __init__(self, docs: Sequence[Doc], layout: Layout):
        super().__init__(docs)
        self.layout = layout


def layout_of(docs: Sequence[Doc], ignore: Iterable[str]) -> Layout:
    if isinstance(docs, LaidOut) and docs.layout.ignore == set(ignore):
        return docs.layout
    return Layout(docs, ignore)


def _since(marked: np.ndarray, tokens: np.ndarray) -> Any:
    """Whether each of these tokens, or one left out just before it, is marked."""
    counts = np.concatenate([[0], marked.cumsum()[tokens]])
    return counts[1:] > counts[:-1]


def _describe_all(orths: list[int], docs: Sequence[Doc]) -> list[Word]:
    if len(_described) > _CACHE_SIZE:
        _described.clear()
    stores: list[Any] = list({id(doc.vocab): doc.vocab.strings for doc in docs}.values())
    words = []
    for orth in orths:
        word = _described.get(orth)
        if word is None:
            strings = stores[0] if len(stores) == 1 else next(s for s in stores if orth in s)
            word = _described[orth] = describe(strings[orth])
        words.append(word)
    return words
