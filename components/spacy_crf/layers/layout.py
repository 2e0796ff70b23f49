"""A batch of Docs as the model reads it: clean words in sentences, with the rest left out."""

from collections.abc import Iterable, Sequence

import numpy as np
from spacy.attrs import ORTH, SENT_START, SPACY
from spacy.tokens import Doc

from ..core.sentences import guess_starts
from ..core.words import Kind, Word, describe

IGNORABLE = {"emoji": Kind.EMOJI, "url": Kind.URL}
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
        self.offsets = np.cumsum([0, *map(len, docs)])
        table = np.concatenate([doc.to_array([ORTH, SENT_START, SPACY]) for doc in docs])
        orths, form_of = np.unique(table[:, 0], return_inverse=True)
        words = _describe_all(orths.tolist(), docs)
        self.forms = [word.form for word in words]
        kinds = np.array([word.kind for word in words], dtype=np.int8)[form_of]
        doc_of = np.repeat(np.arange(len(docs)), np.diff(self.offsets))

        read = kinds < Kind.SPACE
        for name in ignore:
            read &= kinds != IGNORABLE[name]
        last_token = np.arange(len(kinds))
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

        self.first_token = tokens = np.flatnonzero(read)
        self.last_token = last_token[tokens]
        self.doc_of = doc_of[tokens]
        self.form_of = form_of[tokens]

        marks = table[:, 1].astype(np.int64)
        attached = (table[tokens - 1, 2] == 0) & (kinds[tokens - 1] < Kind.SPACE)
        guessed = guess_starts(kinds[tokens], attached) | self._since(kinds == Kind.BLANK_LINE)
        self.starts = self._since(marks == 1) | (guessed & (marks[tokens] == 0))
        self.starts |= np.diff(self.doc_of, prepend=-1) > 0

    def __len__(self) -> int:
        return len(self.first_token)

    def _since(self, marked: np.ndarray) -> np.ndarray:
        """Whether each word, or a token left out just before it, is marked."""
        return np.diff(np.cumsum(marked)[self.first_token], prepend=0) > 0


def _describe_all(orths: list[int], docs: Sequence[Doc]) -> list[Word]:
    if len(_described) > _CACHE_SIZE:
        _described.clear()
    stores = list({id(doc.vocab): doc.vocab.strings for doc in docs}.values())
    words = []
    for orth in orths:
        word = _described.get(orth)
        if word is None:
            strings = stores[0] if len(stores) == 1 else next(s for s in stores if orth in s)
            word = _described[orth] = describe(strings[orth])
        words.append(word)
    return words
