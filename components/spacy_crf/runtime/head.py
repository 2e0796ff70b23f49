import numpy as np

from ..crf.scores import ChainScores
from .weights import Linear, Weights


class Head:
    """Takes the arguments of the torch module, and gives its results."""

    def __init__(self, weights: Weights, *, width: int, n_tags: int, crf: bool):
        self.emissions = Linear(weights, "output", width, n_tags)
        # Copies that never change, so that a decoder can keep what it derives from them.
        self._transitions = weights["transitions"].reshape(n_tags, n_tags).copy()
        self._edges = [weights[name].reshape(n_tags).copy() for name in ("start", "end")]
        self.without_emissions = self(np.zeros((0, width), np.float32))

    def __call__(self, states: np.ndarray) -> ChainScores:
        return ChainScores(self.emissions(states), self._transitions, *self._edges)
