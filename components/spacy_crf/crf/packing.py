"""Sequences of unequal length, stepped through together with no padding."""

from collections.abc import Iterator

import numpy as np


# On one sentence, NumPy's conveniences (`diff`, `unique`, `stack`) cost more than the work.
def lengths_of(starts: np.ndarray) -> np.ndarray:
    """The lengths of consecutive sequences, from a mask of their first rows."""
    edges = np.concatenate([starts, [True]]).nonzero()[0]
    return edges[1:] - edges[:-1]


def ranges(firsts: np.ndarray | int, lengths: np.ndarray) -> np.ndarray:
    """`arange(first, first + length)` for each pair, joined."""
    shifts = (firsts + lengths - lengths.cumsum()).repeat(lengths)
    return shifts + np.arange(len(shifts))


def distinct(values: np.ndarray) -> tuple[list[int], np.ndarray]:
    """The distinct values, and the place of each value among them."""
    if len(values) > 200:
        found, places = np.unique(values, return_inverse=True)
        return found.tolist(), places
    numbers: dict[int, int] = {}
    listed = [numbers.setdefault(value, len(numbers)) for value in values.tolist()]
    return list(numbers), np.array(listed, dtype=np.intp)


class Packing:
    """Orders the rows of consecutive sequences by step, longest sequence first.

    At step `t`, `sizes[t]` sequences are still running, and they are the first ones of step
    `t - 1`. `forward` and `backward` give the row at each packed place, for each direction.
    """

    def __init__(self, lengths: np.ndarray):
        self.lengths = lengths
        self.lasts = lengths.cumsum() - 1
        self.firsts = self.lasts - lengths + 1
        if len(lengths) == 1:
            self.sizes = [1] * int(lengths[0])
            self.forward = np.arange(len(self.sizes))
            self.backward = self.forward[::-1].copy()
            return
        sizes = len(lengths) - np.bincount(lengths).cumsum()[:-1]
        step = np.arange(len(sizes)).repeat(sizes)
        sequence = (-lengths).argsort(kind="stable")[ranges(0, sizes)]
        self.sizes = sizes.tolist()
        self.forward = self.firsts[sequence] + step
        self.backward = self.lasts[sequence] - step

    def steps(self) -> Iterator[slice]:
        offset = 0
        for size in self.sizes:
            yield slice(offset, offset + size)
            offset += size
