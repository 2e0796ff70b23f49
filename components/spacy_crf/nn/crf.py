"""The forward-backward algorithm of a linear-chain CRF.

It runs on rescaled probabilities in float64, where a step is one matrix product. The gradient
of the log-partition is the marginals, so no autograd graph grows with the sequence.
"""

import numpy as np
import torch

from ..core.packing import Packing
from ..core.viterbi import Scores

# A permitted tag is never rounded to impossible: a constraint may leave no other.
_LOWEST_SCORE = -150.0


class Posterior:
    """The distribution over the tag paths of consecutive sequences."""

    def __init__(self, scores: Scores, packing: Packing):
        emissions, transitions, start, end = (torch.from_numpy(part).double() for part in scores)
        self._packing = packing
        peak = emissions.amax(dim=1, keepdim=True)
        weights = emissions - peak
        weights = weights.clamp_(min=_LOWEST_SCORE).exp_().masked_fill_(emissions.isinf(), 0)
        self._moves = transitions.exp()

        # Each is (rows, tags) and known up to a factor for each row: the weight of all paths
        # that lead to this tag, and of all that go on from it.
        before = self._sweep(weights, start.exp(), self._moves, packing.forward)
        self._after = self._sweep(weights, end.exp(), self._moves.T, packing.backward)
        self._up_to = before.mul_(weights)
        self._from = weights.mul_(self._after)
        scales = self._up_to.sum(dim=1, keepdim=True)
        self._up_to /= scales
        self._from /= self._from.sum(dim=1, keepdim=True)

        marginals = self._up_to * self._after
        totals = marginals.sum(dim=1, keepdim=True)
        self.marginals: np.ndarray = marginals.div_(totals).numpy()
        # Summed over the sequences.
        self.log_partition = float(
            scales.log().sum() + peak.sum() + totals[packing.lasts].log().sum()
        )

    def _sweep(
        self, weights: torch.Tensor, edge: torch.Tensor, moves: torch.Tensor, order: np.ndarray
    ) -> torch.Tensor:
        rows = torch.from_numpy(order)
        packed = weights.index_select(0, rows)
        arriving = edge.expand(len(self._packing.lengths), -1)
        for step in self._packing.steps():
            here = packed[step]
            arriving = arriving[: len(here)]
            leaving = here * arriving
            here.copy_(arriving)
            arriving = leaving.div_(leaving.sum(dim=1, keepdim=True)) @ moves
        return torch.empty_like(packed).index_copy_(0, rows, packed)

    def step_probability(
        self, rows: np.ndarray, previous: np.ndarray, tags: np.ndarray
    ) -> np.ndarray:
        """P(tag at row | previous tag at the row before), for rows that start no sequence."""
        weight = self._moves.numpy()[previous, tags] * self._from.numpy()[rows, tags]
        total = self._after.numpy()[rows - 1, previous]
        return np.divide(weight, total, out=np.zeros_like(weight), where=total > 0)

    def gradient(self) -> Scores:
        """The gradient of `log_partition`: how often each score is expected to be used."""
        firsts, lasts = self._packing.firsts, self._packing.lasts
        up_to, onward = self._up_to[:-1], self._from[1:]
        shares = (up_to * self._after[:-1]).sum(dim=1, keepdim=True).reciprocal()
        shares[lasts[:-1]] = 0
        pairs = ((up_to * shares).T @ onward) * self._moves
        return Scores(
            self.marginals,
            pairs.numpy(),
            self.marginals[firsts].sum(axis=0),
            self.marginals[lasts].sum(axis=0),
        )


def restrict(scores: Scores, permitted: np.ndarray) -> Scores:
    """Leave only the paths that use a permitted tag at each row."""
    return scores._replace(emissions=np.where(permitted, scores.emissions, -np.inf))


def crf_loss(scores: Scores, permitted: np.ndarray, packing: Packing) -> tuple[float, Scores]:
    """The negative log-probability of all permitted paths together, and its gradient."""
    free = Posterior(scores, packing)
    gold = Posterior(restrict(scores, permitted), packing)
    gradient = Scores(*(a - b for a, b in zip(free.gradient(), gold.gradient(), strict=True)))
    return max(free.log_partition - gold.log_partition, 0.0), gradient
