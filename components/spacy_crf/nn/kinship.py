"""Lets tags of one label, and tags of one place in an entity, learn from each other's examples.

A tag's row of weights acts as the sum of its own row and one for each group that it is in. The
groups' steps are added to the tags' rows at once, so the saved head is a plain one.
"""

from typing import Any

import numpy as np
import torch
from torch import nn


class Kinship:
    def __init__(self, output: nn.Linear, groups: np.ndarray):
        """`groups` is (tags, groups), and marks the members."""
        self._own = list(output.parameters())
        self._groups = self._own[0].new_tensor(groups)
        self._shared = [own.new_zeros(groups.shape[1], *own.shape[1:]) for own in self._own]
        self._optimizer = torch.optim.Adam(self._shared, fused=True)

    @torch.no_grad()
    def step(self, settings: dict[str, Any]) -> None:
        for own, shared in zip(self._own, self._shared, strict=True):
            shared.zero_().grad = None if own.grad is None else self._groups.T @ own.grad
        self._optimizer.param_groups[0].update(settings)
        self._optimizer.step()
        for own, shared in zip(self._own, self._shared, strict=True):
            own.add_(self._groups @ shared)
