"""The scores that do not depend on the text, in the forms that the loops read."""

from functools import cached_property
from typing import NamedTuple

import numpy as np

from .. import kernels
from .scores import ChainScores


class Moves:
    """A matrix of transitions, split so that the forbidden ones cost nothing.

    A `narrow` tag, such as `I-` or `E-`, can follow at most two: its `pairs`. The others are the
    `targets`, and `block` holds the moves to them from all their `sources`.
    """

    def __init__(self, scores: np.ndarray):
        self.scores = scores = np.ascontiguousarray(scores, np.float64)  # (previous, next)
        allowed = scores > -np.inf
        is_narrow = (allowed.sum(axis=0) <= 2) & (len(scores) >= 2)
        self.narrow, self.targets = _where(is_narrow), _where(~is_narrow)
        self.sources = _where(allowed[:, self.targets].sum(axis=1) > 0)
        self.block = scores.take(self.sources, axis=0).take(self.targets, axis=1)
        by_allowed = (~allowed.T[self.narrow]).argsort(axis=1, kind="stable")
        self.pairs = by_allowed[:, :2].astype(np.int64, order="C").reshape(-1, 2)
        self.pair_scores = scores[self.pairs, self.narrow[:, None]]
        # A source whose best move loses to another's worst is on no best path.
        self.lowest = self.block.min(axis=1, initial=np.inf)
        self.highest = self.block.max(axis=1, initial=-np.inf)
        self._tempered: tuple[float, Moves] | None = None

    @cached_property
    def backward(self) -> "Moves":
        return Moves(self.scores.T)

    @cached_property
    def weights(self) -> np.ndarray:
        return np.exp(self.scores)

    def tempered(self, temperature: float) -> "Moves":
        known = self._tempered
        if known is None or known[0] != temperature:
            known = self._tempered = temperature, Moves(self.scores / temperature)
        return known[1]

    @property
    def for_best_paths(self) -> tuple[np.ndarray, ...]:
        return *self._tags, self.pair_scores, self.block, self.lowest, self.highest

    @cached_property
    def for_sweeps(self) -> tuple[np.ndarray, ...]:
        return *self._tags, np.exp(self.pair_scores), kernels.pack(np.exp(self.block))

    @property
    def _tags(self) -> tuple[np.ndarray, ...]:
        return self.sources, self.targets, self.narrow, self.pairs


class Chain(NamedTuple):
    moves: Moves
    start: np.ndarray
    end: np.ndarray

    @classmethod
    def of(cls, scores: ChainScores) -> "Chain":
        start, end = scores.start.astype(np.float64), scores.end.astype(np.float64)
        return cls(Moves(scores.transitions), start, end)

    def tempered(self, temperature: float) -> "Chain":
        moves = self.moves.tempered(temperature)
        return Chain(moves, self.start / temperature, self.end / temperature)


def _where(mask: np.ndarray) -> np.ndarray:
    return mask.nonzero()[0].astype(np.int64)
