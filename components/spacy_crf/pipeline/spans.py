"""`crf_spans`: a chain of tags for each layer of nested entities, over one pass of the encoder.

The chains are laid end to end, as if each were another copy of the text. So one lattice decodes
and weighs them all, and they share their transitions and their calibration.
"""

import warnings
from collections.abc import Iterable, Sequence
from typing import Any

import numpy as np
from spacy.tokens import Doc
from spacy.training import Example
from spacy.vocab import Vocab
from thinc.api import Model

from ..crf.chain import Chain
from ..crf.lattice import Lattice
from ..crf.schemes import Scheme, Spans
from ..crf.scores import ChainScores, restrict
from ..entities import entities_of
from ..layers.heads import score_words
from ..text.layout import Layout, layout_of
from .annotation import write_nested
from .base import CRFPipe
from .chains import CHAINS, Chains, chains_of
from .constraints import Constraints, has_presets
from .decoding import PredictedEntity, entities_by_doc
from .ner import CRFEntityRecognizer

_KEPT_SCORES = 2**24


class CRFSpanRecognizer(CRFEntityRecognizer):
    """docs/nested.md describes its options."""

    def __init__(
        self,
        vocab: Vocab,
        model: Model,
        *,
        spans_key: str,
        set_ents: bool,
        chains: str,
        max_depth: int,
        **options: Any,
    ):
        if chains not in CHAINS or max_depth < 1:
            raise ValueError(f"`chains` must be one of {CHAINS}, and `max_depth` at least 1.")
        super().__init__(vocab, model, **options)
        self.key, self.set_ents, self.max_depth = spans_key, set_ents, max_depth
        # Initializing lowers the depth to what the training data needs.
        self.cfg.update(chains=chains, depth=max_depth)

    @property
    def _chains(self) -> Chains:
        return chains_of(self.cfg["chains"], self.cfg["scheme"], self.labels, self.cfg["depth"])

    @property
    def _scheme(self) -> Any:
        return self._chains.scheme

    @property
    def _n_tags(self) -> int:
        return self._chains.n_tags

    def _tag_groups(self) -> np.ndarray:
        return Scheme(self.cfg["scheme"], len(self.labels)).groups().repeat(self.cfg["depth"], 0)

    def _labels_in(self, reference: Doc) -> list[str]:
        return [span.label_ for span in entities_of(reference)]

    def _check_nesting(self, examples: list[Example]) -> None:
        depths = [d for eg in examples for d in self._chains.depths(entities_of(eg.reference))]
        if n_lost := sum(depth >= self.max_depth for depth in depths):
            warnings.warn(
                f"'{self.name}' cannot learn {n_lost:,} of {len(depths):,} training spans, which "
                f"lie deeper than `max_depth = {self.max_depth}`.",
                stacklevel=2,
            )
        # With no spans to go by, the labels came from `add_label`.
        self.cfg["depth"] = min(max(depths, default=self.max_depth) + 1, self.max_depth)
        self.model.set_dim("nO", self._n_tags, force=True)

    def _gold(self, examples: list[Example], layout: Layout) -> Constraints:
        return self._chains.gold(examples, layout)

    def get_loss(
        self, examples: Iterable[Example], scores: ChainScores
    ) -> tuple[float, ChainScores]:
        return CRFPipe.get_loss(self, examples, scores)

    def _legal(self, scores: ChainScores) -> ChainScores:
        return scores

    def _of_a_chain(self, scores: ChainScores) -> ChainScores:
        tags = self._chains.tags[0]
        moves = scores.transitions[np.ix_(tags, tags)]
        return super()._legal(
            ChainScores(scores.emissions, moves, scores.start[tags], scores.end[tags])
        )

    def _gold_loss(
        self, examples: list[Example], layout: Layout, scores: ChainScores
    ) -> tuple[float, ChainScores]:
        gold, tags = self._gold(examples, layout), self._chains.tags
        stacked = np.concatenate([scores.emissions[:, own] for own in tags])
        of_chains = self._of_a_chain(scores._replace(emissions=stacked))
        loss, found = self._loss_against(gold, of_chains)
        gradient = ChainScores(*map(np.zeros_like, scores))
        for own, part in zip(tags, np.split(found.emissions, len(tags)), strict=True):
            gradient.emissions[:, own] += part
        gradient.transitions[np.ix_(tags[0], tags[0])] = found.transitions
        gradient.start[tags[0]], gradient.end[tags[0]] = found.start, found.end
        return loss, gradient

    def _decode(self, docs: Sequence[Doc]) -> tuple[Layout, Lattice | None, np.ndarray]:
        layout, chains = layout_of(docs, self.ignore), self._chains
        starts = np.tile(layout.starts, len(chains.tags))
        settled, presets = np.zeros(len(starts), dtype=bool), None
        if not layout:
            return layout, None, settled
        if not self.overwrite and any(map(has_presets, docs)):
            presets = chains.presets(docs, layout)
            starts, settled = presets.starts, presets.known
        scores, of_words = score_words(self.model, list(docs), layout)

        # Every chain asks for the same words, so their scores are kept if there is room.
        fits = len(layout) * chains.n_tags <= _KEPT_SCORES
        kept = (
            np.concatenate(of_words(np.arange(len(layout)))[:, chains.tags].swapaxes(0, 1))
            if fits
            else None
        )

        def emit(rows: np.ndarray) -> np.ndarray:
            if kept is None:
                chain, words = np.divmod(rows, len(layout))
                found = np.empty((len(rows), chains.tags.shape[1]), np.float32)
                for number in np.unique(chain):
                    own = chain == number
                    found[own] = of_words(words[own], chains.tags[number])
            else:
                found = kept.take(rows, axis=0)
            return found if presets is None else restrict(found, presets.permitted(rows))

        return layout, Lattice(emit, self._chain_of(scores), chains.scheme, starts), settled

    def _new_chain(self, scores: ChainScores) -> Chain:
        return Chain.of(self._of_a_chain(scores))

    def _in_text(self, spans: Spans, layout: Layout) -> Spans:
        return self._chains.in_text(spans, len(layout))

    def _predict_batch(self, docs: Sequence[Doc]) -> Iterable[Any]:
        layout, lattice, preset = self._decode(docs)
        if lattice is None or not len(lattice.best.starts):
            return [[] for _ in docs]
        new = ~preset[lattice.best.starts]
        confidences = lattice.confidences(lattice.weigh(**self._numbers("calibration")))[new]
        spans = self._in_text(lattice.best.select(new), layout)
        return entities_by_doc(spans, confidences, layout, self.labels)

    def set_annotations(self, docs: Iterable[Doc], scores: list[Any]) -> None:
        for doc, found in zip(docs, scores, strict=True):
            options = {"set_ents": self.set_ents, "overwrite": self.overwrite}
            write_nested(doc, self._without_repeats(found), self.key, **options)

    def _without_repeats(self, found: list[PredictedEntity]) -> list[PredictedEntity]:
        """Two chains may find the same span. With no outer chain, the surer label is the outer."""
        if self.cfg["chains"] == "label":
            found = sorted(found, key=lambda entity: -entity.confidence)
        kept: dict[tuple, PredictedEntity] = {}
        for entity in found:
            kept[entity[:3]] = max(entity, kept.get(entity[:3], entity))
        return list(kept.values())
