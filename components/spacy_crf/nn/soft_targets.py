"""A CRF's loss against the probabilities of spans, as a teacher gives them."""

import numpy as np

from ..core.packing import Packing
from ..core.schemes import OUTSIDE, Scheme, Spans
from ..core.viterbi import Scores
from .crf import Posterior


def expected_use(
    spans: Spans, probabilities: np.ndarray, scheme: Scheme, packing: Packing
) -> Scores:
    """How often each score is used, in paths that hold each span with its probability.

    Spans may overlap. What ends before a word is taken to say nothing of what starts at it.
    """
    lengths = spans.ends - spans.starts
    stops = lengths.cumsum()
    firsts = stops - lengths
    tags = scheme.encode(Spans(firsts, stops, spans.labels), lengths.sum())  # laid end to end
    rows, weights = spans.rows(), probabilities.repeat(lengths)

    marginals, opening, closing = np.zeros((3, len(packing.forward), scheme.n_tags))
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
    return Scores(marginals, transitions, start, end)


def soft_loss(scores: Scores, target: Scores, packing: Packing) -> tuple[float, Scores]:
    """The cross-entropy over paths, and its gradient."""
    free = Posterior(scores, packing)
    expected = sum(score[use > 0] @ use[use > 0] for score, use in zip(scores, target, strict=True))
    gradient = Scores(*(a - b for a, b in zip(free.gradient(), target, strict=True)))
    return max(free.log_partition - float(expected), 0.0), gradient
