"""A gold Doc may hold a teacher's spans with their `scores`. Those are then what is learnt."""

from collections.abc import Sequence

import numpy as np
from spacy.training import Example

from ..crf.schemes import Spans
from ..text.layout import Layout
from .constraints import same_tokens

TEACHER_SPANS = "spacy_crf.teacher"


def has_teacher_spans(example: Example) -> bool:
    return TEACHER_SPANS in example.reference.spans and same_tokens(example)


def teacher_spans(
    examples: Sequence[Example], layout: Layout, labels: Sequence[str]
) -> tuple[Spans, np.ndarray]:
    """Those that the model could predict, on its words, and their probabilities."""
    numbers = {label: number for number, label in enumerate(labels)}
    found, probabilities = [], []
    for example, offset in zip(examples, layout.offsets.tolist(), strict=False):
        group = example.reference.spans[TEACHER_SPANS]
        found += [(offset + s.start, offset + s.end, numbers.get(s.label_, -1)) for s in group]
        probabilities += group.attrs["scores"]
    begins, stops, label_of = np.array(found, dtype=np.intp).reshape(-1, 3).T
    firsts, ends = layout.last_token.searchsorted(begins), layout.first_token.searchsorted(stops)
    sentence_of = np.append(layout.starts.cumsum(), 0)
    fits = (firsts < ends) & (label_of >= 0) & (sentence_of[firsts] == sentence_of[ends - 1])
    return Spans(firsts, ends, label_of).select(fits), np.array(probabilities)[fits]
