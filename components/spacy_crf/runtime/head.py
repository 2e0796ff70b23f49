import numpy as np

from ..crf.scores import ChainScores
from .weights import Linear, Weights

_OUTPUT = "output.weight", "output.bias"


class Head:
    """Takes the arguments of the torch module, and gives its results."""

    def __init__(self, weights: Weights, *, width: int, n_tags: int, crf: bool):
        self.emissions = Linear(weights, "output", width, n_tags)
        self._output = {name: weights[name].reshape(n_tags, -1) for name in _OUTPUT}
        self._parts: dict[bytes, Linear] = {}
        # Copies that never change, so that a decoder can keep what it derives from them.
        self._transitions = weights["transitions"].reshape(n_tags, n_tags).copy()
        self._edges = [weights[name].reshape(n_tags).copy() for name in ("start", "end")]
        self.without_emissions = self(np.zeros((0, width), np.float32))

    def emissions_of(self, tags: np.ndarray | None) -> Linear:
        """The layer that scores only these tags, or all of them."""
        if tags is None:
            return self.emissions
        if (key := tags.tobytes()) not in self._parts:
            part = {name: values[tags] for name, values in self._output.items()}
            self._parts[key] = Linear(part, "output", part[_OUTPUT[0]].shape[1], len(tags))
        return self._parts[key]

    def __call__(self, states: np.ndarray) -> ChainScores:
        return ChainScores(self.emissions(states), self._transitions, *self._edges)
