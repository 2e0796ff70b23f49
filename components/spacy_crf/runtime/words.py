"""Everything that depends on the word alone. It runs once for each distinct word."""

import numpy as np

from .. import kernels
from ..text.inputs import WordFeatures
from ..text.sizes import WordSizes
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
    def __init__(self, weights: Weights, sizes: WordSizes):
        self._sizes = sizes
        self._embedding = self._project = None
        if sizes.word_width:
            table = weights["words.embedding.weight"]
            self._embedding = table.reshape(sizes.n_words, sizes.word_width)
        self._chars = CharCNN(weights, sizes) if sizes.char_filters else None
        if sizes.projection:
            shape = sizes.joined, sizes.projection
            self._project = Linear(weights, "words.project", *shape, sizes.may_round)
            self._scale = weights["words.normalize.weight"].reshape(sizes.projection)
            self._shift = weights["words.normalize.bias"].reshape(sizes.projection)

    def __call__(self, words: WordFeatures) -> np.ndarray:
        parts = [words.vectors.reshape(len(words.ids), -1)] if self._sizes.vector_slots else []
        if words.subwords is not None:
            parts.append(words.subwords)
        if self._embedding is not None:
            embedded = self._embedding[words.ids].sum(axis=1)
            if self._sizes.word_from_vectors:
                embedded = embedded + words.vectors[:, 0]
            parts.append(embedded)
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

    def __init__(self, weights: Weights, sizes: WordSizes):
        width, filters, kernel = sizes.char_width, sizes.char_filters, sizes.char_kernel
        embedding = weights["words.chars.embedding.weight"].reshape(sizes.n_chars, width)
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
