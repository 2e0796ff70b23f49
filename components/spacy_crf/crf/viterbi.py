import numpy as np

from .packing import Packing
from .scores import ChainScores


def viterbi(scores: ChainScores, packing: Packing) -> np.ndarray:
    """The tag of each row on the best path through its sequence."""
    if len(packing.lengths) == 1:
        return _viterbi_of_one(scores)
    # (tags, rows), so that NumPy's inner loop runs over sequences and not over a few tags.
    best = np.array(scores.emissions[packing.forward].T, dtype=np.float64, order="C")
    transitions = scores.transitions.astype(np.float64)
    moves = transitions[:, :, None]
    previous = None
    for step in packing.steps():
        current = best[:, step]
        if previous is None:
            current += scores.start[:, None]
        else:
            current += (previous[:, None, : current.shape[1]] + moves).max(axis=0)
        previous = current

    # Finding a predecessor again for one tag costs less than storing it for all.
    packed = np.empty(best.shape[1], dtype=np.intp)
    onward = np.repeat(scores.end.astype(np.float64)[:, None], len(packing.lengths), axis=1)
    stop = len(packed)
    for size in reversed(packing.sizes):
        chosen = (best[:, stop - size : stop] + onward[:, :size]).argmax(axis=0)
        packed[stop - size : stop] = chosen
        onward[:, :size] = transitions[:, chosen]
        stop -= size
    tags = np.empty_like(packed)
    tags[packing.forward] = packed
    return tags


def _viterbi_of_one(scores: ChainScores) -> np.ndarray:
    """The same sums with fewer calls, which are all that one sentence costs."""
    best = scores.emissions.astype(np.float64)
    transitions = scores.transitions.astype(np.float64)
    best[0] += scores.start
    for previous, current in zip(best[:-1, :, None], best[1:], strict=True):
        current += np.maximum.reduce(previous + transitions)
    tags, onward = [], scores.end
    for row in best[::-1]:
        tags.append((row + onward).argmax())
        onward = transitions[:, tags[-1]]
    return np.array(tags[::-1])
