import threading
from collections.abc import Callable

import numpy as np

_AT_A_TIME = 256  # words, whose features then stay in the processor's cache


class WordCache:
    """Remembers a row for each word's number, and starts afresh once it holds `capacity` of them.

    A row is never overwritten, so a thread may go on reading a table that has been replaced.
    """

    def __init__(self, compute: Callable[[list[int]], np.ndarray], width: int, capacity: int):
        self._compute, self._capacity = compute, capacity
        self._row_of = np.zeros(0, np.int64)  # plus one, so that 0 is none
        self._table, self._size = np.empty((0, width), np.float32), 0
        self._lock = threading.Lock()

    def look_up(self, words: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """A table, and the row in it of each of these distinct words."""
        with self._lock:
            if (needed := words[words.argmax()] + 1) > len(self._row_of):
                self._row_of = np.concatenate([self._row_of, np.zeros(needed, np.int64)])
            missing = words[self._row_of[words] == 0]
            if self._size + len(missing) > len(self._table):
                self._row_of[...], self._size, missing = 0, 0, words
                shape = max(self._capacity, len(words)), self._table.shape[1]
                self._table = np.empty(shape, np.float32)
            for first in range(0, len(missing), _AT_A_TIME):
                part, row = missing[first : first + _AT_A_TIME], self._size
                self._table[row : row + len(part)] = self._compute(part.tolist())
                self._size += len(part)
                self._row_of[part] = np.arange(row, self._size) + 1
            return self._table, self._row_of[words] - 1
