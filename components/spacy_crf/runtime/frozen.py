"""The states of a frozen encoder in 8 bits.

A word is its first and its last subword in the top layer, and its mean subword in a lower one.
"""

from collections.abc import Callable, Iterator

import numpy as np

from ..text.inputs import Subwords
from ..text.windows import Windows
from .quantized import Quantized

# Training keeps the states of a whole corpus, and tagging must give the very same.
STATE_TYPE = np.float16
PARTS = 3  # of a word's state


class Frozen(Quantized):
    def read(self, text: Subwords, each: Callable = map) -> Iterator[np.ndarray]:
        """The words' states in turn, a window's worth at a time."""

        def read(block: Windows) -> np.ndarray:
            return self._read(
                text.ids[block.rows], text.depths[block.rows], block.kept.nonzero()[0]
            )

        edges = np.append(text.is_first.nonzero()[0], len(text.ids))
        windows = sorted(self._windows(text), key=lambda block: block.rows[block.kept][0])
        rows = np.empty((0, 2 * self.width), np.float32)  # from the start of a word
        for found in each(read, windows):
            rows = np.concatenate([rows, found])
            n_whole = edges.searchsorted(edges[0] + len(rows), "right") - 1
            own, edges = edges[: n_whole + 1] - edges[0], edges[n_whole:]
            if n_whole:
                lower, top = np.hsplit(rows[: own[-1]], 2)
                means = np.add.reduceat(lower, own[:-1]) / np.diff(own)[:, None].astype(np.float32)
                yield np.hstack([top[own[:-1]], top[own[1:] - 1], means], dtype=STATE_TYPE)
                rows = rows[own[-1] :]
