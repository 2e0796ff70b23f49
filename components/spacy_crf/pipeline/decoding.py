"""From a batch's scores to its entities and their probabilities."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from ..core.packing import Packing, lengths_of
from ..core.schemes import Scheme, Spans
from ..core.viterbi import Scores, viterbi
from ..layers.layout import Layout
from ..nn.crf import Posterior
from ..nn.spans import likely_spans, span_probabilities


class Entity(NamedTuple):
    """Offsets count the tokens of its own Doc."""

    start: int
    end: int
    label: str
    confidence: float


def legal(scores: Scores, scheme: Scheme) -> Scores:
    """Forbid every path that the scheme does not allow."""
    return Scores(
        scores.emissions,
        np.where(scheme.may_follow, scores.transitions, -np.inf),
        np.where(scheme.may_start, scores.start, -np.inf),
        np.where(scheme.may_end, scores.end, -np.inf),
    )


class Lattice:
    """The scores of a batch's words, and the entities on the best path through them."""

    def __init__(self, scores: Scores, scheme: Scheme, sentence_starts: np.ndarray):
        self._scores, self._scheme, self._starts = scores, scheme, sentence_starts
        self._packing = Packing(lengths_of(sentence_starts))
        self._tags = viterbi(scores, self._packing)
        self.best = scheme.decode(self._tags, sentence_starts)

    def posterior(self, temperature: float, bonus: float = 0.0) -> Posterior:
        """Calibrated, and still one distribution over paths, so rival spans add up to 1 at most.

        `bonus` is shared by each decoded entity's first and last tag. Without it, a temperature
        that cures the overconfidence of clear cases is too high for the doubtful ones.
        """
        scores = Scores(*(part.astype(np.float64) / temperature for part in self._scores))
        for rows in self.best.starts, self.best.ends - 1:
            scores.emissions[rows, self._tags[rows]] += bonus / 2
        return Posterior(scores, self._packing)

    def confidences(self, posterior: Posterior) -> np.ndarray:
        return span_probabilities(posterior, self._scheme, self.best, self._starts)

    def candidates(self, posterior: Posterior, threshold: float) -> tuple[Spans, np.ndarray]:
        return likely_spans(posterior, self._scheme, threshold, self._starts)


def entities_by_doc(
    spans: Spans, confidences: np.ndarray, layout: Layout, labels: Sequence[str]
) -> list[list[Entity]]:
    docs = layout.doc_of[spans.starts]
    starts = layout.first_token[spans.starts] - layout.offsets[docs]
    ends = layout.last_token[spans.ends - 1] + 1 - layout.offsets[docs]
    found: list[list[Entity]] = [[] for _ in layout.offsets[1:]]
    columns = (column.tolist() for column in (docs, starts, ends, spans.labels, confidences))
    for doc, start, end, label, confidence in zip(*columns, strict=True):
        found[doc].append(Entity(start, end, labels[label], confidence))
    return found
