"""The probability of a span: the sum over every path that holds exactly that entity."""

import numpy as np

from .posterior import Posterior
from .schemes import BEGIN, END, INSIDE, SINGLE, Scheme, Spans


def span_probabilities(
    posterior: Posterior, scheme: Scheme, spans: Spans, sentence_starts: np.ndarray
) -> np.ndarray:
    """The probabilities of spans that do not overlap."""
    if not len(spans.starts):
        return np.zeros(0)
    tags = scheme.encode(spans, len(sentence_starts))
    rows = spans.rows()
    factors = posterior.step_probability(rows, tags[rows - 1], tags[rows])
    firsts = np.searchsorted(rows, spans.starts)
    factors[firsts] = posterior.marginals[spans.starts, tags[spans.starts]]
    probabilities = np.multiply.reduceat(factors, firsts)
    if not scheme.marks_ends:
        inside = scheme.tag(spans.labels, INSIDE)
        last = tags[spans.ends - 1]
        probabilities *= 1 - _going_on(posterior, spans.ends, last, inside, sentence_starts)
    return probabilities.clip(0, 1)


def likely_spans(
    posterior: Posterior, scheme: Scheme, threshold: float, sentence_starts: np.ndarray
) -> tuple[Spans, np.ndarray]:
    """Every span at least as likely as `threshold`, with its probability.

    A span is no likelier than its beginning, so each grows only while it is above the threshold.
    """
    marginals, all_labels = posterior.marginals, np.arange(scheme.n_labels)
    found = []
    if scheme.marks_ends:
        single = marginals[:, scheme.tag(all_labels, SINGLE)]
        starts, labels = np.nonzero(single >= threshold)
        found.append((starts, starts + 1, labels, single[starts, labels]))

    starts, labels = np.nonzero(marginals[:, scheme.tag(all_labels, BEGIN)] >= threshold)
    ends, last = starts + 1, scheme.tag(labels, BEGIN)
    so_far = marginals[starts, last]
    while True:
        inside = scheme.tag(labels, INSIDE)
        longer = so_far * _going_on(posterior, ends, last, inside, sentence_starts)
        if scheme.marks_ends:
            closing = _going_on(posterior, ends, last, scheme.tag(labels, END), sentence_starts)
            found.append((starts, ends + 1, labels, so_far * closing))
        else:
            found.append((starts, ends, labels, so_far - longer))
        alive = longer >= threshold
        if not alive.any():
            break
        starts, ends, labels = starts[alive], ends[alive] + 1, labels[alive]
        last, so_far = inside[alive], longer[alive]

    starts, ends, labels, probabilities = map(np.concatenate, zip(*found, strict=True))
    order = np.lexsort((labels, ends, starts))
    order = order[probabilities[order] >= threshold]
    return Spans(starts, ends, labels).select(order), probabilities[order].clip(0, 1)


def _going_on(
    posterior: Posterior,
    rows: np.ndarray,
    previous: np.ndarray,
    tags: np.ndarray,
    sentence_starts: np.ndarray,
) -> np.ndarray:
    """As `step_probability`, but 0 where the sentence is over."""
    rows = rows % len(sentence_starts)  # past the last row lies row 0, a start
    return np.where(sentence_starts[rows], 0, posterior.step_probability(rows, previous, tags))
