"""Cuts the work on many sentences into blocks, so that its memory depends on no text's length."""

from collections.abc import Callable, Iterator
from typing import NamedTuple

import numpy as np

from .packing import Packing, ranges

# Gives the emissions, as (rows, tags), of the rows that it is asked for.
Emit = Callable[[np.ndarray], np.ndarray]
# Rows times tags. An array of that many still fits the processor's cache.
CELLS = 2**17
_FEWEST_ROWS = 256


class Block(NamedTuple):
    rows: np.ndarray
    packing: Packing


def cut_blocks(firsts: np.ndarray, lengths: np.ndarray, n_tags: int) -> Iterator[list[Block]]:
    """Yield one block of whole sentences, or the consecutive blocks of one long sentence.

    There, each block's last row is the next one's first, and what is known of it is handed on.
    """
    size = max(CELLS // n_tags, _FEWEST_ROWS)
    if sum(lengths.tolist()) <= size:
        yield [Block(ranges(firsts, lengths), Packing(lengths))]
        return
    order = (-lengths).argsort(kind="stable")  # sentences of like length take few steps
    long, short = np.split(order, [np.count_nonzero(lengths > size)])
    for first, last in zip(firsts[long], (firsts + lengths - 1)[long], strict=True):
        parts = (np.arange(row, min(row + size, last) + 1) for row in range(first, last, size))
        yield [Block(rows, Packing(np.array([len(rows)]))) for rows in parts]
    if len(short):
        block_of = (lengths[short].cumsum() - 1) // size
        for chosen in np.split(short, np.flatnonzero(np.diff(block_of)) + 1):
            yield [Block(ranges(firsts[chosen], lengths[chosen]), Packing(lengths[chosen]))]
