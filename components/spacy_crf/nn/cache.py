"""What prediction keeps for as long as the weights stay the same."""

import threading
from collections.abc import Callable
from typing import Any, TypeVar
from weakref import WeakKeyDictionary

import numpy as np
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


class WordCache:
    """Remembers a row for each word, and starts afresh once it holds `capacity` of them.

    A row is never overwritten, so a thread may go on reading a table that has been replaced.
    """

    def __init__(self, capacity: int):
        self._capacity = capacity
        self._rows: dict[str, int] = {}
        self._table = torch.empty(0)
        self._lock = threading.Lock()

    def look_up(
        self, forms: list[str], compute: Callable[[list[str]], torch.Tensor]
    ) -> tuple[torch.Tensor, np.ndarray]:
        """A table, and each form's row in it. `compute` gives the rows of those not yet known."""
        with self._lock:
            missing = list(dict.fromkeys([form for form in forms if form not in self._rows]))
            if len(self._rows) + len(missing) > len(self._table):
                self._rows, missing = {}, list(dict.fromkeys(forms))
            if missing:
                computed, first = compute(missing), len(self._rows)
                if not first:
                    size = max(self._capacity, len(missing))
                    self._table = computed.new_empty(size, computed.shape[1])
                self._table[first : first + len(missing)] = computed
                self._rows.update(zip(missing, range(first, first + len(missing)), strict=True))
            return self._table, np.fromiter(map(self._rows.__getitem__, forms), np.int64)
