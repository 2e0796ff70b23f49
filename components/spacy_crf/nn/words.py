"""Everything that depends on the word alone. It runs once for each distinct word."""

import torch
from torch import nn

from ..text.inputs import WordFeatures
from .chars import CharCNN
from .dropout import dropout
from .products import linear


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
            nn.init.normal_(self.embedding.weight, std=0 if word_from_vectors else 0.2)
        self.on_device: torch.Tensor  # every part with weights may be switched off
        self.register_buffer("on_device", torch.zeros(0), persistent=False)
        self.chars = None
        if char_filters:
            self.chars = CharCNN(n_chars, char_width, char_filters, char_kernel)
        joined = vector_width * vector_slots + n_flags + word_width + char_filters
        if not joined:
            raise ValueError("Every input of the encoder is switched off: switch one on.")
        self.width = projection or joined
        self.project = nn.Linear(joined, projection) if projection else None
        self.normalize = nn.LayerNorm(projection) if projection else nn.Identity()

    def forward(self, words: WordFeatures, rate: float) -> torch.Tensor:
        ids, flags, vectors = (
            torch.as_tensor(array, device=self.on_device.device)
            for array in (words.ids, words.flags, words.vectors)
        )
        parts = [vectors.flatten(1)] if self.vector_slots else []
        if self.embedding is not None:
            if words.drop_rates is not None:
                # As a new word gets: any rows, or in format 1 the first.
                others = torch.randint_like(
                    ids, len(self.embedding.weight) if ids.shape[1] > 1 else 1
                )
                dropped = torch.rand(len(ids)) < torch.as_tensor(words.drop_rates)
                ids = torch.where(dropped[:, None].to(ids.device), others, ids)
            embedded = (
                self.embedding.weight.index_select(0, ids.ravel()).view(*ids.shape, -1).sum(1)
            )
            # Learning only the change lets a word unseen in training keep its own vector.
            parts.append(embedded + vectors[:, 0] if self.word_from_vectors else embedded)
        if self.chars is not None:
            parts.append(self.chars(words))
        if self.project is None:
            return torch.cat([*parts, flags], dim=1)

        # Part by part, so that no gradient is computed for the frozen vectors.
        parts = [*(dropout(part, rate) for part in parts), flags]
        weights = self.project.weight.split([part.shape[1] for part in parts], dim=1)
        projected = sum(map(linear, parts, weights), self.project.bias)
        return self.normalize(projected)
