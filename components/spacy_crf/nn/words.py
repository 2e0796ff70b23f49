"""Everything that depends on the word alone. It runs once for each distinct word."""

from typing import NamedTuple

import torch
from torch import nn
from torch.nn import functional

PADDING = 0  # the character that fills a short word's row
UNKNOWN_WORD = 0


class WordFeatures(NamedTuple):
    """One row for each distinct word."""

    ids: torch.Tensor  # (words,)
    chars: torch.Tensor  # (words, characters)
    flags: torch.Tensor  # (words, flags)
    vector_rows: torch.Tensor  # (words, slots) into `table`; -1 where there is no vector
    table: torch.Tensor  # (rows, vector width)

    def select(self, words: slice | torch.Tensor) -> "WordFeatures":
        ids, chars, flags, vector_rows, table = self
        return WordFeatures(ids[words], chars[words], flags[words], vector_rows[words], table)


class CharCNN(nn.Module):
    def __init__(self, n_chars: int, width: int, filters: int, kernel: int):
        super().__init__()
        self.embedding = nn.Embedding(n_chars, width, padding_idx=PADDING)
        self.convolution = nn.Conv1d(width, filters, kernel, padding="same")

    def forward(self, chars: torch.Tensor) -> torch.Tensor:
        found = self.convolution(self.embedding(chars).transpose(1, 2))  # (words, filters, chars)
        return found.masked_fill((chars == PADDING)[:, None], 0).amax(dim=2).relu()


class WordEncoder(nn.Module):
    """Joins the parts that are switched on. A width or a count of 0 switches one off."""

    def __init__(
        self,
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
        super().__init__()
        self.vector_slots = vector_slots
        self.word_from_vectors = word_from_vectors
        self.embedding = nn.Embedding(n_words, word_width) if word_width else None
        if self.embedding is not None:
            nn.init.normal_(self.embedding.weight, std=0 if word_from_vectors else 0.3)
        self.drop_rates: torch.Tensor
        self.register_buffer("drop_rates", torch.zeros(n_words))
        self.chars = None
        if char_filters:
            self.chars = CharCNN(n_chars, char_width, char_filters, char_kernel)
        joined = vector_width * vector_slots + n_flags + word_width + char_filters
        if not joined:
            raise ValueError("Every input of the encoder is switched off: switch one on.")
        self.width = projection or joined
        self.project: nn.Module = nn.Identity()
        if projection:
            self.project = nn.Sequential(nn.Linear(joined, projection), nn.LayerNorm(projection))

    def forward(self, words: WordFeatures, dropout: float) -> torch.Tensor:
        parts = []
        vectors = _look_up(words.table, words.vector_rows)  # (words, slots, width)
        if self.vector_slots:
            parts.append(vectors.flatten(1))
        if self.embedding is not None:
            ids = words.ids
            if self.training:
                dropped = torch.rand(len(ids), device=ids.device) < self.drop_rates[ids]
                ids = ids.masked_fill(dropped, UNKNOWN_WORD)
            embedded = self.embedding(ids)
            # Learning only the change lets a word unseen in training keep its own vector.
            parts.append(embedded + vectors[:, 0] if self.word_from_vectors else embedded)
        if self.chars is not None:
            parts.append(self.chars(words.chars))
        if not isinstance(self.project, nn.Identity):
            parts = [functional.dropout(part, dropout, self.training) for part in parts]
        return self.project(torch.cat([*parts, words.flags], dim=1))


def _look_up(table: torch.Tensor, rows: torch.Tensor) -> torch.Tensor:
    vectors = functional.embedding(rows.clamp(min=0), table)
    return functional.layer_norm(vectors, table.shape[1:]).mul_((rows >= 0)[..., None])
