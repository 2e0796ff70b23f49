"""A CRF's losses: against known tags, and against a teacher's probabilities of spans."""

import numpy as np

from .chain import Chain
from .packing import Packing
from .posterior import Posterior
from .schemes import OUTSIDE, Scheme, Spans
from .scores import ChainScores, restrict


def crf_loss(
    scores: ChainScores, permitted: np.ndarray, packing: Packing, margin: float = 0.0
) -> tuple[float, ChainScores]:
    """The negative log-probability of all permitted paths together, and its gradient.

    Each tag that is not permitted gets a head start of `margin` (Gimpel and Smith, 2010).
    """
    chain = Chain.of(scores)
    rivals = np.where(permitted, scores.emissions, scores.emissions + margin)
    free = Posterior(rivals, chain, packing)
    gold = Posterior(restrict(scores.emissions, permitted), chain, packing)
    gradient = ChainScores(*(a - b for a, b in zip(free.gradient(), gold.gradient(), strict=True)))
    return max(free.log_partition - gold.log_partition, 0.0), gradient


def expected_use(
    spans: Spans, probabilities: np.ndarray, scheme: Scheme, packing: Packing
) -> ChainScores:
    """How often each score is used, in paths that hold each span with its probability.

    Spans may overlap. What ends before a word is taken to say nothing of what starts at it.
    """
    lengths = spans.ends - spans.starts
    stops = lengths.cumsum()
    firsts = stops - lengths
    tags = scheme.encode(Spans(firsts, stops, spans.labels), lengths.sum())  # laid end to end
    rows, weights = spans.rows(), probabilities.repeat(lengths)

    marginals, opening, closing = np.zeros((3, packing.lengths.sum(), scheme.n_tags))
    np.add.at(marginals, (rows, tags), weights)
    np.add.at(opening, (spans.starts, tags[firsts]), probabilities)
    np.add.at(closing, (spans.ends - 1, tags[stops - 1]), probabilities)
    outside = (1 - marginals.sum(axis=1)).clip(0)
    marginals[:, OUTSIDE] = opening[:, OUTSIDE] = closing[:, OUTSIDE] = outside

    opening /= opening.sum(axis=1, keepdims=True).clip(1e-12)
    closing[packing.lasts] = 0
    transitions = closing[:-1].T @ opening[1:]
    inner = np.delete(np.arange(len(tags)), firsts)
    np.add.at(transitions, (tags[inner - 1], tags[inner]), weights[inner])
    start, end = (marginals[edge].sum(axis=0) for edge in (packing.firsts, packing.lasts))
    return ChainScores(marginals, transitions, start, end)


def soft_loss(
    scores: ChainScores, target: ChainScores, packing: Packing
) -> tuple[float, ChainScores]:
    """The cross-entropy over paths, and its gradient."""
    free = Posterior(scores.emissions, Chain.of(scores), packing)
    expected = sum(score[use > 0] @ use[use > 0] for score, use in zip(scores, target, strict=True))
    gradient = ChainScores(*(a - b for a, b in zip(free.gradient(), target, strict=True)))
    return max(free.log_partition - float(expected), 0.0), gradient
