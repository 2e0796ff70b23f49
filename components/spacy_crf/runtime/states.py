"""Joins each word's own row with its state in a frozen encoder."""

from collections.abc import Iterable

import numpy as np

from .weights import Linear, Weights
from .words import standardized


class StateMixer:
    def __init__(self, weights: Weights, state_width: int, width: int):
        self._mean, self._scale = (weights[f"mixer.{name}"] for name in ("mean", "scale"))
        self._project = Linear(weights, "mixer.project", state_width, width)
        self._gain, self._shift = (weights[f"mixer.normalize.{n}"] for n in ("weight", "bias"))

    def projected(self, states: Iterable[np.ndarray]) -> np.ndarray:
        """Part by part: a long text's states would take far more memory than the model."""
        return np.concatenate([self._project((part - self._mean) * self._scale) for part in states])

    def __call__(self, rows: np.ndarray, projected: np.ndarray) -> np.ndarray:
        return standardized(rows + projected, np.arange(len(rows))) * self._gain + self._shift
