"""Words, then their sentence, then their document."""

from collections.abc import Callable
from typing import Any

import numpy as np

from .. import kernels
from ..crf.packing import Packing, distinct
from ..text.inputs import Text
from ..text.windows import Block
from .cache import WordCache
from .lstm import BiLSTM
from .weights import Linear, Weights
from .words import WordEncoder

CACHE_BYTES = 48 * 2**20  # 16,384 words at the default width
_RECALLED_AT_A_TIME = 480  # rows, which then stay in the processor's cache


class Encoder:
    """Takes the arguments of the torch module, and gives its results."""

    def __init__(
        self,
        weights: Weights,
        *,
        words: dict[str, Any],
        lstm_width: int,
        lstm_depth: int,
        memory: bool,
    ):
        self._words = WordEncoder(weights, **words)
        self.width = 2 * lstm_width or self._words.width
        inputs = [self._words.width] + [self.width] * (lstm_depth - 1) if lstm_width else []
        self._lstms = [BiLSTM(weights, f"lstms.{i}", n, lstm_width) for i, n in enumerate(inputs)]
        self._memory = Memory(weights, self.width) if memory else None
        self._cache: tuple[Callable, WordCache] | None = None

    def __call__(self, text: Text) -> np.ndarray:
        states = np.empty((len(text.form_of), self.width), np.float32)
        for block in text.blocks():
            read = self._read(text, block)
            states[block.rows[block.kept]] = read if block.kept.all() else read[block.kept]
        if self._memory is not None:
            self._memory.add_to(states, text.group_of)
        return states

    def _read(self, text: Text, block: Block) -> np.ndarray:
        used, rows = distinct(text.form_of[block.rows])
        table, cached = self._cache_for(text.featurize).look_up([text.forms[i] for i in used])
        if not self._lstms:
            return table[cached[rows]]
        packing = Packing(block.lengths)
        states = self._lstms[0](table, cached[rows], packing)
        for lstm in self._lstms[1:]:
            states = lstm(lstm.gates(states), np.arange(len(rows)), packing)
        return states

    def _cache_for(self, featurize: Callable) -> WordCache:
        """Other vectors come with another `featurize`, and make what is cached wrong."""
        known = self._cache
        if known is None or known[0] is not featurize:
            words, gates = self._words, self._lstms[0].gates if self._lstms else np.asarray
            width = 4 * self.width if self._lstms else self.width
            capacity = CACHE_BYTES // (width * np.float32().itemsize)
            cache = WordCache(lambda forms: gates(words(featurize(forms))), width, capacity)
            known = self._cache = featurize, cache
        return known[1]


class Memory:
    """Shows each token the mean state of its group, through one residual layer."""

    def __init__(self, weights: Weights, width: int):
        self._own = Linear(weights, "memory.own", width, width)
        self._shared = Linear(weights, "memory.shared", width, width)

    def add_to(self, states: np.ndarray, group_of: np.ndarray) -> None:
        counts = np.bincount(group_of)
        means = _group_sums(states, group_of, counts)
        means /= counts.astype(np.float32)[:, None]
        shared = self._shared(means)
        for first in range(0, len(states), _RECALLED_AT_A_TIME):
            part = slice(first, first + _RECALLED_AT_A_TIME)
            recalled = self._own(states[part])
            recalled += shared[group_of[part]]
            states[part] += np.maximum(recalled, 0, out=recalled)


def _group_sums(rows: np.ndarray, group_of: np.ndarray, counts: np.ndarray) -> np.ndarray:
    if kernels.level:
        sums = np.zeros((len(counts), rows.shape[1]), np.float32)
        kernels.run(kernels.Kernel.ADD_ROWS, rows, group_of.astype(np.int64, copy=False), sums)
        return sums
    return np.add.reduceat(rows[group_of.argsort(kind="stable")], counts.cumsum() - counts)
