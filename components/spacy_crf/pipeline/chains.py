"""Which chain of `crf_spans` holds which span."""

import functools
from collections.abc import Iterable, Iterator, Sequence
from itertools import compress
from typing import Any

import numpy as np
from spacy.tokens import Doc, Span
from spacy.training import Example

from ..crf.schemes import Scheme, Spans
from ..entities import entities_of, in_layers, unknown_characters, unknown_tokens
from ..text.layout import Layout
from .constraints import (
    BEGIN,
    INSIDE,
    MISSING,
    OUTSIDE,
    Constraints,
    constrain,
    preset_marks,
    same_tokens,
)

CHAINS = "depth", "label"


class Chains:
    """One for each depth, with all labels; or one for each label at each depth of its own."""

    def __init__(self, kind: str, scheme: str, labels: tuple[str, ...], depth: int):
        whole = Scheme(scheme, len(labels))
        groups = [range(len(labels))] if kind == "depth" else [[n] for n in range(len(labels))]
        self.scheme = whole if kind == "depth" else Scheme(scheme, 1)
        self._by_label, self._depth, self._labels = kind == "label", depth, labels
        # Each chain's labels, and its tags among the model's. A new label renumbers none of them.
        self._numbers = np.array([group for _ in range(depth) for group in groups], np.intp)
        own = [np.flatnonzero(np.isin(whole.label, [-1, *group])) for group in groups]
        self.tags = np.array([tags * depth + layer for layer in range(depth) for tags in own])
        self.n_tags = whole.n_tags * depth

    def _placed(self, spans: Iterable[Span]) -> Iterator[tuple[int, int, Span]]:
        """Each with its depth and its chain, which is beyond the last for one that is too deep."""
        groups: dict[int, list[Span]] = {}
        for span in spans:
            is_own = self._by_label and span.label_ in self._labels
            groups.setdefault(self._labels.index(span.label_) if is_own else 0, []).append(span)
        for number, group in groups.items():
            for depth, layer in enumerate(in_layers(group)):
                chain = depth * len(self.tags) // self._depth + number
                yield from ((depth, chain, span) for span in layer)

    def depths(self, spans: Iterable[Span]) -> list[int]:
        return [depth for depth, _, _ in self._placed(spans)]

    def in_text(self, spans: Spans, n_words: int) -> Spans:
        """From the rows and labels of the chains to the words and the component's labels."""
        chain, starts = np.divmod(spans.starts, n_words)
        return Spans(starts, starts + spans.ends - spans.starts, self._numbers[chain, spans.labels])

    def gold(self, examples: list[Example], layout: Layout) -> Constraints:
        return self._constrain(list(map(self._gold_marks, examples)), layout)

    def presets(self, docs: Sequence[Doc], layout: Layout) -> Constraints:
        """A preset entity holds in the chain that would have found it. All else is open."""
        marks = []
        for doc in docs:
            blocked = (found := preset_marks(doc))[:, 1] == 0
            marks.append(
                self._marks(doc.ents, np.where(blocked & (found[:, 0] > 0), OUTSIDE, MISSING))
            )
        return self._constrain(marks, layout)

    def _gold_marks(self, example: Example) -> np.ndarray:
        spans: Any = entities_of(example.reference)
        unknown = unknown_tokens(example.reference)
        # Where nothing is known to be outside, an entity may also hold others that nobody marked.
        unknown |= unknown.any() and OUTSIDE not in example.reference.to_array("ENT_IOB")
        if not same_tokens(example):
            starts, lengths = example.predicted.to_array(["IDX", "LENGTH"]).astype(np.intp).T
            doubts = unknown_characters(example.reference, unknown)
            moved = [example.predicted.char_span(s.start_char, s.end_char, s.label) for s in spans]
            for span in compress(spans, (each is None for each in moved)):
                doubts[span.start_char : span.end_char] = True
            counts, spans = np.append(0, doubts.cumsum()), [s for s in moved if s is not None]
            unknown = counts.take(starts + lengths, mode="clip") > counts.take(starts, mode="clip")
        return self._marks(spans, np.where(unknown, MISSING, OUTSIDE))

    def _marks(self, spans: Iterable[Span], rest: np.ndarray) -> np.ndarray:
        """(chains, tokens, 2), as `constrain` takes them."""
        marks = np.zeros((len(self.tags), len(rest), 2), np.uint64)
        marks[:, :, 0] = rest
        for _, chain, span in self._placed(spans):
            if chain < len(marks) and len(span):
                marks[chain, span.start : span.end] = INSIDE, span.label
                marks[chain, span.start, 0] = BEGIN
        return marks

    def _constrain(self, marks: list[np.ndarray], layout: Layout) -> Constraints:
        parts = [
            constrain(own, layout, self.scheme, [self._labels[number] for number in numbers])
            for own, numbers in zip(np.concatenate(marks, axis=1), self._numbers, strict=True)
        ]
        tags, starts, _ = zip(*parts, strict=True)
        return Constraints(np.concatenate(tags), np.concatenate(starts), self.scheme.may_start)


chains_of = functools.lru_cache(maxsize=32)(Chains)
