"""Tells a span's edge that was meant to lie inside a word from a slip of the mouse."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from spacy.tokens import Doc

from ..text.cutting import inside_tokens
from ..text.junctions import SYLLABLES, is_seam, junction, parts_at
from ..text.marks import BORDER, INLINE
from .annotations import Annotation

_NAMES_FOR_A_PATTERN = 3  # that have the same letters left over. In a small file, two
_SPANS_OF_A_SMALL_FILE = 100
_RARE = 0.05  # of the spans
_SHORTEST_WORD = 3  # a slip seldom leaves more letters over
_MOST_ONE_LETTER_ENDINGS = 3


class _Edge(NamedTuple):
    document: int
    at: int
    name: str
    rest: str  # of its word: "-fans" after it, or "anti-" before it

    @property
    def is_short(self) -> bool:
        """In a script without capitals, one letter is often a word."""
        letters = self.rest.strip("-")
        is_caseless = letters == letters.swapcase() and any(map(str.isalpha, letters))
        return len(letters) < _SHORTEST_WORD and not is_caseless


def meant_edges(annotations: Sequence[Annotation], docs: Sequence[Doc]) -> list[set[int]]:
    """For each Doc, the offsets at which its tokens are to give way to the spans."""
    meant: list[set[int]] = [set() for _ in docs]
    doubtful: list[_Edge] = []
    whole_names, n_spans = set(), 0
    for number, (annotation, doc) in enumerate(zip(annotations, docs, strict=True)):
        text, spans = annotation.text, [mark[:2] for mark in annotation.marks if mark.label]
        starts, ends = {start for start, _ in spans}, {end for _, end in spans}
        inner = set(_in_words(doc, starts | ends))
        meant[number] = {at for at in inner if _is_natural(text, at)} | (starts & ends & inner)
        inner -= meant[number]
        n_spans += len(spans)
        for start, end in spans:
            name = text[start:end]
            if start in inner:
                doubtful.append(_Edge(number, start, name, f"{parts_at(text, start)[0].lower()}-"))
            if end in inner:
                doubtful.append(_Edge(number, end, name, f"-{parts_at(text, end)[1].lower()}"))
            if inner.isdisjoint((start, end)):
                whole_names.add(name)
    for edge in _with_a_pattern(doubtful, whole_names, n_spans):
        meant[edge.document].add(edge.at)
    return meant


def _in_words(doc: Doc, offsets: set[int]) -> Iterator[int]:
    for token, inner in inside_tokens(doc, offsets).items():
        if doc[token].norm_ not in (INLINE, BORDER):
            yield from inner


def _is_natural(text: str, at: int) -> bool:
    kinds = junction(text, at)
    return is_seam(kinds) or kinds[1] in SYLLABLES


def _with_a_pattern(edges: list[_Edge], whole_names: set[str], n_spans: int) -> list[_Edge]:
    short = [edge for edge in edges if edge.is_short]
    letters = {edge.rest for edge in short if len(edge.rest.strip("-")) == 1}
    if 2 * len(short) > n_spans and len(letters) > _MOST_ONE_LETTER_ENDINGS:
        return []  # the offsets are off by one
    names = defaultdict(set)
    for edge in edges:
        names[edge.rest].add(edge.name)
    kept, others = [], []
    enough = _NAMES_FOR_A_PATTERN if n_spans > _SPANS_OF_A_SMALL_FILE else 2
    for edge in edges:
        if edge.name in whole_names or len(names[edge.rest]) >= enough:
            kept.append(edge)
        elif not edge.is_short:
            others.append(edge)
    # Compounds end in all kinds of words, so it is only their number that shows a pattern.
    return kept + others if len(others) >= _RARE * n_spans else kept
