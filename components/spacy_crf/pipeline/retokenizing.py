"""The tokens that a recognizer reads, where they are not those of the Doc that it is given."""

from collections import Counter
from collections.abc import Collection, Iterable, Iterator, Sequence
from typing import Any, NamedTuple

import numpy as np
from spacy.language import Language
from spacy.tokens import Doc
from spacy.training import Example

from ..confidence import exact_offsets, set_exact_offsets
from ..entities import entities_of, group_of, outermost, set_group
from ..layers.known_states import has_states
from ..text.annotations import edges_in, on_tokens, split_in_place, without_made_up_spaces
from ..text.cuts import Edge, cuts_of, learn_cuts
from ..text.cutting import cut_tokens, inside_tokens, token_edges
from ..text.marks import INLINE, SEAM, Mark, marks_of, set_marks
from ..text.units import trimmed, unit_edges
from .decoding import PredictedEntity, Prediction
from .tokenizer import MarkupTokenizer


class Retokenizer(NamedTuple):
    nlp: Language  # whose tokenizer may yet be replaced
    uses_tokenizer: bool
    rules: tuple[str, ...] = ()  # of text/cuts.py
    # It has learnt from a tokenizer that cuts them, and may since have joined another pipeline.
    needs_units: bool = False
    ignore: tuple[str, ...] = ()  # the kinds of token that the model skips

    @property
    def is_idle(self) -> bool:
        return not (self.uses_tokenizer or self.rules)

    def doc(self, doc: Doc) -> Doc:
        """A Doc of the same text with what this one knows of it, or this one if it will do."""
        if self.is_idle or has_states(doc) or not len(doc):
            return doc
        if not self.uses_tokenizer or self._made(doc):
            return self._cut(doc, doc)
        doc = without_made_up_spaces(doc)
        units = unit_edges(doc.text) if self.needs_units else ()
        return self._cut(doc, self._tokens_of(doc), units)

    def example(self, example: Example) -> Example:
        """The gold gets the same tokens, except that it is also cut where its entities need it."""
        return _with_gold(self.doc(example.predicted), example)

    def cut_example(self, example: Example) -> Example:
        """For one whose tokens are the tokenizer's already, as spaCy has it in training."""
        return self._replace(uses_tokenizer=False).example(example)

    def learn(self, gold: Sequence[Doc]) -> tuple[set[str], list[str]]:
        """The rules that these Docs add, and the words with an edge that no rule finds."""
        edges = [edge for doc in gold for edge in self._edges_in_words(doc)]
        if not edges:
            return set(), []
        tokens = Counter(token.text for doc in gold for token in self._tokens_of(doc))
        rules = learn_cuts(edges, tokens, sum(len(entities_of(doc)) for doc in gold))
        cuts = cuts_of((*self.rules, *sorted(rules)))
        missed = (edge for edge in edges if edge.at not in cuts.in_word(edge.text))
        return rules, [f"{text[:at]}|{text[at:]}" for text, at, _ in missed]

    def placed(self, doc: Doc, prediction: Prediction, is_flat: bool) -> Prediction:
        """On the Doc's own tokens, which are split for it if they are ours to split."""
        if (read := prediction.read) is None:
            return prediction
        starts, ends = (edges.tolist() for edges in edges_in(read, doc))
        entities, candidates = (
            [each._replace(start=starts[each.start], end=ends[each.end - 1]) for each in found]
            for found in (prediction.entities, prediction.candidates)
        )
        edges = [edge for each in (*entities, *candidates) for edge in each[:2]]
        rests_on_tokens = doc.has_annotation("DEP") or doc.tensor.size
        if self._made(doc) and not rests_on_tokens and inside_tokens(doc, edges):
            split_in_place(doc, edges)
        # The entities come last, since a candidate that is widened to the same span gives way.
        candidates = widened(doc, sorted(candidates, key=lambda e: -e.confidence), False)
        entities = widened(doc, sorted(entities, key=lambda e: e.start - e.end), is_flat)
        return Prediction(entities, candidates)

    def _made(self, doc: Doc) -> bool:
        return isinstance(tokenizer := self.nlp.tokenizer, MarkupTokenizer) and tokenizer.made(doc)

    def _tokens_of(self, doc: Doc) -> Doc:
        tokens = self.nlp.tokenizer(text := doc.text)
        return tokens if tokens.text == text else doc  # Korean's segmenter drops line breaks

    def _cut(self, doc: Doc, tokens: Doc, units: Iterable[int] = ()) -> Doc:
        cuts = list(cuts_of(self.rules)(tokens, self.ignore)) if self.rules and len(doc) else []
        offsets, seams = [*units, *cuts], _markup_at(tokens, cuts)
        if tokens is doc and not (seams or (offsets and inside_tokens(doc, offsets))):
            return doc
        return set_marks(on_tokens(doc, tokens, offsets), seams)

    def _edges_in_words(self, gold: Doc) -> Iterator[Edge]:
        text = gold.text
        spans = [trimmed(text, span.start_char, span.end_char) for span in entities_of(gold)]
        starts, ends = {start for start, _ in spans}, {end for _, end in spans}
        if touching := [at for at in starts | ends if at and _is_visible(text[at - 1 : at + 1])]:
            tokens = self._tokens_of(gold)
            for number, offsets in inside_tokens(tokens, touching).items():
                token = tokens[number]
                yield from (Edge(token.text, at - token.idx, at in ends) for at in offsets)


def _markup_at(doc: Doc, cuts: Collection[int]) -> list[Mark]:
    """As in `<b>Ajax</b>fans`, whose parts would be read as one word again."""
    marks, places = marks_of(doc) if cuts else [], set(cuts)
    return [m._replace(norm=SEAM) for m in marks if m.start in places and m.norm == INLINE]


def with_exact_entities(example: Example) -> Example:
    """spaCy scores a copy of each Doc, whose tokens are then no longer ours to split."""
    entities = entities_of(doc := example.predicted)
    exact = [(*exact_offsets(each), each.label_) for each in entities]
    if (cut := cut_tokens(doc, (edge for each in exact for edge in each[:2]))) is doc:
        return example
    spans: Any = [cut.char_span(*each, alignment_mode="expand") for each in exact]
    cut.set_ents(outermost(spans))
    if (group := group_of(doc)) is not None:
        set_group(cut, spans, group.name)
    return Example(cut, example.reference)


def _is_visible(pair: str) -> bool:
    return len(pair) == 2 and not any(map(str.isspace, pair))


def _with_gold(predicted: Doc, example: Example) -> Example:
    if predicted is example.predicted:
        return example
    gold = example.reference
    is_same_text = gold.text == predicted.text  # spaCy lets an Example's whitespace differ
    return Example(predicted, on_tokens(gold, predicted) if is_same_text else gold)


def widened(doc: Doc, exact: Iterable[PredictedEntity], is_flat: bool) -> list[PredictedEntity]:
    """From characters to the tokens that they touch. Of two that then clash, the first is kept."""
    starts, ends = token_edges(doc)
    kept: dict[tuple, tuple[PredictedEntity, PredictedEntity]] = {}
    for each in exact:
        first, stop = np.searchsorted(ends, each.start, "right"), np.searchsorted(starts, each.end)
        wide = each._replace(start=int(first), end=int(max(stop, first + 1)))
        kept.setdefault(wide[:3], (wide, each))
    found = [wide for wide, _ in kept.values()]
    found = outermost(found) if is_flat else sorted(found, key=lambda e: (e.start, -e.end))
    for wide in found:
        extent = int(starts[wide.start]), int(ends[wide.end - 1])
        set_exact_offsets(doc, extent, wide.label, kept[wide[:3]][1][:2])
    return found
