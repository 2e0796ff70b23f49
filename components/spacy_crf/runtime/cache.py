import threading
from collections.abc import Callable
from itertools import filterfalse

import numpy as np

_AT_A_TIME = 256  # words, whose features then stay in the processor's cache


class WordCache:
    """Remembers a row for each word, and starts afresh once it holds `capacity` of them.

    A row is never overwritten, so a thread may go on reading a table that has been replaced.
    """

    def __init__(self, compute: Callable[[list[str]], np.ndarray], width: int, capacity: int):
        self._compute, self._capacity = compute, capacity
        self._rows: dict[str, int] = {}
        self._table = np.empty((0, width), np.float32)
        self._lock = threading.Lock()

    def look_up(self, forms: list[str]) -> tuple[np.ndarray, np.ndarray]:
        """A table, and each form's row in it."""
        with self._lock:
            missing = list(dict.fromkeys(filterfalse(self._rows.__contains__, forms)))
            if len(self._rows) + len(missing) > len(self._table):
                self._rows, missing = {}, list(dict.fromkeys(forms))
                shape = max(self._capacity, len(missing)), self._table.shape[1]
                self._table = np.empty(shape, np.float32)
            for first in range(0, len(missing), _AT_A_TIME):
                part, row = missing[first : first + _AT_A_TIME], len(self._rows)
                self._table[row : row + len(part)] = self._compute(part)
                self._rows.update(zip(part, range(row, row + len(part)), strict=True))
            return self._table, np.fromiter(map(self._rows.__getitem__, forms), np.int64)
