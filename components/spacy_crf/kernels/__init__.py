"""Optional C kernels for the innermost loops. Each has a twin in NumPy, beside its one call.

The module is built at install time where there is a compiler. It travels in the library's wheel,
which installs anywhere: on a system that cannot load it, the twins do the work.
"""

import importlib
import os
import warnings
from enum import IntEnum, auto
from typing import Any

import numpy as np

LEVELS = "numpy", "portable", "avx2", "avx512"
LIMIT_VARIABLE = "SPACY_CRF_KERNELS"
# Raised with any change to a kernel's arguments, so that a stale build is never called.
_INTERFACE = 2
_PANEL_BYTES, _PANELS_A_TILE = 64, 4


class Kernel(IntEnum):
    PRODUCT = 0
    RECUR = auto()
    CHAR_MAXIMA = auto()
    STANDARDIZE = auto()
    MEANS = auto()
    RECALL = auto()
    BEST_PATHS = auto()
    SWEEP = auto()
    NUMBER = auto()


def _load() -> Any:
    try:
        module = importlib.import_module("._compiled", __name__)
    except ImportError:
        return None
    return module if module.INTERFACE == _INTERFACE else None


_module = _load()
AVAILABLE = LEVELS[: _module.BEST_LEVEL + 2 if _module else 1]


def _highest_allowed() -> int:
    limit = os.environ.get(LIMIT_VARIABLE, "").lower() or LEVELS[-1]
    if limit not in LEVELS:
        # No error: spaCy imports this module in every program.
        warnings.warn(f"{LIMIT_VARIABLE} is ignored: it takes {', '.join(LEVELS)}", stacklevel=1)
        limit = LEVELS[-1]
    return min(LEVELS.index(limit), len(AVAILABLE) - 1)


level = _highest_allowed()  # into LEVELS, so 0 means that no kernel is used


def run(kernel: Kernel, *arrays: np.ndarray) -> None:
    """Integers must be int64, and every array in C order. Only the order is checked."""
    _module.run(level - 1, kernel, *arrays)


def pack(matrix: np.ndarray) -> np.ndarray:
    """An (inputs, outputs) matrix as (panels, inputs, a cache line of outputs)."""
    depth, width = matrix.shape
    panel = _PANEL_BYTES // matrix.itemsize
    n_panels = -(-width // (panel * _PANELS_A_TILE)) * _PANELS_A_TILE
    room = np.zeros((n_panels * depth + 1) * panel, matrix.dtype)
    aligned = room[-room.ctypes.data % _PANEL_BYTES // matrix.itemsize :]
    packed = aligned[: n_panels * depth * panel].reshape(n_panels, depth, panel)
    for number, first in enumerate(range(0, width, panel)):
        packed[number, :, : width - first] = matrix[:, first : first + panel]
    return packed
