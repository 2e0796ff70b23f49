import functools
import math
import warnings
from collections.abc import Callable, Iterable, Mapping, Sequence
from itertools import compress

import numpy as np
from spacy.language import Language
from spacy.tokens import Doc
from spacy.training import Example
from spacy.vocab import Vocab
from thinc.api import Model

from ..confidence import register_confidence
from ..crf.lattice import Lattice
from ..crf.losses import expected_use, soft_loss
from ..crf.packing import Packing, lengths_of
from ..crf.schemes import Scheme, Spans
from ..crf.scores import ChainScores, legal
from ..entities import entities_of, has_inner
from ..layers.heads import keep_tags
from ..text.layout import Layout, layout_of
from .annotation import Prediction, write_candidates, write_entities
from .base import CRFPipe
from .constraints import Constraints, constrain, gold_marks, has_presets, preset_marks
from .decoding import entities_by_doc
from .initialization import warn_of_ignored_entities
from .teacher_spans import has_teacher_spans, teacher_spans

UNCALIBRATED = {"temperature": 1.0, "bonus": 0.0}
_scheme_of = functools.cache(Scheme)


class CRFEntityRecognizer(CRFPipe):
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
        super().__init__(vocab, model, name, overwrite=overwrite, ignore=ignore, scorer=scorer)
        self.cfg.update(scheme=scheme, calibration=UNCALIBRATED.copy())
        self.spans_key = spans_key
        self.threshold = threshold

    @property
    def _scheme(self) -> Scheme:
        return _scheme_of(self.cfg["scheme"], len(self.cfg["labels"]))

    @property
    def _n_tags(self) -> int:
        return self._scheme.n_tags

    def _tag_groups(self) -> np.ndarray:
        return self._scheme.groups()

    def keep_labels(self, names: Mapping[str, str]) -> None:
        """Leave a trained model only some labels. Each key is the new name of its value."""
        scheme, numbers = self._scheme, [self.labels.index(old) for old in names.values()]
        tags = [np.flatnonzero(scheme.label == number) for number in (-1, *numbers)]
        keep_tags(self.model, np.concatenate(tags))
        self.cfg["labels"] = list(names)
        for label in names:
            self.vocab.strings.add(label)

    def _labels_in(self, reference: Doc) -> list[str]:
        return [ent.label_ for ent in reference.ents]

    def _why_no_labels(self, examples: list[Example]) -> str:
        groups = sorted({key for eg in examples for key in eg.reference.spans})
        advice = f" `spacy-crf convert` reads its span groups: {', '.join(groups)}." * bool(groups)
        return (
            "its training data holds no entities. Give nlp.initialize examples with entities, or "
            "call add_label first." + advice
        )

    def _initialize(self, examples: list[Example], nlp: Language | None) -> None:
        self.cfg["calibration"] = UNCALIBRATED.copy()
        warn_of_ignored_entities(examples, self.name, self.ignore)
        self._check_nesting(examples)
        super()._initialize(examples, nlp)

    def _check_nesting(self, examples: list[Example]) -> None:
        references = (example.reference for example in examples)
        if count := sum(len(entities_of(d)) - len(d.ents) for d in filter(has_inner, references)):
            warnings.warn(
                f"'{self.name}' learns only the outermost entities, and not the {count:,} inside "
                "them. `crf_spans` learns all: `spacy-crf init --nested` sets it up.",
                stacklevel=2,
            )

    def _in_text(self, spans: Spans, layout: Layout) -> Spans:
        """Spans of the lattice, as spans of the layout's words."""
        return spans

    def _gold(self, examples: list[Example], layout: Layout) -> Constraints:
        marks = np.concatenate([gold_marks(example) for example in examples])
        return constrain(marks, layout, self._scheme, self.labels)

    def get_loss(
        self, examples: Iterable[Example], scores: ChainScores
    ) -> tuple[float, ChainScores]:
        """Examples with a teacher's spans learn its probabilities, and the rest their entities."""
        examples = list(examples)
        is_taught = np.array(list(map(has_teacher_spans, examples)), dtype=bool)
        if not is_taught.any():
            return super().get_loss(examples, scores)
        total, gradient = 0.0, ChainScores(*map(np.zeros_like, scores))
        for chosen, way in (is_taught, self._taught_loss), (~is_taught, self._gold_loss):
            if chosen.any():
                rows = chosen.repeat(list(map(len, examples)))
                theirs = scores._replace(emissions=scores.emissions[rows])
                loss, part = self._loss_by(way, list(compress(examples, chosen)), theirs)
                total += loss
                gradient.emissions[rows] = part.emissions
                for whole, share in zip(gradient[1:], part[1:], strict=True):
                    whole += share
        return total, gradient

    def _taught_loss(
        self, examples: list[Example], layout: Layout, scores: ChainScores
    ) -> tuple[float, ChainScores]:
        packing = Packing(lengths_of(layout.starts))
        target = expected_use(*teacher_spans(examples, layout, self.labels), self._scheme, packing)
        return soft_loss(scores, target, packing)

    def _check_settings(self) -> None:
        super()._check_settings()
        temperature, bonus = map(self.cfg["calibration"].get, UNCALIBRATED)
        if not (0 < temperature < math.inf and math.isfinite(bonus)):
            raise ValueError(f"its calibration is {self.cfg['calibration']}")

    def _legal(self, scores: ChainScores) -> ChainScores:
        return legal(scores, self._scheme) if self.model.attrs["crf"] else scores

    def _numbers(self, setting: str) -> dict[str, float]:
        # spaCy's JSON reader can change a float's last digit.
        return {key: round(value, 9) for key, value in self.cfg[setting].items()}

    def _predict_batch(self, docs: Sequence[Doc]) -> Iterable[Prediction]:
        layout, lattice, preset = self._decode(docs)
        if lattice is None or not (len(lattice.best.starts) or self.spans_key is not None):
            return [Prediction([], []) for _ in docs]
        threshold = None if self.spans_key is None else self.threshold
        nodes = lattice.weigh(**self._numbers("calibration"), threshold=threshold)
        new = ~preset[lattice.best.starts]
        confidences = lattice.confidences(nodes)[new]
        entities = entities_by_doc(lattice.best.select(new), confidences, layout, self.labels)
        candidates: list = [[] for _ in docs]
        if self.spans_key is not None:
            spans, confidences = lattice.candidates(nodes, self.threshold)
            candidates = entities_by_doc(spans, confidences, layout, self.labels)
        return map(Prediction, entities, candidates)

    def _decode(self, docs: Sequence[Doc]) -> tuple[Layout, Lattice | None, np.ndarray]:
        """Also marks the words that earlier components have settled."""
        layout = layout_of(docs, self.ignore)
        starts, settled, presets = layout.starts, np.zeros(len(layout), dtype=bool), None
        if not layout:
            return layout, None, settled
        if not self.overwrite and any(map(has_presets, docs)):
            marks = np.concatenate([preset_marks(doc) for doc in docs])
            presets = constrain(marks, layout, self._scheme, self.labels)
            starts, settled = presets.starts, presets.known
        lattice = Lattice(*self._read(docs, layout, presets), self._scheme, starts)
        return layout, self._reconsider(docs, layout, lattice), settled

    def _reconsider(self, docs: Sequence[Doc], layout: Layout, lattice: Lattice) -> Lattice:
        return lattice

    def set_annotations(self, docs: Iterable[Doc], scores: list[Prediction]) -> None:
        register_confidence()  # a pickled component is never constructed
        for doc, prediction in zip(docs, scores, strict=True):
            write_entities(doc, prediction.entities, overwrite=self.overwrite)
            if self.spans_key is not None:
                write_candidates(doc, prediction.candidates, self.spans_key)
