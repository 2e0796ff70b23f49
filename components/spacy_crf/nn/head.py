import torch
from torch import nn

from .dropout import dropout


class Head(nn.Module):
    """Scores each tag at each token and, in a CRF, each pair of tags and each first and last."""

    def __init__(self, *, width: int, n_tags: int, crf: bool):
        super().__init__()
        self.output = nn.Linear(width, n_tags)
        nn.init.zeros_(self.output.bias)
        # A softmax is a CRF in which these stay zero.
        self.transitions = nn.Parameter(torch.zeros(n_tags, n_tags), requires_grad=crf)
        self.start = nn.Parameter(torch.zeros(n_tags), requires_grad=crf)
        self.end = nn.Parameter(torch.zeros(n_tags), requires_grad=crf)

    def forward(self, states: torch.Tensor, rate: float) -> tuple[torch.Tensor, ...]:
        emissions = self.output(dropout(states, rate if self.training else 0))
        return emissions, self.transitions.clone(), self.start.clone(), self.end.clone()

    @torch.no_grad()
    def inherit(self, smaller: "Head") -> None:
        """Take over what a head with fewer tags has learnt. The new tags start out unlikely."""
        self.output.weight.zero_()
        self.output.bias.fill_(float(smaller.output.bias.min()) - 2)
        for new, old in zip(self.parameters(), smaller.parameters(), strict=True):
            new[tuple(slice(size) for size in old.shape)] = old
