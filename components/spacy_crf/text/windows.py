"""Cuts long sentences into overlapping windows, so that nothing is truncated."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from ..crf.packing import ranges


class Windows(NamedTuple):
    """A block of them, which are read together."""

    rows: np.ndarray  # the row read at each place, window after window
    lengths: np.ndarray
    kept: np.ndarray  # False where a row is only context: each row is kept exactly once


def window_blocks(
    lengths: np.ndarray, *, window: int, context: int, block_size: int
) -> Iterator[Windows]:
    """Yield windows of at most `window + 2 * context` rows, about `block_size` rows at a time.

    Windows of like length share a block, which then takes few steps.
    """
    listed = lengths.tolist()
    if listed and sum(listed) <= block_size and max(listed) <= window + 2 * context:
        yield Windows(rows := np.arange(sum(listed)), lengths, rows >= 0)
        return
    ends = lengths.cumsum()
    firsts = ends - lengths
    counts = np.where(lengths <= window + 2 * context, 1, -(-lengths // window))
    sentence = np.repeat(np.arange(len(lengths)), counts)
    number = ranges(0, counts)
    keep_from = firsts[sentence] + number * window
    keep_to = np.where(number == counts[sentence] - 1, ends[sentence], keep_from + window)
    read_from = np.maximum(keep_from - context, firsts[sentence])
    sizes = np.minimum(keep_to + context, ends[sentence]) - read_from

    order = np.argsort(-sizes, kind="stable")
    block_of = (np.cumsum(sizes[order]) - 1) // block_size
    for chosen in np.split(order, np.flatnonzero(np.diff(block_of)) + 1):
        size = sizes[chosen]
        rows = ranges(read_from[chosen], size)
        kept = (rows >= keep_from[chosen].repeat(size)) & (rows < keep_to[chosen].repeat(size))
        yield Windows(rows, size, kept)
