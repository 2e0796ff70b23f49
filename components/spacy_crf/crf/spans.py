"""The probability of a span: the sum over every path that holds exactly that entity."""

from typing import NamedTuple

import numpy as np

from .posterior import Posterior
from .schemes import BEGIN, END, INSIDE, SINGLE, Scheme, Spans


class Nodes(NamedTuple):
    """All that spans need of a posterior, for a few tags at each row. Parallel arrays."""

    keys: np.ndarray  # row * tags + tag, ascending
    marginal: np.ndarray
    # Given this tag, the probability that the next is its label's `I-`, or its `E-`.
    to_inside: np.ndarray
    to_end: np.ndarray


def read_nodes(posterior: Posterior, scheme: Scheme, rows: np.ndarray, tags: np.ndarray) -> Nodes:
    """The tags must be those of entities."""
    prefixes = np.array([[INSIDE], [END if scheme.marks_ends else INSIDE]])
    onward = posterior.next_probability(rows, tags, scheme.tag(scheme.label[tags], prefixes))
    return Nodes(rows * scheme.n_tags + tags, posterior.marginals_at(rows, tags), *onward)


def join_nodes(parts: list[Nodes]) -> Nodes:
    joined = parts[0] if len(parts) == 1 else Nodes(*map(np.concatenate, zip(*parts, strict=True)))
    order = joined.keys.argsort()
    return Nodes(*(column[order] for column in joined))


def span_probabilities(nodes: Nodes, scheme: Scheme, spans: Spans) -> np.ndarray:
    """The probabilities of spans whose every tag is among the nodes."""
    lengths = spans.ends - spans.starts
    stops = lengths.cumsum()
    firsts = stops - lengths
    tags = scheme.encode(Spans(firsts, stops, spans.labels), stops[-1])  # laid end to end
    path = nodes.keys.searchsorted(spans.rows() * scheme.n_tags + tags)
    # The last tag's factor is that the span stops there, and the others' that it goes on.
    factors = nodes.to_inside[path]
    if scheme.marks_ends:
        closing = stops[lengths > 1] - 2
        factors[closing] = nodes.to_end[path[closing]]
        factors[stops - 1] = 1
    else:
        factors[stops - 1] = 1 - factors[stops - 1]
    return (nodes.marginal[path[firsts]] * np.multiply.reduceat(factors, firsts)).clip(0, 1)


def likely_spans(nodes: Nodes, scheme: Scheme, threshold: float) -> tuple[Spans, np.ndarray]:
    """Every span at least as likely as `threshold`, given the nodes that are.

    A span is no likelier than its beginning, so each grows only while it is above the threshold.
    """
    rows, tags = np.divmod(nodes.keys, scheme.n_tags)
    single, last = (np.flatnonzero(scheme.prefix[tags] == prefix) for prefix in (SINGLE, BEGIN))
    found = [(rows[single], rows[single] + 1, scheme.label[tags[single]], nodes.marginal[single])]

    starts, labels, so_far = rows[last], scheme.label[tags[last]], nodes.marginal[last]
    while len(last):
        ends, longer = rows[last] + 1, so_far * nodes.to_inside[last]
        if scheme.marks_ends:
            found.append((starts, ends + 1, labels, so_far * nodes.to_end[last]))
        else:
            found.append((starts, ends, labels, so_far - longer))
        alive = longer >= threshold
        starts, labels, so_far = starts[alive], labels[alive], longer[alive]
        last = nodes.keys.searchsorted(ends[alive] * scheme.n_tags + scheme.tag(labels, INSIDE))

    starts, ends, labels, probabilities = map(np.concatenate, zip(*found, strict=True))
    order = np.lexsort((labels, ends, starts))
    order = order[probabilities[order] >= threshold]
    return Spans(starts, ends, labels).select(order), probabilities[order].clip(0, 1)
