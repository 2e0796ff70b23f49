"""Fits the temperature that makes confidence match accuracy on the dev corpus."""

from collections.abc import Callable

import numpy as np
from spacy.language import Language
from spacy.training import Example
from spacy.util import resolve_dot_names

from ..pipeline.constraints import constrain, gold_marks
from ..pipeline.decoding import Lattice
from ..pipeline.ner import CRFEntityRecognizer

# Enough for one number, and it bounds what every checkpoint costs.
_MAX_TOKENS = 100_000
_LOWEST, _HIGHEST = 0.5, 4.0


def create_calibrate_callback() -> Callable[[Language], Language]:
    """For `[training.before_to_disk]`."""
    examples: list[Example] = []

    def calibrate(nlp: Language) -> Language:
        if not examples:
            config = nlp.config.interpolate()
            (corpus,) = resolve_dot_names(config, [config["training"]["dev_corpus"]])
            size = 0
            for example in corpus(nlp):
                examples.append(example)
                size += len(example)
                if size > _MAX_TOKENS:
                    break
        docs = [example.predicted.copy() for example in examples]
        frozen = nlp.config["training"]["frozen_components"]
        for name, pipe in nlp.pipeline:
            if isinstance(pipe, CRFEntityRecognizer) and name not in frozen:
                pairs = zip(docs, examples, strict=True)
                pipe.cfg["temperature"] = _fit(pipe, [Example(d, e.reference) for d, e in pairs])
            if name != nlp.pipe_names[-1]:
                docs = [pipe(doc) for doc in docs]
        return nlp

    return calibrate


def _fit(pipe: CRFEntityRecognizer, examples: list[Example]) -> float:
    layout, lattice, preset = pipe._decode([example.predicted for example in examples])
    if lattice is None:
        return 1.0
    scheme, found = pipe._scheme, lattice.best
    gold = constrain(np.concatenate(list(map(gold_marks, examples))), layout, scheme, pipe.labels)
    gold_spans = scheme.decode(gold.permitted.argmax(axis=1), gold.starts)
    answers = set(zip(*gold_spans, strict=True))
    right = np.array([span in answers for span in zip(*found, strict=True)], dtype=bool)
    annotated = np.append(0, np.cumsum(gold.known & ~preset))
    judged = annotated[found.ends] > annotated[found.starts]
    return _temperature(lattice, right, judged) if judged.any() else 1.0


def _temperature(lattice: Lattice, right: np.ndarray, judged: np.ndarray) -> float:
    """Bisect for the temperature at which mean confidence equals precision.

    One more right and one more wrong answer are counted in, so a tiny dev set proves no certainty.
    """
    precision = (right[judged].sum() + 1) / (judged.sum() + 2)
    low, high = _LOWEST, _HIGHEST
    for _ in range(7):
        middle = (low * high) ** 0.5
        if lattice.confidences(lattice.posterior(middle))[judged].mean() > precision:
            low = middle
        else:
            high = middle
    return round((low * high) ** 0.5, 3)
