"""From a batch's scores to its entities and their probabilities."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from ..crf.schemes import Spans
from ..text.layout import Layout


class PredictedEntity(NamedTuple):
    """Offsets count the tokens of its own Doc."""

    start: int
    end: int
    label: str
    confidence: float


def entities_by_doc(
    spans: Spans, confidences: np.ndarray, layout: Layout, labels: Sequence[str]
) -> list[list[PredictedEntity]]:
    docs = layout.doc_of[spans.starts]
    starts = layout.first_token[spans.starts] - layout.offsets[docs]
    ends = layout.last_token[spans.ends - 1] + 1 - layout.offsets[docs]
    found: list[list[PredictedEntity]] = [[] for _ in layout.offsets[1:]]
    columns = (column.tolist() for column in (docs, starts, ends, spans.labels, confidences))
    for doc, start, end, label, confidence in zip(*columns, strict=True):
        found[doc].append(PredictedEntity(start, end, labels[label], confidence))
    return found
