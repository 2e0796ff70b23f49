"""Sequences of unequal length, stepped through together with no padding."""

from collections.abc import Iterator

import numpy as np


def lengths_of(starts: np.ndarray) -> np.ndarray:
    """The lengths of consecutive sequences, from a mask of their first rows."""
    return np.diff(np.flatnonzero(starts), append=len(starts))


def ranges(firsts: np.ndarray, lengths: np.ndarray) -> np.ndarray:
    """`arange(first, first + length)` for each pair, joined."""
    return np.repeat(firsts - (np.cumsum(lengths) - lengths), lengths) + np.arange(lengths.sum())


class Packing:
    """Orders the rows of consecutive sequences by step, longest sequence first.

    At step `t`, `sizes[t]` sequences are still running, and they are the first ones of step
    `t - 1`. `forward` and `backward` give the row at each packed place, for each direction.
    """

    def __init__(self, lengths: np.ndarray):
        self.lengths = lengths
        self.lasts = np.cumsum(lengths) - 1
        self.firsts = self.lasts - lengths + 1
        by_length = np.argsort(-lengths, kind="stable")
        sizes = len(lengths) - np.cumsum(np.bincount(lengths))[:-1]
        step = np.repeat(np.arange(len(sizes)), sizes)
        sequence = by_length[ranges(np.zeros_like(sizes), sizes)]
        self.sizes: list[int] = sizes.tolist()
        self.forward = self.firsts[sequence] + step
        self.backward = self.lasts[sequence] - step

    def steps(self) -> Iterator[slice]:
        offset = 0
        for size in self.sizes:
            yield slice(offset, offset + size)
            offset += size
