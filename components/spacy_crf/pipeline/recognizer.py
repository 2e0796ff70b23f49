"""The one class behind `crf_ner`, `crf_spans` and `crf_cascade`."""

import math
import warnings
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from itertools import compress
from typing import Any, Self

import numpy as np
from spacy.language import Language
from spacy.tokens import Doc
from spacy.training import Example
from thinc.api import Model

from ..confidence import register_confidence
from ..crf.chain import Chain
from ..crf.lattice import Lattice
from ..crf.losses import expected_use, soft_loss
from ..crf.packing import Packing, lengths_of
from ..crf.schemes import Scheme
from ..crf.scores import ChainScores, legal
from ..entities import GROUP, entities_of
from ..errors import InputError
from ..layers.heads import keep_tags, score_words
from ..layers.known_states import has_states
from ..text.layout import Layout, layout_of
from .annotation import write_candidates, write_entities, write_nested
from .base import CRFPipe
from .chains import BY_DEPTH, BY_LABEL, FLAT, Chains, chains_of
from .constraints import Constraints, has_presets
from .decoding import Calibration, Decoding, Prediction
from .initialization import (
    listens,
    warn_of_ignored_entities,
    warn_of_missed_edges,
    warn_of_other_tokens,
)
from .retokenizing import Retokenizer, with_exact_entities
from .second_opinion import MIXES, Mix, SecondOpinion
from .teacher_spans import has_teacher_spans, teacher_spans
from .tokenizer import fill_tokenizer_config


@dataclass(frozen=True)
class Nesting:
    """The options that only `crf_spans` has."""

    spans_key: str
    set_ents: bool
    chains: str
    max_depth: int

    def __post_init__(self) -> None:
        if self.chains not in (kinds := (BY_DEPTH, BY_LABEL)) or self.max_depth < 1:
            raise ValueError(f"`chains` must be one of {kinds}, and `max_depth` at least 1.")


class CRFEntityRecognizer(CRFPipe):
    """Training uses its public members: `decode`, `calibration`, `chains` and `keep_labels`."""

    def __init__(
        self,
        nlp: Language,
        model: Model,
        name: str,
        scheme: str,
        overwrite: bool,
        ignore: Iterable[str],
        retokenize: bool,
        scorer: Callable | None,
        *,
        spans_key: str | None = None,
        threshold: float = 0.1,
        nesting: Nesting | None = None,
        second: SecondOpinion | None = None,
    ):
        """Candidates that reach `threshold` are written to the group `spans_key`."""
        if not 0.001 <= threshold <= 1:
            raise ValueError(f"`threshold` must lie between 0.001 and 1, not {threshold}.")
        Scheme(scheme, 0)
        register_confidence()
        super().__init__(nlp.vocab, model, name, overwrite=overwrite, ignore=ignore, scorer=scorer)
        if retokenize and listens(model):
            raise ValueError("A listener is given the Doc's own tokens: set `retokenize = false`.")
        self._retokenizer = Retokenizer(nlp, retokenize)
        self.spans_key, self.threshold = spans_key, threshold
        self.nesting, self.second = nesting, second
        self.cfg["scheme"], self.calibration = scheme, Calibration()
        if nesting:  # initializing lowers the depth to what the training data needs
            self.cfg.update(chains=nesting.chains, depth=nesting.max_depth)
        if second:
            self.cfg.update({name: Mix()._asdict() for name in MIXES})

    @property
    def chains(self) -> Chains:
        cfg = self.cfg
        return chains_of(cfg.get("chains", FLAT), cfg["scheme"], self.labels, cfg.get("depth", 1))

    @property
    def retokenizer(self) -> Retokenizer:
        own, rules = self._retokenizer, tuple(self.cfg.get("cuts", ()))
        units = self.cfg.get("units", False)
        return Retokenizer(own.nlp, own.uses_tokenizer, rules, units, tuple(self.ignore))

    def learn_cuts(self, gold: Sequence[Doc]) -> None:
        """Add the places inside words at which these Docs' entities start or end."""
        rules, missed = (set(), []) if listens(self.model) else self.retokenizer.learn(gold)
        if rules:
            self.cfg["cuts"] = sorted(rules.union(self.retokenizer.rules))
        if getattr(self._retokenizer.nlp.tokenizer, "cuts_units", False):
            self.cfg["units"] = True
        warn_of_missed_edges(missed, self.name)

    @property
    def calibration(self) -> Calibration:
        return Calibration(**self._numbers("calibration"))

    @calibration.setter
    def calibration(self, fitted: Calibration) -> None:
        self.cfg["calibration"] = fitted._asdict()

    def _numbers(self, setting: str) -> dict[str, float]:
        # spaCy's JSON reader can change a float's last digit.
        return {key: round(value, 9) for key, value in self.cfg[setting].items()}

    @property
    def score_prefix(self) -> str:
        return f"spans_{GROUP}" if self.nesting else "ents"

    @property
    def _n_tags(self) -> int:
        return self.chains.n_tags

    def _tag_groups(self) -> np.ndarray:
        return self.chains.tag_groups()

    def keep_labels(self, names: Mapping[str, str]) -> None:
        """Leave a trained model only some labels. Each key is the new name of its value."""
        chains, numbers = self.chains, [self.labels.index(old) for old in names.values()]
        movers = [0] * len(numbers) if chains.kind == BY_LABEL else numbers
        keep_tags(self.model, chains.tags_of(numbers), chains.tags_of(movers))
        self.cfg["labels"] = list(names)
        for label in names:
            self.vocab.strings.add(label)

    @property
    def is_trainable(self) -> bool:
        return self.second is None

    def _check_trainable(self) -> None:
        if self.second:
            raise InputError("A cascade cannot learn. Train its two models, and join them again.")

    def _labels_in(self, reference: Doc) -> list[str]:
        return [entity.label_ for entity in self.chains.entities_in(reference)]

    def _why_no_labels(self, examples: list[Example]) -> str:
        cause = (
            "its training data holds no entities. Give nlp.initialize examples with entities, or "
            "call add_label first."
        )
        if groups := sorted({key for example in examples for key in example.reference.spans}):
            return f"{cause} `spacy-crf convert` reads its span groups: {', '.join(groups)}."
        return cause

    def _initialize(self, examples: list[Example], nlp: Language | None) -> None:
        self.calibration, references = Calibration(), [eg.reference for eg in examples]
        if not has_states(examples[0].predicted):  # or they have been cut, and read
            self.learn_cuts(references)
            warn_of_other_tokens(examples, self.name, self.retokenizer)
        examples = list(map(self.retokenizer.cut_example, examples))
        warn_of_ignored_entities(examples, self.name, self.ignore)
        if self.nesting:
            # With no spans to go by, the labels came from `add_label`.
            deepest = max(self._depths(references), default=self.nesting.max_depth)
            self.cfg["depth"] = min(deepest + 1, self.nesting.max_depth)
            self.model.set_dim("nO", self._n_tags, force=True)
        self.warn_of_deep_entities(references)
        super()._initialize(examples, nlp)

    def _depths(self, docs: Iterable[Doc]) -> list[int]:
        return [depth for doc in docs for depth in self.chains.depths(entities_of(doc))]

    def warn_of_deep_entities(self, docs: Iterable[Doc]) -> None:
        depths, room = self._depths(docs), self.chains.depth
        if not (count := sum(depth >= room for depth in depths)):
            return
        if self.nesting:
            message = (
                f"cannot learn {count:,} of {len(depths):,} training spans, which lie deeper than "
                f"its {room} chain(s). A new model has as many as it needs, up to `max_depth`."
            )
        else:
            message = (
                f"learns only the outermost entities, and not the {count:,} inside them. "
                "`crf_spans` learns all: `spacy-crf init --nested` sets it up."
            )
        warnings.warn(f"'{self.name}' {message}", stacklevel=2)

    def update(self, examples: Iterable[Example], **kwargs: Any) -> dict[str, float]:
        return super().update(map(self.retokenizer.cut_example, examples), **kwargs)

    def score(self, examples: Iterable[Example], **kwargs: Any) -> dict[str, Any]:
        if self.retokenizer.rules:
            examples = list(map(with_exact_entities, examples))
        return super().score(examples, **kwargs)

    def get_loss(
        self, examples: Iterable[Example], scores: ChainScores
    ) -> tuple[float, ChainScores]:
        """Examples with a teacher's spans learn its probabilities, and the rest their entities."""
        examples = list(examples)
        is_taught = np.array(list(map(has_teacher_spans, examples)), dtype=bool)
        total, gradient = 0.0, ChainScores(*map(np.zeros_like, scores))
        for chosen in filter(np.any, [is_taught, ~is_taught]):
            rows = chosen.repeat(list(map(len, examples)))
            theirs = scores._replace(emissions=scores.emissions[rows])
            loss, part = super().get_loss(compress(examples, chosen), theirs)
            total += loss
            gradient.emissions[rows] = part.emissions
            for whole, share in zip(gradient[1:], part[1:], strict=True):
                whole += share
        return total, gradient

    def _loss(
        self, examples: list[Example], layout: Layout, scores: ChainScores
    ) -> tuple[float, ChainScores]:
        chains = self.chains
        stacked = self._of_a_chain(scores._replace(emissions=chains.stack(scores.emissions)))
        if has_teacher_spans(examples[0]):
            packing = Packing(lengths_of(np.tile(layout.starts, len(chains))))
            spans = chains.in_chains(*teacher_spans(examples, layout, self.labels), len(layout))
            loss, found = soft_loss(stacked, expected_use(*spans, chains.scheme, packing), packing)
        else:
            loss, found = super()._loss(examples, layout, stacked)
        return loss, chains.unstack(found, scores)

    def _gold(self, examples: list[Example], layout: Layout) -> Constraints:
        return self.chains.gold(examples, layout)

    def _of_a_chain(self, scores: ChainScores) -> ChainScores:
        shared = self.chains.shared(scores)
        return legal(shared, self.chains.scheme) if self.model.attrs["crf"] else shared

    def _new_chain(self, scores: ChainScores) -> Chain:
        return Chain.of(self._of_a_chain(scores))

    def decode(self, docs: Sequence[Doc]) -> Decoding | None:
        """None if the Docs have no word that the model reads."""
        if not (layout := layout_of(docs, self.ignore)):
            return None
        chains, (scores, of_words) = self.chains, score_words(self.model, list(docs), layout)
        emit = chains.emit(of_words, len(layout))
        if not self.overwrite and any(map(has_presets, docs)):
            presets = chains.presets(docs, layout)
            emit, starts, settled = presets.applied_to(emit), presets.starts, presets.known
        else:
            starts = np.concatenate([layout.starts] * len(chains))
            settled = np.zeros(len(starts), dtype=bool)
        lattice = Lattice(emit, self._chain_of(scores), chains.scheme, starts)
        first = Decoding(docs, layout, chains, lattice, settled)
        if not (self.second and self.second.ask_below):
            return first
        mix = Mix(**self._numbers(self.second.mix_name))
        return self.second.ask(first, self.calibration).mixed_into(first, mix)

    def _predict_batch(self, docs: Sequence[Doc]) -> list[Prediction]:
        read = list(map(self.retokenizer.doc, docs))
        found, threshold = self.decode(read), None if self.spans_key is None else self.threshold
        if found is None or not (len(found.lattice.best.starts) or threshold):
            return [Prediction([], []) for _ in docs]
        triples = zip(found.predictions(self.calibration, threshold), docs, read, strict=True)
        return [each if own is doc else each._replace(read=own) for each, doc, own in triples]

    def set_annotations(self, docs: Iterable[Doc], scores: list[Prediction]) -> None:
        register_confidence()  # a pickled component is never constructed
        for doc, found in zip(docs, scores, strict=True):
            entities, candidates, _ = self._retokenizer.placed(doc, found, not self.nesting)
            if self.nesting:
                key, set_ents = self.nesting.spans_key, self.nesting.set_ents
                write_nested(doc, entities, key, set_ents=set_ents, overwrite=self.overwrite)
            else:
                write_entities(doc, entities, overwrite=self.overwrite)
            if self.spans_key is not None:
                write_candidates(doc, candidates, self.spans_key)

    @property
    def _models(self) -> dict[str, Model]:
        return super()._models | ({"second_model": self.second.model} if self.second else {})

    def _check_settings(self) -> None:
        super()._check_settings()
        temperature, bonus = map(self.cfg["calibration"].get, Calibration._fields)
        if not (0 < temperature < math.inf and math.isfinite(bonus)):
            raise ValueError(f"its calibration is {self.cfg['calibration']}")
        if not all(isinstance(rule, str) for rule in self.cfg.get("cuts", ())):
            raise ValueError(f"its cuts are {self.cfg['cuts']}")
        for name in MIXES if self.second else ():
            if not all(0 < self.cfg[name][key] < math.inf for key in Mix._fields):
                raise ValueError(f"its {name} is {self.cfg[name]}")

    def prepare(self) -> Self:
        fill_tokenizer_config(self._retokenizer.nlp)
        if self.second:  # it is shown the words that the first model reads
            self.second.model.get_ref("tok2vec").attrs["settings"]["ignore"] = list(self.ignore)
        return super().prepare()


def recognizers_in(nlp: Language) -> dict[str, CRFEntityRecognizer]:
    pipes: list[tuple[str, Any]] = nlp.pipeline
    return {name: pipe for name, pipe in pipes if isinstance(pipe, CRFEntityRecognizer)}
