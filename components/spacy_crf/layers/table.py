"""A pretrained encoder's subword embeddings, as a fixed table that the fast model reads.

The table holds the encoder's whole vocabulary, so it says nothing of the user's text.
"""

import json
from typing import Any

import numpy as np

from .. import kernels
from ..runtime.words import standardized
from .vocabulary import Vocabulary

N_SLOTS = 3  # a word's first subword, their mean and its last
N_FLAGS = 6
_LOG_OF_RAREST_RANK, _LOG_RANK_SCALE = 13, 2


def make_table(name: str, revision: str | None, width: int) -> dict[str, Any]:
    """The subwords as text, with a space before those that start a word, and a byte a number."""
    from .pretrained import load_lower_layers

    found = load_lower_layers(name, revision, 1)
    pieces = _pieces_of(found.tokenizer)
    rows = found.network.get_input_embeddings().weight.detach().cpu().numpy()[: len(pieces)]
    rows /= np.linalg.norm(rows, axis=1, keepdims=True).clip(1e-12)
    rows -= rows.mean(axis=0)
    rows = rows @ np.linalg.eigh(rows.T @ rows)[1][:, ::-1][:, :width]  # its principal components
    rows *= 127 / np.abs(rows).max(axis=1, keepdims=True).clip(1e-12)
    return {
        "pieces": "\n".join(piece if piece.isprintable() else "" for piece in pieces),
        "rows": np.rint(rows).astype(np.int8).tobytes(),
        "width": rows.shape[1],
    }


def _pieces_of(saved: str) -> list[str]:
    """A special token, such as [CLS], stands for no text."""
    from tokenizers import Tokenizer, decoders

    tokenizer, described = Tokenizer.from_str(saved), json.loads(saved)
    tokens = [tokenizer.id_to_token(number) or "" for number in range(tokenizer.get_vocab_size())]
    for token in described["added_tokens"]:
        tokens[token["id"]] = "" if token["special"] else token["content"]
    if inner := described["model"].get("continuing_subword_prefix"):
        return [each[len(inner) :] if each.startswith(inner) else f" {each}" for each in tokens]
    if "ByteLevel" in json.dumps(described["pre_tokenizer"]):
        return [decoders.ByteLevel().decode([each]) for each in tokens]
    return [each.replace("▁", " ") for each in tokens]


class SubwordTable:
    def __init__(self, saved: dict[str, Any]):
        pieces = saved["pieces"].split("\n")
        self._rows = np.frombuffer(saved["rows"], np.int8).reshape(len(pieces), saved["width"])
        self._vocabulary = Vocabulary(pieces)

    def look_up(self, forms: list[str]) -> tuple[np.ndarray, np.ndarray]:
        """(forms, slots * width), zero for a word with no subwords, and (flags, forms)."""
        numbers, counts = self._vocabulary.cut(forms)
        firsts = counts.cumsum() - counts
        casings = [*forms, *map(str.lower, forms), *map(str.title, forms), *map(str.upper, forms)]
        ranks = self._vocabulary.find(casings).reshape(4, -1)
        # A vocabulary lists its common subwords first.
        ranked = np.array([*ranks, np.maximum.reduceat(numbers, firsts)])
        commonness = (_LOG_OF_RAREST_RANK - np.log(ranked.clip(1000))) / _LOG_RANK_SCALE
        flags = np.vstack([np.where(ranked < 0, 0, commonness), 1 / counts])
        return self._pooled(numbers, counts, firsts).reshape(len(forms), -1), flags

    def _pooled(self, numbers: np.ndarray, counts: np.ndarray, firsts: np.ndarray) -> np.ndarray:
        if kernels.level:
            found = np.empty((len(counts), N_SLOTS, self._rows.shape[1]), np.float32)
            kernels.run(kernels.Kernel.POOL_SUBWORDS, self._rows, numbers, counts, found)
            return found
        rows = self._rows[numbers].astype(np.float32)
        slots = np.stack([firsts, len(rows) + np.arange(len(counts)), firsts + counts - 1], 1)
        slots[numbers[firsts] < 0] = -1
        return standardized(np.concatenate([rows, np.add.reduceat(rows, firsts)]), slots)
