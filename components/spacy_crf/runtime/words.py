"""Everything that depends on the word alone. It runs once for each distinct word."""

import numpy as np

from .. import kernels
from ..text.inputs import WordFeatures
from .weights import Linear, Weights

_EPSILON = 1e-5  # that of torch's LayerNorm


def standardized(table: np.ndarray, rows: np.ndarray) -> np.ndarray:
    """These rows of the table, each with mean 0 and variance 1. Row -1 is all zero."""
    width = table.shape[1]
    on_cpu = isinstance(table, np.ndarray)
    if kernels.level and on_cpu and table.dtype == np.float32 and table.flags.c_contiguous:
        found = np.empty((*rows.shape, width), np.float32)
        kernels.run(kernels.Kernel.STANDARDIZE, table, rows.astype(np.int64).ravel(), found)
        return found
    found = table[rows].astype(np.float32, copy=False)
    found[(rows < 0).nonzero()] = 0
    found -= found.sum(axis=-1, keepdims=True) / width
    found *= ((found * found).sum(axis=-1, keepdims=True) / width + _EPSILON) ** -0.5
    return found


class WordEncoder:
    def __init__(
        self,
        weights: Weights,
        *,
        vector_width: int,
        vector_slots: int,
        n_flags: int,
        n_words: int,
        word_width: int,
        word_from_vectors: bool,
        n_chars: int,
        char_width: int,
        char_filters: int,
        char_kernel: int,
        projection: int,
    ):
        self._has_vectors, self._word_from_vectors = vector_slots > 0, word_from_vectors
        self._embedding = self._chars = self._project = None
        if word_width:
            self._embedding = weights["words.embedding.weight"].reshape(n_words, word_width)
        if char_filters:
            self._chars = CharCNN(weights, n_chars, char_width, char_filters, char_kernel)
        joined = vector_width * vector_slots + n_flags + word_width + char_filters
        self.width = projection or joined
        if projection:
            self._project = Linear(weights, "words.project", joined, projection)
            self._scale = weights["words.normalize.weight"].reshape(projection)
            self._shift = weights["words.normalize.bias"].reshape(projection)

    def __call__(self, words: WordFeatures) -> np.ndarray:
        parts = [words.vectors.reshape(len(words.ids), -1)] if self._has_vectors else []
        if self._embedding is not None:
            embedded = self._embedding[words.ids].sum(axis=1)
            parts.append(embedded + words.vectors[:, 0] if self._word_from_vectors else embedded)
        if self._chars is not None:
            parts.append(self._chars(words))
        joined = np.concatenate([*parts, words.flags], axis=1)
        if self._project is None:
            return joined
        return (
            standardized(self._project(joined), np.arange(len(joined))) * self._scale + self._shift
        )


class CharCNN:
    """A character's part in a filter depends only on its offset, so it is looked up."""

    def __init__(self, weights: Weights, n_chars: int, width: int, filters: int, kernel: int):
        embedding = weights["words.chars.embedding.weight"].reshape(n_chars, width)
        convolution = weights["words.chars.convolution.weight"].reshape(filters, width, kernel)
        self._table = np.ascontiguousarray(embedding @ convolution.T)  # (offsets, chars, filters)
        self._bias = weights["words.chars.convolution.bias"].reshape(filters)

    def __call__(self, words: WordFeatures) -> np.ndarray:
        kernel, n_chars, filters = self._table.shape
        if words.chars.max() >= n_chars:
            raise ValueError("The model's characters do not fit its weights.")
        if kernels.level:
            best = np.empty((len(words.ids), filters), np.float32)
            kernels.run(kernels.Kernel.CHAR_MAXIMA, self._table, words.chars, words.n_chars, best)
        else:
            found = sum(map(np.ndarray.__getitem__, self._table, words.char_windows(kernel).T))
            best = np.maximum.reduceat(found, words.n_chars.cumsum() - words.n_chars)
        best += self._bias
        return np.maximum(best, 0, out=best)
