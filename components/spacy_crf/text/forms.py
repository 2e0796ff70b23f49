"""Gives each token text a number, so that it is described once and then read with arrays alone."""

import threading
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import numpy as np
from spacy.strings import get_string_id

from ..crf.numbering import Numbering
from .words import Kind, describe, is_plain

_CAPACITY = 120_000
_lock = threading.Lock()


class FormTable:
    """An entry never changes, so any thread may read it. A full table is replaced."""

    def __init__(self, capacity: int):
        self.forms: list[str] = []
        self.kinds = np.full(capacity, Kind.WORD, np.uint8)
        self.lower = np.empty(capacity, np.int64)  # shared by forms that differ only in case
        self.numbering = Numbering(capacity)
        self._lower_numbers: dict[str, int] = {}

    def number(self, orths: np.ndarray, stores: list[Any]) -> np.ndarray:
        """`stores` have the texts of these hashes."""
        numbers = self.numbering.number(orths)
        first = len(self.forms)
        if first < len(self.numbering):
            new = self.numbering.values[first:].view(np.uint64).tolist()
            if len(stores) == 1:
                forms = list(map(stores[0].__getitem__, new))
            else:
                forms = [next(store for store in stores if orth in store)[orth] for orth in new]
            for place in [place for place, text in enumerate(forms) if not is_plain(text)]:
                forms[place], self.kinds[first + place] = describe(forms[place])
            places = range(first, first + len(forms))
            lower = map(self._lower_numbers.setdefault, map(str.lower, forms), places)
            self.lower[places.start : places.stop] = list(lower)
            self.forms += forms
        return numbers

    def number_word(self, text: str) -> int:
        """For one that is no token."""
        orth = get_string_id(text)
        return int(self.number(np.array([orth], np.uint64), [{orth: text}])[0])


_table = FormTable(0)


@contextmanager
def form_table(room: int) -> Iterator[FormTable]:
    """The process's table, with room for this many more, for one thread at a time to add to."""
    global _table
    with _lock:
        if not _table.numbering.has_room_for(room):
            _table = FormTable(_CAPACITY + room)
        try:
            yield _table
        except BaseException:  # an interruption may leave numbers that have no form
            _table = FormTable(0)
            raise
