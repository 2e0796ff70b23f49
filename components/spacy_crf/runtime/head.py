from typing import Any

import numpy as np

from ..crf.scores import ChainScores
from .weights import Linear, Weights


class Head:
    """Takes the arguments of the torch module, and gives its results."""

    def __init__(self, weights: Weights, *, width: int, n_tags: int, crf: bool):
        self._output = Linear(weights, "output", width, n_tags)
        # Copies that never change, so that a decoder can keep what it derives from them.
        self._transitions = weights["transitions"].reshape(n_tags, n_tags).copy()
        self._edges = [weights[name].reshape(n_tags).copy() for name in ("start", "end")]

    def __call__(self, states: np.ndarray) -> ChainScores:
        emissions: Any = Emissions(states, self._output)
        return ChainScores(emissions, self._transitions, *self._edges)


class Emissions:
    """A (tokens, tags) array whose rows are computed when they are asked for.

    Whole, that of a long text with many labels would take gigabytes.
    """

    def __init__(self, states: np.ndarray, output: Linear):
        self._states, self._output, self._rows = states, output, np.arange(len(states))

    def __len__(self) -> int:
        return len(self._states)

    def __getitem__(self, rows: Any) -> np.ndarray:
        return self._output(self._states, self._rows[rows])

    def __array__(self, dtype: Any = None, copy: bool | None = None) -> np.ndarray:
        return np.asarray(self[:], dtype)
