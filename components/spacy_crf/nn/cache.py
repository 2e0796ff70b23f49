"""What prediction keeps for as long as the weights stay the same."""

from collections.abc import Callable
from typing import Any, TypeVar
from weakref import WeakKeyDictionary

import torch

Derived = TypeVar("Derived")
_derived: WeakKeyDictionary[torch.nn.Module, Any] = WeakKeyDictionary()


def derived(module: torch.nn.Module, derive: Callable[[], Derived]) -> Derived:
    """A module's weights in the form that it computes with."""
    if not torch.is_inference_mode_enabled():
        return derive()
    known = _derived.get(module)
    return _derived.setdefault(module, derive()) if known is None else known


def forget_derived(root: torch.nn.Module) -> None:
    for module in root.modules():
        _derived.pop(module, None)
