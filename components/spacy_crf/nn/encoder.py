"""Words, then their sentence, then their document."""

from collections.abc import Callable
from functools import partial
from typing import Any, NamedTuple

import numpy as np
import torch
from torch import nn
from torch.utils.checkpoint import checkpoint

from ..crf.packing import Packing, distinct
from ..text.windows import Block, window_blocks
from .cache import WordCache
from .dropout import dropout
from .lstm import BiLSTM
from .products import linear
from .words import WordEncoder, WordFeatures

# A sentence of over WINDOW + 2 * CONTEXT words is read in overlapping windows.
WINDOW, CONTEXT = 96, 16
# The rows worked on at a time, which bounds the memory of all but the result.
BLOCK_SIZE = 4096


class Text(NamedTuple):
    forms: list[str]
    form_of: np.ndarray  # (tokens,) into `forms`
    lengths: np.ndarray  # (sentences,)
    group_of: np.ndarray  # (tokens,) shared by one lower-cased word's tokens in one Doc
    featurize: Callable[[list[str]], WordFeatures]
    cache: WordCache  # of this module's present weights; training leaves it alone


class Encoder(nn.Module):
    def __init__(self, *, words: dict[str, Any], lstm_width: int, lstm_depth: int, memory: bool):
        super().__init__()
        self.words = WordEncoder(**words)
        self.width = 2 * lstm_width or self.words.width
        inputs = [self.words.width] + [self.width] * (lstm_depth - 1) if lstm_width else []
        self.lstms: Any = nn.ModuleList(BiLSTM(width, lstm_width) for width in inputs)
        self.memory = Memory(self.width) if memory else None

    def forward(self, text: Text, rate: float) -> tuple[torch.Tensor]:
        rate = rate if self.training else 0
        blocks = list(
            window_blocks(text.lengths, window=WINDOW, context=CONTEXT, block_size=BLOCK_SIZE)
        )
        rows = [block.rows[block.kept] for block in blocks]
        if self.training:
            read: Callable = (
                self._read
                if len(blocks) == 1
                else partial(checkpoint, self._read, use_reentrant=False)
            )
            # Joined at once: written block by block, each would copy the whole gradient.
            states = torch.cat([read(text, block, rate) for block in blocks])
            order = torch.as_tensor(np.concatenate(rows).argsort(), device=states.device)
            states = states.index_select(0, order)
        else:
            states = self.words.drop_rates.new_empty(len(text.form_of), self.width)
            for block, its_rows in zip(blocks, rows, strict=True):
                places = torch.as_tensor(its_rows, device=states.device)
                states.index_put_((places,), self._read(text, block, rate))
        return (states if self.memory is None else self.memory(states, text.group_of, rate),)

    def _read(self, text: Text, block: Block, rate: float) -> torch.Tensor:
        lstms = list(self.lstms)

        def encode(forms: list[str]) -> torch.Tensor:
            words = dropout(self.words(text.featurize(forms), rate), rate)
            return lstms[0].gates(words) if lstms else words

        used, rows = distinct(text.form_of[block.rows])
        forms = [text.forms[form] for form in used]
        if self.training:
            table = encode(forms)
        else:
            table, cached = text.cache.look_up(forms, encode)
            rows = cached[rows]
        if lstms:
            packing = Packing(block.lengths)
            table, rows = lstms[0](table, rows, packing), np.arange(len(rows))
            for lstm in lstms[1:]:
                table = lstm(lstm.gates(dropout(table, rate)), rows, packing)
            if len(rows) == np.count_nonzero(block.kept):
                return table
        return table.index_select(0, torch.as_tensor(rows[block.kept], device=table.device))


class Memory(nn.Module):
    """Shows each token the mean state of its group, through one residual layer."""

    def __init__(self, width: int):
        super().__init__()
        self.own = nn.Linear(width, width, bias=False)
        self.shared = nn.Linear(width, width)

    def forward(self, states: torch.Tensor, group_of: np.ndarray, rate: float) -> torch.Tensor:
        groups = torch.as_tensor(group_of, device=states.device)
        counts = torch.as_tensor(np.bincount(group_of)).to(states)[:, None]
        means = states.new_zeros(len(counts), states.shape[1]).index_add_(0, groups, states)
        means = linear(dropout(means.div_(counts), rate), self.shared.weight).add_(self.shared.bias)

        def recalled(part: torch.Tensor, groups: torch.Tensor) -> torch.Tensor:
            own = linear(dropout(part, rate), self.own.weight)
            return own.add_(means.index_select(0, groups)).relu_()

        if self.training or len(states) <= BLOCK_SIZE:
            return states + recalled(states, groups)
        for part, its_groups in zip(
            states.split(BLOCK_SIZE), groups.split(BLOCK_SIZE), strict=True
        ):
            part += recalled(part, its_groups)
        return states
