"""Swaps the words of names for words with the same vector, or a near one.

Most errors are on names that training never saw. These swaps show the model far more spellings, and
rarer ones, than the corpus has. Swapping among the corpus's own names lowers the score.
"""

import random

import numpy as np
from spacy.vocab import Vocab
from thinc.api import to_numpy

from ..pipeline.constraints import BEGIN, INSIDE
from .copies import Column

_NEIGHBOURS, _NEAR_SHARE = 8, 0.5
_SEARCHED_ROWS = 20_000  # the commonest words'


class Lookalikes:
    def __init__(self, vocab: Vocab):
        self._strings, self._vectors = vocab.strings, vocab.vectors
        self._row_of = row_of = vocab.vectors.key2row
        rows = np.fromiter(row_of.values(), np.int64, len(row_of))
        order = rows.argsort(kind="stable")
        self._rows, self._keys = rows[order], np.fromiter(row_of, np.uint64, len(row_of))[order]
        searched = to_numpy(vocab.vectors.data[:_SEARCHED_ROWS]).astype(np.float32)
        self._searched = searched / (np.linalg.norm(searched, axis=1, keepdims=True) + 1e-9)
        self._neighbours: dict[int, list[int]] = {}
        self._by_shape: dict[int, dict[tuple, list[int]]] = {}

    def swap(self, rows: np.ndarray, share: float) -> None:
        """A share of the capitalised words in names, each alike wherever it stands."""
        places = np.isin(rows[:, Column.ENT_IOB], (BEGIN, INSIDE)).nonzero()[0]
        keys = rows[places, Column.ORTH].tolist()
        known = [
            k for k in dict.fromkeys(keys) if k in self._row_of and _shape(self._strings[k])[0]
        ]
        self._find_neighbours([self._row_of[key] for key in known])
        swapped = {key: self._like(key) for key in known if random.random() < share}
        rows[places, Column.ORTH] = [swapped.get(key, key) for key in keys]

    def _find_neighbours(self, rows: list[int]) -> None:
        if new := sorted(set(rows) - self._neighbours.keys()):
            distances = -to_numpy(self._vectors.data[new]).astype(np.float32) @ self._searched.T
            count = min(_NEIGHBOURS + 1, len(self._searched))  # a row is its own nearest
            nearest = np.sort(distances.argpartition(count - 1)[:, :count]).tolist()
            self._neighbours.update(zip(new, nearest, strict=True))

    def _like(self, key: int) -> int:
        row = self._row_of[key]
        if random.random() < _NEAR_SHARE:
            row = random.choice(self._neighbours[row])
        if row not in self._by_shape:
            shapes = self._by_shape.setdefault(row, {})
            first, stop = self._rows.searchsorted([row, row + 1])
            # A light model has no spellings for its vectors.
            for other in filter(self._strings.__contains__, self._keys[first:stop].tolist()):
                shapes.setdefault(_shape(self._strings[other]), []).append(other)
        return random.choice(self._by_shape[row].get(_shape(self._strings[key]), [key]))


def _shape(word: str) -> tuple[bool, bool, bool]:
    return word[:1].isupper(), word.isupper(), word.isalpha()
