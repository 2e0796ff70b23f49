"""The forward-backward algorithm of a linear-chain CRF.

It runs on rescaled probabilities in float64, where a step is one matrix product. The gradient
of the log-partition is the marginals, so no autograd graph grows with the sequence.
"""

from collections.abc import Iterator

import numpy as np

from .. import kernels
from .blocks import Block, Emit
from .chain import Chain, Moves
from .packing import Packing
from .scores import ChainScores

# A permitted tag is never rounded to impossible: a constraint may leave no other.
_LOWEST_SCORE = -150.0


class Posterior:
    """The distribution over the tag paths of consecutive sequences."""

    def __init__(self, emissions: np.ndarray, chain: Chain, packing: Packing):
        self.packing, self._moves = packing, chain.moves
        self._weights, self._peaks = _weights_of(emissions)
        # Each is (rows, tags) and known up to a factor for each row: the weight of all paths
        # that lead to this tag, and of all that go on from it.
        self._before = _sweep(self._weights, chain.start, chain.moves, packing, False)
        self._after = _sweep(self._weights, chain.end, chain.moves.backward, packing, True)
        self._from = self._weights * self._after
        self._totals = np.vecdot(self._before, self._from)
        self._from_sums = np.vecdot(self._weights, self._after)

    def marginals(self) -> np.ndarray:
        return self._before * self._from / self._totals[:, None]

    def marginals_at(self, rows: np.ndarray, tags: np.ndarray) -> np.ndarray:
        return self._before[rows, tags] * self._from[rows, tags] / self._totals[rows]

    def next_probability(
        self, rows: np.ndarray, tags: np.ndarray, next_tags: np.ndarray
    ) -> np.ndarray:
        """P(next tag at the row after | tag at row), which is 0 where the sequence is over."""
        has_next = np.ones(len(self._totals), dtype=bool)
        has_next[self.packing.lasts] = False
        later = rows + has_next[rows]
        weight = self._moves.weights[tags, next_tags] * self._from[later, next_tags]
        total = self._after[rows, tags] * self._from_sums[later] * has_next[rows]
        return np.divide(weight, total, out=np.zeros(weight.shape), where=total > 0)

    @property
    def log_partition(self) -> float:
        """Summed over the sequences."""
        scales, lasts = np.vecdot(self._before, self._weights), self.packing.lasts
        scales[lasts] = self._totals[lasts]
        return float(np.log(scales).sum() + self._peaks.sum())

    def gradient(self) -> ChainScores:
        """The gradient of `log_partition`: how often each score is expected to be used."""
        firsts, lasts, marginals = self.packing.firsts, self.packing.lasts, self.marginals()
        up_to = self._before[:-1] * self._weights[:-1] / self._totals[:-1, None]
        up_to[lasts[:-1]] = 0
        return ChainScores(
            marginals,
            (up_to.T @ (self._from[1:] / self._from_sums[1:, None])) * self._moves.weights,
            marginals[firsts].sum(axis=0),
            marginals[lasts].sum(axis=0),
        )


def posteriors(emit: Emit, chain: Chain, blocks: list[Block]) -> Iterator[Posterior]:
    """That of each consecutive block, given all the others, from the last block to the first."""
    starts = [chain.start]
    for rows, packing in blocks[:-1]:
        before = _sweep(_weights_of(emit(rows))[0], starts[-1], chain.moves, packing, False)
        starts.append(_log(before[-1]))
    end = chain.end
    for rows, packing in reversed(blocks):
        yield (posterior := Posterior(emit(rows), Chain(chain.moves, starts.pop(), end), packing))
        if starts:
            end = _log(posterior._after[0])


def _log(weights: np.ndarray) -> np.ndarray:
    return np.log(weights, out=np.full_like(weights, -np.inf), where=weights > 0)


def _weights_of(emissions: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The exponents of each row's scores less its peak, and the peaks."""
    peaks = emissions.max(axis=1, keepdims=True).astype(np.float64)
    weights = np.subtract(emissions, peaks, order="C")
    if not weights.min() < _LOWEST_SCORE:
        return np.exp(weights, out=weights), peaks
    return np.exp(np.maximum(weights, _LOWEST_SCORE)) * (emissions > -np.inf), peaks


def _sweep(
    weights: np.ndarray, edge: np.ndarray, moves: Moves, packing: Packing, backward: bool
) -> np.ndarray:
    """What arrives at each tag of each row, from what leaves the row before and sums to 1."""
    swept, arriving = np.empty_like(weights), np.exp(edge)[None]
    if kernels.level:
        arguments = *packing.walk(backward), weights, arriving, swept, *moves.for_sweeps
        kernels.run(kernels.Kernel.SWEEP, *arguments)
        return swept

    order = packing.backward if backward else packing.forward
    packed, ones = weights[order], np.ones((weights.shape[1], 1))
    for step in packing.steps():
        here = packed[step]
        arriving = arriving[: len(here)]
        leaving = here * arriving
        here[...] = arriving
        leaving /= leaving @ ones
        arriving = leaving @ moves.weights
    swept[order] = packed
    return swept
