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
_INTERFACE = 3
_PANEL_BYTES, _PANELS_A_TILE = 64, 4
_ROUNDED_LENGTH, _DEEPEST_ROUNDED = 32_000, 4096  # a kernel rounds its rows on the stack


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
    CUT_SUBWORDS = auto()
    POOL_SUBWORDS = auto()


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


def pack(matrix: np.ndarray, may_round: bool = False) -> np.ndarray:
    """An (inputs, outputs) matrix as (panels, inputs, a cache line of outputs).

    Where rounding to 16 bits is faster, two inputs share a row, and a last row has the scales.
    """
    depth, width = matrix.shape
    if may_round and LEVELS[level] == "avx2" and depth <= _DEEPEST_ROUNDED:
        scales = np.linalg.norm(matrix, axis=0).clip(1e-20) / np.float32(_ROUNDED_LENGTH)
        rounded = np.pad(np.rint(matrix / scales).astype(np.int16), [(0, depth % 2), (0, 0)])
        pairs = np.ascontiguousarray(rounded.T).view(np.int32).T
        return pack(np.vstack([pairs, scales.view(np.int32)])).view(np.int16)
    panel = _PANEL_BYTES // matrix.itemsize
    n_panels = -(-width // (panel * _PANELS_A_TILE)) * _PANELS_A_TILE
    room = np.zeros((n_panels * depth + 1) * panel, matrix.dtype)
    aligned = room[-room.ctypes.data % _PANEL_BYTES // matrix.itemsize :]
    packed = aligned[: n_panels * depth * panel].reshape(n_panels, depth, panel)
    for number, first in enumerate(range(0, width, panel)):
        packed[number, :, : width - first] = matrix[:, first : first + panel]
    return packed
