"""Words, then their sentence, then their document."""

from typing import Any, NamedTuple

import numpy as np
import torch
from torch import nn
from torch.nn import functional
from torch.nn.utils.rnn import PackedSequence
from torch.utils.checkpoint import checkpoint

from ..core.packing import Packing
from ..core.windows import Block, window_blocks
from .words import WordEncoder, WordFeatures

# A sentence of over WINDOW + 2 * CONTEXT words is read in overlapping windows.
WINDOW, CONTEXT = 96, 16
# The rows worked on at a time, which bounds the memory of all but the result.
BLOCK_SIZE = 8192


class Text(NamedTuple):
    words: WordFeatures
    word_of: np.ndarray  # (tokens,) into `words`
    lengths: np.ndarray  # (sentences,)
    group_of: np.ndarray  # (tokens,) shared by one lower-cased word's tokens in one Doc


class Encoder(nn.Module):
    def __init__(self, *, words: dict[str, Any], lstm_width: int, lstm_depth: int, memory: bool):
        super().__init__()
        self.words = WordEncoder(**words)
        self.width = 2 * lstm_width or self.words.width
        self.lstm = None
        if lstm_width:
            self.lstm = nn.LSTM(self.words.width, lstm_width, lstm_depth, bidirectional=True)
        self.memory = nn.Linear(2 * self.width, self.width) if memory else None

    def forward(self, text: Text, dropout: float) -> tuple[torch.Tensor]:
        words = torch.cat(
            [
                self.words(text.words.select(slice(first, first + BLOCK_SIZE)), dropout)
                for first in range(0, len(text.words.ids), BLOCK_SIZE)
            ]
        )
        states = words.new_empty(len(text.word_of), self.width)
        blocks = list(
            window_blocks(text.lengths, window=WINDOW, context=CONTEXT, block_size=BLOCK_SIZE)
        )
        for block in blocks:
            if self.training and len(blocks) > 1:
                read = checkpoint(self._read, words, text, block, dropout, use_reentrant=False)
            else:
                read = self._read(words, text, block, dropout)
            states[block.rows[block.kept]] = read
        if self.memory is not None:
            states = self._remember(self.memory, states, text.group_of, dropout)
        return (states,)

    def _read(self, words: torch.Tensor, text: Text, block: Block, dropout: float) -> torch.Tensor:
        packing = Packing(block.lengths)
        rows = torch.as_tensor(text.word_of[block.rows[packing.forward]], device=words.device)
        states = functional.dropout(words.index_select(0, rows), dropout, self.training)
        if self.lstm is not None:
            states = self.lstm(PackedSequence(states, torch.tensor(packing.sizes)))[0].data
        kept = torch.as_tensor(np.argsort(packing.forward)[block.kept], device=words.device)
        return states.index_select(0, kept)

    def _remember(
        self, layer: nn.Linear, states: torch.Tensor, group_of: np.ndarray, dropout: float
    ) -> torch.Tensor:
        groups = torch.as_tensor(group_of, device=states.device)
        counts = groups.bincount()[:, None]
        means = states.new_zeros(len(counts), self.width).index_add(0, groups, states) / counts
        joined = torch.cat([states, means.index_select(0, groups)], dim=1)
        return states + layer(functional.dropout(joined, dropout, self.training)).relu()
