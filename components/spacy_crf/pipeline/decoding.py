"""From a batch's scores to its entities and their probabilities."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from spacy.tokens import Doc

from ..crf.blocks import Emit
from ..crf.lattice import Lattice
from ..crf.schemes import Spans
from ..text.layout import Layout
from .chains import BY_LABEL, Chains


class PredictedEntity(NamedTuple):
    """Offsets count the tokens of its own Doc."""

    start: int
    end: int
    label: str
    confidence: float


class Prediction(NamedTuple):
    entities: list[PredictedEntity]  # not the preset ones
    candidates: list[PredictedEntity]
    read: Doc | None = None  # whose tokens they count, if the model has read others than its Doc's


class Calibration(NamedTuple):
    """`Lattice.weigh` describes the two."""

    temperature: float = 1.0
    bonus: float = 0.0


class Decoding(NamedTuple):
    """What a recognizer makes of a batch. Training fits calibration and cascades on this alone."""

    docs: Sequence[Doc]
    layout: Layout
    chains: Chains
    lattice: Lattice  # with a row for each word in each chain
    settled: np.ndarray  # marks the rows that earlier components have decided

    def with_scores(self, emit: Emit) -> "Decoding":
        return self._replace(lattice=self.lattice.with_scores(emit))

    def in_text(self, spans: Spans) -> Spans:
        return self.chains.in_text(spans, len(self.layout))

    def predictions(self, calibration: Calibration, threshold: float | None) -> list[Prediction]:
        """For each Doc. With a `threshold`, they have the candidates that reach it."""
        lattice, nodes = self.lattice, self.lattice.weigh(*calibration, threshold)
        new = ~self.settled[lattice.best.starts]
        entities = self._by_doc(lattice.best.select(new), lattice.confidences(nodes)[new])
        if threshold is None:
            return [Prediction(each, []) for each in entities]
        return list(map(Prediction, entities, self._by_doc(*lattice.candidates(nodes, threshold))))

    def _by_doc(self, spans: Spans, confidences: np.ndarray) -> list[list[PredictedEntity]]:
        spans, layout, labels = self.in_text(spans), self.layout, self.chains.labels
        docs = layout.doc_of[spans.starts]
        starts = layout.first_token[spans.starts] - layout.offsets[docs]
        ends = layout.last_token[spans.ends - 1] + 1 - layout.offsets[docs]
        found: list[list[PredictedEntity]] = [[] for _ in self.docs]
        columns = (column.tolist() for column in (docs, starts, ends, spans.labels, confidences))
        for doc, start, end, label, confidence in zip(*columns, strict=True):
            found[doc].append(PredictedEntity(start, end, labels[label], confidence))
        return found if len(self.chains) == 1 else list(map(self._without_repeats, found))

    def _without_repeats(self, found: list[PredictedEntity]) -> list[PredictedEntity]:
        """Two chains may find the same span. With no outer chain, the surer label is the outer."""
        if self.chains.kind == BY_LABEL:
            found = sorted(found, key=lambda entity: -entity.confidence)
        kept: dict[tuple, PredictedEntity] = {}
        for entity in found:
            kept[entity[:3]] = max(entity, kept.get(entity[:3], entity))
        return list(kept.values())
