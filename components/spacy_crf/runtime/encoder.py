"""Words, then their sentence, then their document."""

import math
from collections.abc import Callable

import numpy as np

from .. import kernels
from ..crf.numbering import distinct
from ..crf.packing import Packing
from ..text.inputs import HEADS, REACH, TOPIC_PRIOR, TOPIC_SCALE, Text
from ..text.sizes import EncoderSizes
from .cache import WordCache
from .lstm import BiLSTM
from .states import StateMixer
from .weights import Linear, Weights
from .words import WordEncoder

CACHE_BYTES = 30 * 2**20  # 40,960 words at the default width


class Encoder:
    """Gives the results of the torch module."""

    def __init__(self, weights: Weights, sizes: EncoderSizes):
        self.width, self._word_width = sizes.width, sizes.words.width
        self._words = WordEncoder(weights, sizes.words)
        self._mixer = None
        if sizes.state_width:
            self._mixer = StateMixer(weights, sizes.state_width, sizes.words.width)
        self._lstms = [
            BiLSTM(weights, f"lstms.{i}", n, sizes.lstm_width, sizes.words.may_round)
            for i, n in enumerate(sizes.lstm_inputs)
        ]
        self._memory = Memory(weights, sizes) if sizes.memory else None
        self._cache: tuple[Callable, list[str], WordCache] | None = None

    def __call__(self, text: Text) -> np.ndarray:
        n_words, blocks = len(text.form_of), list(text.blocks())
        given = None
        if self._mixer is not None and text.read_states:
            given = self._mixer.projected(text.read_states())
        if len(blocks) == 1 and blocks[0].lengths is text.lengths:
            states = self._read(text, slice(None), text.lengths, given)
        else:
            states = np.empty((n_words, self.width), np.float32)
            for rows, lengths, kept in blocks:
                read = self._read(text, rows, lengths, given)
                states[rows[kept]] = read if kept.all() else read[kept]
        if self._memory is not None:
            self._memory.add_to(states, text)
        return states

    def _read(
        self, text: Text, words: np.ndarray | slice, lengths: np.ndarray, given: np.ndarray | None
    ) -> np.ndarray:
        used, rows = distinct(text.form_of[words])
        table, cached = self._cache_for(text).look_up(used)
        if self._mixer is not None and given is not None:
            table = self._mixer(table[cached[rows]], given[words])
            cached = rows = np.arange(len(rows))
        if not self._lstms:
            return table[cached[rows]]
        packing, (first, *others) = Packing(lengths), self._lstms
        states = first(first.gates(table, cached), rows, packing)
        for lstm in others:
            states = lstm(lstm.gates(states), np.arange(len(rows)), packing)
        return states

    def _cache_for(self, text: Text) -> WordCache:
        """Other vectors come with another `featurize`, and other numbers with other `forms`."""
        known, forms, featurize, words = self._cache, text.forms, text.featurize, self._words
        if known is None or known[0] is not featurize or known[1] is not forms:

            def compute(numbers: list[int]) -> np.ndarray:
                return words(featurize([forms[number] for number in numbers]))

            capacity = CACHE_BYTES // (self._word_width * np.float32().itemsize)
            known = self._cache = featurize, forms, WordCache(compute, self._word_width, capacity)
        return known[2]


class Memory:
    """Shows each token the mean state of its group, through one residual layer.

    With `attention`, telling tokens count for more, and the whole Doc's mean is shown too.
    """

    def __init__(self, weights: Weights, sizes: EncoderSizes):
        width, self._has_attention = sizes.width, bool(sizes.attention)
        self._own = Linear(weights, "memory.own", width, width, sizes.words.may_round)
        self._shared = Linear(weights, "memory.shared", width, width, sizes.words.may_round)
        if self._has_attention:
            self._topic = Linear(weights, "memory.topic", width, width)
            self._attention = Linear(weights, "memory.attention", width, math.gcd(width, HEADS))

    def add_to(self, states: np.ndarray, text: Text) -> None:
        group_of = text.group_of.astype(np.int64, copy=False)
        if self._has_attention:
            weights = np.exp(np.tanh(self._attention(states)) * REACH)
        else:
            weights = np.ones((len(states), 1), np.float32)
        shared = self._shared(_means(states, weights, group_of, 0))
        if self._has_attention:
            doc_of = text.doc_of.astype(np.int64, copy=False)
            topics = self._topic(_means(states, weights, doc_of, TOPIC_PRIOR) * TOPIC_SCALE)
            if len(topics) > 1:
                doc_of_group = np.empty(len(shared), np.int64)
                doc_of_group[group_of] = doc_of
                topics = topics[doc_of_group]
            shared += topics
        if kernels.level:
            kernels.run(kernels.Kernel.RECALL, states, self._own.matrix, shared, group_of)
        else:
            recalled = self._own(states)
            recalled += shared[group_of]
            states += np.maximum(recalled, 0, out=recalled)


def _means(rows: np.ndarray, weights: np.ndarray, group_of: np.ndarray, prior: int) -> np.ndarray:
    """Each column of `weights` weighs one part of the rows. A group with no rows gets zeros."""
    means = np.zeros((group_of[group_of.argmax()] + 1, rows.shape[1]), np.float32)
    if kernels.level:
        kernels.run(
            kernels.Kernel.MEANS, rows, weights, group_of, np.array([prior], np.int64), means
        )
        return means
    counts, order = np.bincount(group_of), group_of.argsort(kind="stable")
    firsts, weights = (counts.cumsum() - counts)[counts > 0], weights[order, :, None]
    sums = np.add.reduceat(rows[order].reshape(*weights.shape[:2], -1) * weights, firsts)
    means[counts > 0] = (sums / (np.add.reduceat(weights, firsts) + prior)).reshape(len(sums), -1)
    return means
