import functools
from collections.abc import Callable, Iterable, Iterator, Sequence
from pathlib import Path
from typing import Any

import numpy as np
from spacy.language import Language
from spacy.pipeline import TrainablePipe
from spacy.tokens import Doc
from spacy.training import Example, validate_get_examples
from spacy.vocab import Vocab
from thinc.api import Model

from ..core.packing import Packing, lengths_of
from ..core.schemes import Scheme
from ..core.viterbi import Scores
from ..layers.bridge import FORMAT_VERSION, check_format
from ..layers.encoder import prepare_encoders
from ..layers.layout import Layout, check_ignore
from ..nn.crf import crf_loss, restrict
from .annotation import Prediction, write_candidates, write_entities
from .confidence import register_confidence
from .constraints import constrain, gold_marks, preset_marks
from .decoding import Lattice, entities_by_doc, legal
from .initialization import initialize_model, read_tagged_tokens, warn_of_ignored_entities

# Docs are tagged about this many tokens at a time, so `batch_size` does not set the memory.
_TOKENS_AT_A_TIME = 16_000
UNCALIBRATED = {"temperature": 1.0, "bonus": 0.0}
_scheme_of = functools.cache(Scheme)


class CRFEntityRecognizer(TrainablePipe):
    """The `crf_ner` component. docs/configuration.md describes its options."""

    def __init__(
        self,
        vocab: Vocab,
        model: Model,
        name: str = "crf_ner",
        *,
        scheme: str = "BIOES",
        overwrite: bool = False,
        spans_key: str | None = None,
        threshold: float = 0.1,
        ignore: Iterable[str] = ("emoji", "url"),
        scorer: Callable | None = None,
    ):
        if not 0.001 <= threshold <= 1:
            raise ValueError(f"`threshold` must lie between 0.001 and 1, not {threshold}.")
        Scheme(scheme, 0)
        register_confidence()
        self.vocab = vocab
        self.model = model
        self.name = name
        # Saved with the weights. The options below are not, so `spacy.load` can override them.
        self.cfg: dict[str, Any] = {
            "format": FORMAT_VERSION,
            "scheme": scheme,
            "labels": [],
            "calibration": UNCALIBRATED.copy(),
        }
        self.overwrite = overwrite
        self.spans_key = spans_key
        self.threshold = threshold
        self.ignore = check_ignore(ignore)
        self.scorer = scorer

    @property
    def labels(self) -> tuple[str, ...]:
        return tuple(self.cfg["labels"])

    @property
    def label_data(self) -> list[str]:
        return list(self.labels)

    @property
    def _scheme(self) -> Scheme:
        return _scheme_of(self.cfg["scheme"], len(self.cfg["labels"]))

    def add_label(self, label: str) -> int:
        """Add a label, also to a trained model, which keeps what it has learnt."""
        if not isinstance(label, str) or not label:
            raise ValueError(f"A label must be a string that is not empty, not {label!r}.")
        if label in self.labels:
            return 0
        self.cfg["labels"].append(label)
        self.vocab.strings.add(label)
        self.set_output(self._scheme.n_tags)
        return 1

    def initialize(
        self,
        get_examples: Callable[[], Iterable[Example]],
        *,
        nlp: Language | None = None,
        labels: list[str] | None = None,
    ) -> None:
        validate_get_examples(get_examples, "CRFEntityRecognizer.initialize")
        examples = list(get_examples())
        for label in labels or []:
            self.add_label(label)
        self._add_labels_of(examples)
        if not self.labels:
            raise ValueError(
                f"'{self.name}' has no labels: its training data holds no entities. Give "
                "nlp.initialize examples with entities, or call add_label first."
            )
        self.cfg["calibration"] = UNCALIBRATED.copy()
        warn_of_ignored_entities(examples, self.name, self.ignore)
        initialize_model(self.model, examples, nlp, self.name, self.ignore)

    def update(self, examples: Iterable[Example], **kwargs: Any) -> dict[str, float]:
        examples = list(examples)
        self._add_labels_of(examples)  # a sourced component is never initialized
        return super().update(examples, **kwargs)

    def _add_labels_of(self, examples: list[Example]) -> None:
        for label in sorted({ent.label_ for eg in examples for ent in eg.reference.ents}):
            self.add_label(label)

    def get_loss(self, examples: Iterable[Example], scores: Scores) -> tuple[float, Scores]:
        """The negative log-probability of the gold entities, summed over the sentences."""
        examples = list(examples)
        layout = Layout([example.predicted for example in examples], self.ignore)
        if not layout:
            return 0.0, Scores(*map(np.zeros_like, scores))
        marks = np.concatenate([gold_marks(example) for example in examples])
        gold = constrain(marks, layout, self._scheme, self.labels)
        packing = Packing(lengths_of(gold.starts))
        loss, gradient = crf_loss(self._of_words(scores, layout), gold.permitted, packing)
        d_emissions = np.zeros_like(scores.emissions)
        d_emissions[layout.first_token] = gradient.emissions
        return loss, gradient._replace(emissions=d_emissions)

    def _of_words(self, scores: Scores, layout: Layout) -> Scores:
        scores = scores._replace(emissions=scores.emissions[layout.first_token])
        return legal(scores, self._scheme) if self.model.attrs["crf"] else scores

    def predict(self, docs: Iterable[Doc]) -> list[Prediction]:
        predictions = []
        # spaCy's JSON reader can change a float's last digit.
        calibration = {key: round(value, 9) for key, value in self.cfg["calibration"].items()}
        for batch in _by_tokens(docs):
            layout, lattice, preset = self._decode(batch)
            if lattice is None or not (len(lattice.best.starts) or self.spans_key is not None):
                predictions += [Prediction([], []) for _ in batch]
                continue
            posterior = lattice.posterior(**calibration)
            new = ~preset[lattice.best.starts]
            confidences = lattice.confidences(posterior)[new]
            entities = entities_by_doc(lattice.best.select(new), confidences, layout, self.labels)
            candidates: list = [[] for _ in batch]
            if self.spans_key is not None:
                spans, confidences = lattice.candidates(posterior, self.threshold)
                candidates = entities_by_doc(spans, confidences, layout, self.labels)
            predictions += map(Prediction, entities, candidates)
        return predictions

    def _decode(self, docs: Sequence[Doc]) -> tuple[Layout, Lattice | None, np.ndarray]:
        """Also marks the words that earlier components have settled."""
        layout = Layout(docs, self.ignore)
        starts, preset = layout.starts, np.zeros(len(layout), dtype=bool)
        if not layout:
            return layout, None, preset
        scores = self._of_words(self.model.predict(docs), layout)
        marks = np.concatenate([preset_marks(doc) for doc in docs])
        if not self.overwrite and marks.any():
            permitted, preset, starts = constrain(marks, layout, self._scheme, self.labels)
            scores = restrict(scores, permitted)
        return layout, Lattice(scores, self._scheme, starts), preset

    def set_annotations(self, docs: Iterable[Doc], scores: list[Prediction]) -> None:
        register_confidence()  # a pickled component is never constructed
        for doc, prediction in zip(docs, scores, strict=True):
            write_entities(doc, prediction.entities, overwrite=self.overwrite)
            if self.spans_key is not None:
                write_candidates(doc, prediction.candidates, self.spans_key)

    # Both read the settings first: a newer format's weights may not even parse.
    def from_bytes(self, data: bytes, *, exclude: Iterable[str] = ()) -> "CRFEntityRecognizer":
        super().from_bytes(data, exclude=[*exclude, "model", "vocab"])
        check_format(self.cfg["format"])
        super().from_bytes(data, exclude=exclude)
        return self._loaded()

    def from_disk(self, path: str | Path, *, exclude: Iterable[str] = ()) -> "CRFEntityRecognizer":
        super().from_disk(path, exclude=[*exclude, "model", "vocab"])
        check_format(self.cfg["format"])
        super().from_disk(path, exclude=exclude)
        return self._loaded()

    def _loaded(self) -> "CRFEntityRecognizer":
        read_tagged_tokens(self.model, self.ignore)
        prepare_encoders(self.model, self.vocab.vectors)
        return self


def _by_tokens(docs: Iterable[Doc]) -> Iterator[list[Doc]]:
    batch: list[Doc] = []
    size = 0
    for doc in docs:
        if batch and size + len(doc) > _TOKENS_AT_A_TIME:
            yield batch
            batch, size = [], 0
        batch.append(doc)
        size += len(doc)
    if batch:
        yield batch
