"""Groups a Doc's sentences into the passages that a frozen encoder reads as one."""

import numpy as np

from ..crf.packing import lengths_of, ranges
from .inputs import Subwords

_ENDS = 12  # the subwords that are read at each end of a long word


def shortened(text: Subwords) -> Subwords:
    """Without the middle of long words, such as rows of dots, which would crowd out the rest."""
    sizes = lengths_of(text.is_first)
    kept = (ranges(0, sizes) < _ENDS) | (ranges(-sizes, sizes) >= -_ENDS)
    lengths = np.add.reduceat(kept, text.lengths.cumsum() - text.lengths, dtype=np.int64)
    return Subwords(text.ids[kept], text.is_first[kept], lengths, text.depths[kept])


def in_passages(text: Subwords, starts: np.ndarray, longest: int) -> Subwords:
    """Each has as many whole sentences as fit. `starts` marks the words that start one."""
    edges = np.append(np.flatnonzero(text.is_first)[starts], len(text.ids))
    ends_of_docs = text.lengths.cumsum()
    cuts = [0]
    for end in ends_of_docs.tolist():
        while (first := cuts[-1]) < end:
            last_that_fits = edges.searchsorted(min(first + longest, end), "right") - 1
            cuts.append(int(edges[max(last_that_fits, edges.searchsorted(first) + 1)]))
    return text._replace(lengths=np.diff(cuts))
