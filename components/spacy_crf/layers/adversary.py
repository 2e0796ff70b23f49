"""Adversarial training (Miyato et al., 2017) on a frozen encoder's states.

Each batch is learnt twice: as it is, and with every word's state nudged the way that most raises
the loss. With a few hundred sentences, that does more for new text than any dropout.
"""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any

import numpy as np
from thinc.api import Model, to_numpy


class Adversary:
    """Of one batch. `size` is the nudge's root mean square, in states whose spread is 1."""

    def __init__(self, size: float):
        self._size = size
        self._nudge: np.ndarray | None = None

    def begin_update(
        self, trainer: Any, inputs: tuple, shape: tuple[int, int], ops: Any
    ) -> tuple[list, Callable]:
        text, rate = inputs
        if self._nudge is not None:
            return trainer.begin_update((text._replace(nudge=self._nudge), rate), ops)
        outputs, backprop = trainer.begin_update((text, rate, ops.alloc2f(*shape)), ops)

        def backprop_and_aim(gradients: list) -> list:
            (slope,) = map(to_numpy, backprop(gradients))
            lengths = np.sqrt(np.einsum("ij,ij->i", slope, slope) / shape[1])
            self._nudge = slope * (self._size / (lengths[:, None] + 1e-14))
            return []

        return outputs, backprop_and_aim


@contextmanager
def adversaries_in(model: Model) -> Iterator[bool]:
    """Gives whether it has any. If so, it must be given the same batch twice."""
    sizes = ((node, node.attrs.get("settings", {}).get("adversary")) for node in model.walk())
    nudged: list[tuple[Any, float]] = [(node.shims[0], size) for node, size in sizes if size]
    for bridge, size in nudged:
        bridge.adversary = Adversary(size)
    try:
        yield bool(nudged)
    finally:
        for bridge, _ in nudged:
            bridge.adversary = None
