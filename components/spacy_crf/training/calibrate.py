"""Fits the two numbers that make confidence match accuracy on text that was held out."""

import copy
import functools
from collections import Counter
from collections.abc import Callable, Collection, Iterable, Iterator
from typing import NamedTuple

import numpy as np
from spacy.language import Language
from spacy.training import Example

from ..crf.lattice import Lattice
from ..pipeline.constraints import Constraints
from ..pipeline.decoding import Calibration, Decoding
from ..pipeline.recognizer import CRFEntityRecognizer, recognizers_in
from ..pipeline.saving import save_pipeline
from .corpus import examples_of

# Enough for two numbers, and it bounds what every checkpoint costs.
_MAX_TOKENS = 100_000
_TEMPERATURES = 0.7, 0.85, 1.0, 1.2, 1.45, 1.75, 2.1, 2.5, 3.0, 4.0
_BONUSES = np.linspace(0, 1.5, 31)


class _Cases(NamedTuple):
    lattice: Lattice
    judged: np.ndarray  # marks the decoded entities that the gold has a view on
    right: np.ndarray  # for each of those
    weights: list[float]

    def confidences(self, temperature: float) -> np.ndarray:
        return self.lattice.confidences(self.lattice.weigh(temperature))[self.judged]


def create_calibrate_callback() -> Callable[[Language], Language]:
    """For `[training.before_to_disk]`. What it gives is saved without the corpus's words."""
    examples: list[Example] = []

    def calibrate(nlp: Language) -> Language:
        if recognizers_in(nlp):
            if not examples:
                examples.extend(first_examples(examples_of(nlp, "dev_corpus")))
            fit_calibration(nlp, examples, nlp.config["training"]["frozen_components"])
        saved = copy.copy(nlp)  # `spacy train` has no other hook into its saving
        vars(saved)["to_disk"] = functools.partial(save_pipeline, nlp)
        return saved

    return calibrate


def first_examples(examples: Iterable[Example], share: float = 1.0) -> list[Example]:
    kept, size = [], 0
    for example in examples:
        kept.append(example)
        if (size := size + len(example)) > share * _MAX_TOKENS:
            break
    return kept


def recognizers_with_inputs(
    nlp: Language, examples: list[Example]
) -> Iterator[tuple[str, CRFEntityRecognizer, list[Example]]]:
    """Each with the examples as the components before it leave them."""
    docs = [example.predicted.copy() for example in examples]
    for name, pipe in nlp.pipeline:
        if isinstance(pipe, CRFEntityRecognizer):
            pairs = (Example(d, e.reference) for d, e in zip(docs, examples, strict=True))
            yield name, pipe, list(map(pipe.retokenizer.example, pairs))
        if name != nlp.pipe_names[-1]:
            docs = [pipe(doc) for doc in docs]


def fit_calibration(nlp: Language, examples: list[Example], frozen: Collection[str] = ()) -> None:
    for name, fitted in pooled_calibration([(nlp, examples)], frozen).items():
        recognizers_in(nlp)[name].calibration = fitted


def pooled_calibration(
    trials: Iterable[tuple[Language, list[Example]]], frozen: Collection[str]
) -> dict[str, Calibration]:
    """By component, the numbers that best fit all these models, each on its own examples."""
    cases: dict[str, list[_Cases]] = {}
    for nlp, examples in trials:
        for name, pipe, inputs in recognizers_with_inputs(nlp, examples):
            if name not in frozen:
                cases.setdefault(name, []).extend(filter(None, [_cases_of(pipe, inputs)]))
    return {name: _search(own) if own else Calibration() for name, own in cases.items()}


def answers_in(gold: Constraints, decoding: Decoding) -> set[tuple[int, int, int]]:
    """The gold entities, as first word, end and label."""
    spans = decoding.chains.scheme.decode(gold.tags.clip(0), gold.starts)
    return set(zip(*decoding.in_text(spans), strict=True))


def _cases_of(pipe: CRFEntityRecognizer, examples: list[Example]) -> _Cases | None:
    if (decoding := pipe.decode([example.predicted for example in examples])) is None:
        return None
    _, layout, chains, lattice, preset = decoding
    found, gold = lattice.best, chains.gold(examples, layout)
    answers, in_text = answers_in(gold, decoding), decoding.in_text(found)
    right = np.array([span in answers for span in zip(*in_text, strict=True)], dtype=bool)
    annotated = np.append(0, np.cumsum(gold.known & ~preset))
    judged = annotated[found.ends] > annotated[found.starts]
    if not judged.any():
        return None
    # The mentions of a name in one Doc are right or wrong together, so they count as one case.
    names = [
        (layout.doc_of[start], layout.form_of[start:end].tobytes())
        for start, end in zip(in_text.starts[judged], in_text.ends[judged], strict=True)
    ]
    mentions = Counter(names)
    return _Cases(lattice, judged, right[judged], [1 / mentions[name] for name in names])


def _search(cases: list[_Cases]) -> Calibration:
    """Minimise the log loss, with Platt's softened targets: a tiny dev set proves no certainty."""
    right = np.concatenate([each.right for each in cases])
    weights = np.concatenate([each.weights for each in cases])
    targets = np.where(right, 1 - 1 / (right.sum() + 2), 1 / ((~right).sum() + 2))

    @functools.cache
    def fit(place: int) -> tuple[float, float]:
        """The lowest loss at this temperature, and the bonus that gives it."""
        found = np.concatenate([each.confidences(_TEMPERATURES[place]) for each in cases])
        found = found.clip(1e-9, 1 - 1e-9)
        # Near enough, a bonus adds itself to an entity's log-odds.
        odds = np.log(found / (1 - found)) + _BONUSES[:, None]
        losses = (np.logaddexp(0, odds) - targets * odds) @ weights
        return losses.min(), _BONUSES[losses.argmin()]

    best = _TEMPERATURES.index(1.45)
    for step in 1, -1:
        while 0 <= best + step < len(_TEMPERATURES) and fit(best + step) < fit(best):
            best += step
    return Calibration(_TEMPERATURES[best], round(float(fit(best)[1]), 2))
