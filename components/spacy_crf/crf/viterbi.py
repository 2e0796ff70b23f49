"""The best path through each sequence. It is exact: only moves that cannot win are skipped."""

import numpy as np

from .. import kernels
from .blocks import Emit, cut_blocks
from .chain import Chain, Moves
from .packing import Packing

# Up to this many tags, NumPy tries every move faster than it can choose among them.
_FEW_TAGS = 24


def best_tags(emit: Emit, chain: Chain, packing: Packing) -> np.ndarray:
    """The tag of each row on the best path through its sequence."""
    tags, n_tags = np.empty(packing.lasts[-1] + 1, dtype=np.int64), len(chain.start)
    for blocks in cut_blocks(packing.firsts, packing.lengths, n_tags):
        chains = [chain]
        for rows, its_packing in blocks[:-1]:
            chains.append(chain._replace(start=_viterbi(emit(rows), chains[-1], its_packing)[1]))
        for rows, its_packing in reversed(blocks):
            tags[rows] = _viterbi(emit(rows), chains.pop(), its_packing)[0]
            if chains:
                settled = np.where(np.arange(n_tags) == tags[rows[0]], 0, -np.inf)
                chains[-1] = chains[-1]._replace(end=settled)
    return tags


def _viterbi(emissions: np.ndarray, chain: Chain, packing: Packing) -> tuple[np.ndarray, ...]:
    """Also gives, for a single sequence, the best score that arrives at each tag of its end."""
    emissions = np.ascontiguousarray(emissions, np.float32)
    moves, start, end = chain
    tags, into = np.empty(len(emissions), dtype=np.int64), moves.backward.scores
    if kernels.level:
        arriving = np.empty_like(start)
        arguments = emissions, packing.lengths, start, end, into, tags, arriving
        kernels.run(kernels.Kernel.BEST_PATHS, *arguments, *moves.for_best_paths)
        return tags, arriving

    order, steps = packing.forward, list(packing.steps())
    best, arriving = emissions[order].astype(np.float64), start[None]
    best[steps[0]] += arriving
    for before, step in zip(steps, steps[1:], strict=False):
        arriving = _best_arrivals(best[before][: step.stop - step.start], moves)
        best[step] += arriving
    # Finding a predecessor again for one tag costs less than storing it for all.
    onward = np.tile(end, (len(packing.lengths), 1))
    for step in reversed(steps):
        running = onward[: step.stop - step.start]
        tags[order[step]] = chosen = (best[step] + running).argmax(axis=1)
        running[...] = into[chosen]
    return tags, arriving[0]


def _best_arrivals(before: np.ndarray, moves: Moves) -> np.ndarray:
    """The best score with which each tag can be reached, as (sequences, tags)."""
    if before.shape[1] <= _FEW_TAGS:
        # Sequences last, so that NumPy's inner loop runs over them and not over a few tags.
        return (before.T.copy()[:, None] + moves.scores[:, :, None]).max(axis=0).T
    arriving = np.empty_like(before)
    pairs = before[:, moves.pairs] + moves.pair_scores
    arriving[:, moves.narrow] = np.maximum(pairs[:, :, 0], pairs[:, :, 1])

    scores = before[:, moves.sources]
    hopes, assured = scores + moves.highest, (scores + moves.lowest).max(axis=1)
    reached = np.full((len(before), len(moves.targets)), -np.inf)
    undecided = np.arange(len(before))
    while len(undecided):
        source = hopes[undecided].argmax(axis=1)
        hope = hopes[undecided, source]
        may_win = (hope >= assured[undecided]) & (hope > -np.inf)
        undecided, source = undecided[may_win], source[may_win]
        moved = moves.block[source] + scores[undecided, source, None]
        reached[undecided] = np.maximum(reached[undecided], moved)
        hopes[undecided, source] = -np.inf
    arriving[:, moves.targets] = reached
    return arriving
