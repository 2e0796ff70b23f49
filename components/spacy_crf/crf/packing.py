"""Sequences of unequal length, stepped through together with no padding."""

from collections.abc import Iterator
from functools import cached_property

import numpy as np

_FIRST = np.zeros(1, np.int64)
_IS_BACKWARD = np.array([0], np.int64), np.array([1], np.int64)


# On one sentence, NumPy's conveniences (`diff`, `unique`, `stack`) cost more than the work.
def joined(arrays: list[np.ndarray]) -> np.ndarray:
    return arrays[0] if len(arrays) == 1 else np.concatenate(arrays)


def lengths_of(starts: np.ndarray) -> np.ndarray:
    """The lengths of consecutive sequences, from a mask of their first rows."""
    if np.count_nonzero(starts) == 1:
        return np.array([len(starts)])
    edges = np.concatenate([starts, [True]]).nonzero()[0]
    return edges[1:] - edges[:-1]


def ranges(firsts: np.ndarray | int, lengths: np.ndarray) -> np.ndarray:
    """`arange(first, first + length)` for each pair, joined."""
    if len(lengths) == 1:
        return np.arange(lengths[0]) + firsts
    shifts = (firsts + lengths - lengths.cumsum()).repeat(lengths)
    return shifts + np.arange(len(shifts))


class Packing:
    """Orders the rows of consecutive sequences by step, longest sequence first.

    At step `t`, `sizes[t]` sequences are still running, and they are the first ones of step
    `t - 1`. `forward` and `backward` give the row at each packed place, for each direction.
    """

    def __init__(self, lengths: np.ndarray):
        self.lengths = lengths = lengths.astype(np.int64, copy=False)
        if len(lengths) == 1:
            self.lasts, self.firsts, self._longest_first = lengths - 1, _FIRST, _FIRST
            return
        self.lasts = lengths.cumsum() - 1
        self.firsts = self.lasts - lengths + 1
        self._longest_first = (-lengths).argsort(kind="stable")

    @cached_property
    def sizes(self) -> list[int]:
        return (len(self.lengths) - np.bincount(self.lengths).cumsum()[:-1]).tolist()

    @cached_property
    def _sequence_and_step(self) -> tuple[np.ndarray, np.ndarray]:
        sizes = np.array(self.sizes)
        return self._longest_first[ranges(0, sizes)], np.arange(len(sizes)).repeat(sizes)

    @property
    def forward(self) -> np.ndarray:
        sequence, step = self._sequence_and_step
        return self.firsts[sequence] + step

    @property
    def backward(self) -> np.ndarray:
        sequence, step = self._sequence_and_step
        return self.lasts[sequence] - step

    def steps(self) -> Iterator[slice]:
        offset = 0
        for size in self.sizes:
            yield slice(offset, offset + size)
            offset += size

    def walk(self, backward: bool) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        """The same order for a kernel: where each sequence sets out, its length, and which way."""
        origins, order = self.lasts if backward else self.firsts, self._longest_first
        if len(order) == 1:
            return origins, self.lengths, _IS_BACKWARD[backward]
        return origins[order], self.lengths[order], _IS_BACKWARD[backward]
