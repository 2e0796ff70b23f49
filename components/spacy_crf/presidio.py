"""A recognizer for Presidio that passes on each entity's own confidence."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any

import spacy
from spacy.language import Language

from .bulk.candidates import ask_for_candidates, entities_as_candidates, likely_spans
from .extras import require_extra

require_extra("presidio", "The recognizer for Presidio")

from presidio_analyzer import EntityRecognizer, RecognizerResult  # noqa: E402

_NAMES = {"PER": "PERSON", "LOC": "LOCATION", "ORG": "ORGANIZATION"}


class CRFRecognizer(EntityRecognizer):
    """`labels` gives Presidio's name for each label that is wanted.

    With a `threshold`, it also reports the candidates that are at least that likely.
    """

    def __init__(
        self,
        model: str | Path | Language,
        labels: Mapping[str, str] | None = None,
        threshold: float | None = None,
    ):
        self._nlp = model if isinstance(model, Language) else spacy.load(model)
        if threshold is not None:
            if self._nlp is model or not 0.001 <= threshold <= 1:
                raise ValueError("`threshold` needs a model's name or folder, and is 0.001 to 1.")
            ask_for_candidates(self._nlp, threshold)
        own = {label for labels in self._nlp.pipe_labels.values() for label in labels}
        self._names = dict(labels or {label: _NAMES.get(label, label) for label in own})
        self._spans_of = entities_as_candidates if threshold is None else likely_spans
        super().__init__(sorted({*self._names.values()}), supported_language=self._nlp.lang)

    def load(self) -> None:
        """Presidio calls this. The pipeline is there by then."""

    def analyze(self, text: str, entities: list[str], nlp_artifacts: Any = None) -> list[Any]:
        return [
            RecognizerResult(self._names[label], start, end, confidence)
            for start, end, label, confidence in self._spans_of(self._nlp(text))
            if self._names.get(label) in (entities or self.supported_entities)
        ]
