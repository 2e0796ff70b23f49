"""Puts a corpus's names in new places: in lists, tables and pairs."""

import random
from collections import defaultdict

import numpy as np
from spacy.strings import StringStore

from ..pipeline.constraints import BEGIN, INSIDE, OUTSIDE
from .copies import Column

_MOST_OF_A_KIND = 20_000
_ITEMS, _PAIRED = 16, 0.05
# What an item of a list may look like, with its weight. `other` has the label of `name`, and `word`
# is a common word: without those, anything alone on a line would seem a name.
_ITEM_WEIGHTS = {
    "name": 10,
    "Word": 4,
    "Word word": 1,
    "name - other": 2,
    "name other": 1,
    "name any": 1,
    "name , any": 1,
    "name ; other": 0.5,
    "name / other": 0.5,
    "name , word": 0.5,
    "name ( any )": 0.5,
    "Word : name": 2,
    "Word name ,": 0.5,
    "name : Word word word": 1,
    "< name > word word": 0.5,
    "number name": 1,
    "name number": 1,
}


def name_edges(rows: np.ndarray) -> list[tuple[int, int]]:
    iob = rows[:, Column.ENT_IOB]
    starts, others = (iob == BEGIN).nonzero()[0], np.append((iob != INSIDE).nonzero()[0], len(iob))
    return list(zip(starts.tolist(), others[others.searchsorted(starts, "right")], strict=True))


class Names:
    """The distinct names of the training examples so far, each as the rows of its tokens."""

    def __init__(self, strings: StringStore):
        self._strings = strings
        self._seen: set[bytes] = set()
        self._by_kind: dict[tuple, list[np.ndarray]] = defaultdict(list)

    def collect(self, rows: np.ndarray) -> None:
        for start, end in name_edges(rows):
            name = rows[start:end]
            if _key(name) not in self._seen and len(self._by_kind[_kind(name)]) < _MOST_OF_A_KIND:
                self._seen.add(_key(name))
                self._by_kind[_kind(name)].append(name.copy())

    def like(self, name: np.ndarray) -> np.ndarray:
        return random.choice(self._by_kind[_kind(name)])

    def paired(self, rows: np.ndarray) -> np.ndarray:
        """A few of the names get a dash and another name after them."""
        parts, done = [], 0
        for start, end in name_edges(rows):
            if random.random() < _PAIRED:
                parts += rows[done:end], _phrase([self._token("-"), self.like(rows[start:end])], -1)
                done = end
        return np.concatenate([*parts, rows[done:]])

    def listing(self, rows: np.ndarray) -> np.ndarray | None:
        """Items that are each a sentence, with the names and words of these rows, and others."""
        names = [rows[start:end] for start, end in name_edges(rows)]
        outside = rows[rows[:, Column.ENT_IOB] == OUTSIDE, Column.ORTH].tolist()
        words = [self._strings[key] for key in dict.fromkeys(outside)]
        words = [word for word in words if word.isalpha() and word == word.lower()]
        if not (names and words):
            return None
        patterns = random.choices([*_ITEM_WEIGHTS], [*_ITEM_WEIGHTS.values()], k=_ITEMS)
        return np.concatenate([self._item(pattern, names, words) for pattern in patterns])

    def _item(self, pattern: str, names: list[np.ndarray], words: list[str]) -> np.ndarray:
        name = random.choice(names)
        fillers = {
            "name": lambda: random.choice([name, self.like(name)]),
            "other": lambda: self.like(name),
            "any": lambda: self.like(random.choice(names)),
            "word": lambda: self._token(random.choice(words)),
            "Word": lambda: self._token(random.choice(words).capitalize()),
            "number": lambda: self._token(str(int(10 ** random.uniform(0, 4)))),
        }
        parts = [fillers[p]() if p in fillers else self._token(p) for p in pattern.split()]
        return _phrase(parts, 1)

    def _token(self, text: str) -> np.ndarray:
        row = np.zeros((1, len(Column)), np.uint64)
        row[0, Column.ORTH] = self._strings.add(text)
        row[0, [Column.SPACY, Column.ENT_IOB]] = 1, OUTSIDE
        return row


def _key(name: np.ndarray) -> bytes:
    return name[:, [Column.ORTH, Column.ENT_TYPE]].tobytes()


def _kind(name: np.ndarray) -> tuple:
    """A name of one word may be an adjective, where a longer one cannot stand."""
    return int(name[0, Column.ENT_TYPE]), len(name) > 1


def _phrase(parts: list[np.ndarray], start: int) -> np.ndarray:
    """`start` is its first token's `sent_start`. No sentence starts inside it."""
    rows = np.concatenate(parts)
    marks = rows[:, Column.SENT_START].view(np.int64)
    marks[0], marks[1:] = start, -1
    return rows
