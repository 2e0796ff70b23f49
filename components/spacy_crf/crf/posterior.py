"""The forward-backward algorithm of a linear-chain CRF.

It runs on rescaled probabilities in float64, where a step is one matrix product. The gradient
of the log-partition is the marginals, so no autograd graph grows with the sequence.
"""

import numpy as np

from .packing import Packing
from .scores import ChainScores

# A permitted tag is never rounded to impossible: a constraint may leave no other.
_LOWEST_SCORE = -150.0


class Posterior:
    """The distribution over the tag paths of consecutive sequences."""

    def __init__(self, scores: ChainScores, packing: Packing):
        emissions, transitions, start, end = (part.astype(np.float64) for part in scores)
        self._packing = packing
        peak = emissions.max(axis=1, keepdims=True)
        weights = np.exp(np.maximum(emissions - peak, _LOWEST_SCORE)) * (emissions > -np.inf)
        self._moves = np.exp(transitions)

        # Each is (rows, tags) and known up to a factor for each row: the weight of all paths
        # that lead to this tag, and of all that go on from it.
        before, self._after = self._sweep(weights, np.exp([start, end]))
        self._up_to, self._from = before * weights, weights * self._after
        self._scales = _normalize(self._up_to)
        _normalize(self._from)
        self.marginals: np.ndarray = self._up_to * self._after
        self._totals, self._peak = _normalize(self.marginals), peak

    @property
    def log_partition(self) -> float:
        """Summed over the sequences."""
        ends = self._totals[self._packing.lasts]
        return float(np.log(self._scales).sum() + self._peak.sum() + np.log(ends).sum())

    def _sweep(self, weights: np.ndarray, edges: np.ndarray) -> np.ndarray:
        """Both directions at once, as (2, rows, tags)."""
        order = np.array([self._packing.forward, self._packing.backward])
        moves, packed = np.array([self._moves, self._moves.T]), weights[order]
        ones = np.ones((weights.shape[1], 1))
        arriving = edges[:, None]
        for step in self._packing.steps():
            here = packed[:, step]
            arriving = arriving[:, : here.shape[1]]
            leaving = here * arriving
            here[...] = arriving
            leaving /= leaving @ ones
            arriving = leaving @ moves
        swept = np.empty_like(packed)
        swept[[[0], [1]], order] = packed
        return swept

    def step_probability(
        self, rows: np.ndarray, previous: np.ndarray, tags: np.ndarray
    ) -> np.ndarray:
        """P(tag at row | previous tag at the row before), for rows that start no sequence."""
        weight = self._moves[previous, tags] * self._from[rows, tags]
        total = self._after[rows - 1, previous]
        return np.divide(weight, total, out=np.zeros(len(weight)), where=total > 0)

    def gradient(self) -> ChainScores:
        """The gradient of `log_partition`: how often each score is expected to be used."""
        firsts, lasts = self._packing.firsts, self._packing.lasts
        shares = 1 / self._totals[:-1]
        shares[lasts[:-1]] = 0
        return ChainScores(
            self.marginals,
            ((self._up_to[:-1] * shares).T @ self._from[1:]) * self._moves,
            self.marginals[firsts].sum(axis=0),
            self.marginals[lasts].sum(axis=0),
        )


def _normalize(rows: np.ndarray) -> np.ndarray:
    """Make each row sum to 1, and give its sum before."""
    sums = np.einsum("ij->i", rows)[:, None]
    rows /= sums
    return sums
