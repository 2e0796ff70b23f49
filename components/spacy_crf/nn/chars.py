import numpy as np
import torch
from torch import nn
from torch.nn import functional

from ..text.inputs import PADDING, WordFeatures


class CharCNN(nn.Module):
    """An embedding, a convolution and a maximum over each word.

    A character's part in a filter depends only on its offset, so the convolution is a sum of
    rows from one small table, and padding is never computed.
    """

    def __init__(self, n_chars: int, width: int, filters: int, kernel: int):
        super().__init__()
        self.embedding = nn.Embedding(n_chars, width, padding_idx=PADDING)
        self.convolution = nn.Conv1d(width, filters, kernel, padding="same")

    def _table(self) -> torch.Tensor:
        """(offsets * characters, filters)"""
        weight = self.convolution.weight  # (filters, width, offsets)
        embedded = self.embedding(torch.arange(self.embedding.num_embeddings, device=weight.device))
        return (embedded @ weight.permute(2, 1, 0).contiguous()).flatten(0, 1)

    def forward(self, words: WordFeatures) -> torch.Tensor:
        """(words, filters)"""
        table, (kernel,), lengths = self._table(), self.convolution.kernel_size, words.n_chars
        seen = words.char_windows(kernel) + np.arange(kernel) * (len(table) // kernel)
        windows = torch.as_tensor(seen, device=table.device)
        word_of = torch.as_tensor(np.arange(len(lengths)).repeat(lengths), device=table.device)

        found = functional.embedding_bag(windows, table.detach(), mode="sum")
        best = _word_maxima(found, word_of, len(lengths))
        if table.requires_grad:
            # Only the winning window has a gradient, so autograd is shown that one alone.
            numbers = torch.arange(len(found), device=table.device)[:, None].to(found.dtype)
            wins = found.eq_(best.index_select(0, word_of)).mul_(numbers)
            winners = _word_maxima(wins, word_of, len(lengths)).long().flatten()
            rows = windows.index_select(0, winners).view(*best.shape, kernel).permute(2, 0, 1)
            best = table.gather(0, rows.flatten(0, 1)).view(kernel, *best.shape).sum(dim=0)
        return (best + self.convolution.bias).relu_()  # type: ignore[operator]


def _word_maxima(values: torch.Tensor, word_of: torch.Tensor, n_words: int) -> torch.Tensor:
    maxima = values.new_full((n_words, values.shape[1]), -torch.inf)
    return maxima.scatter_reduce_(0, word_of[:, None].expand_as(values), values, "amax")
