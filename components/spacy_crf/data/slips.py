"""Tells a span's edge that was meant to lie inside a word from a slip of the mouse."""

from collections import Counter, defaultdict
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
_MOST_ONE_LETTER_ENDINGS = 3  # a language has few, and offsets that are off by one give many
_MOST_SLIPS = 0.2  # for each edge that has no pattern. Past that, the offsets have drifted


class _Edge(NamedTuple):
    document: int
    at: int
    name: str
    rest: str  # of its word: "-fans" after it, or "anti-" before it
    words: str  # the name, and the rest of its words
    is_adrift: bool  # its span starts inside one word, and ends inside another

    @property
    def is_short(self) -> bool:
        """In a script without capitals, one letter is often a word."""
        return len(self._letters) < _SHORTEST_WORD and not self._is_caseless

    @property
    def is_one_letter(self) -> bool:
        """Arabic has five that are written before a name."""
        return len(self._letters) == 1 and (self.rest[0] == "-" or not self._is_caseless)

    @property
    def _letters(self) -> str:
        return self.rest.strip("-")

    @property
    def _is_caseless(self) -> bool:
        return self.rest == self.rest.swapcase() and any(map(str.isalpha, self.rest))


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
            doubtful += _edges_of(number, text, start, end, inner)
            if inner.isdisjoint((start, end)):
                whole_names.add(text[start:end])
    for edge in _with_a_pattern(doubtful, whole_names, n_spans):
        meant[edge.document].add(edge.at)
    return meant


def _edges_of(number: int, text: str, start: int, end: int, inner: set[int]) -> Iterator[_Edge]:
    """None that parts a letter from its combining sign."""
    before = parts_at(text, start)[0] if start in inner else ""
    after = parts_at(text, end)[1] if end in inner else ""
    name = text[start:end]
    is_adrift = inner.issuperset((start, end)) and len(name.split()) > 1
    for at, rest in (start, f"{before}-"), (end, f"-{after}"):
        if at in inner and junction(text, at)[1] != "mark":
            yield _Edge(number, at, name, rest.lower(), before + name + after, is_adrift)


def _in_words(doc: Doc, offsets: set[int]) -> Iterator[int]:
    for token, inner in inside_tokens(doc, offsets).items():
        if doc[token].norm_ not in (INLINE, BORDER):
            yield from inner


def _is_natural(text: str, at: int) -> bool:
    kinds = junction(text, at)
    return is_seam(kinds) or kinds[1] in SYLLABLES


def _with_a_pattern(edges: list[_Edge], whole_names: set[str], n_spans: int) -> list[_Edge]:
    """The other spans speak for an edge if they mark its name, and against it if its word."""
    kept = [edge for edge in edges if edge.name in whole_names]
    votes, slips, unproven = Counter(edge.rest for edge in kept), 0, []
    vouched, names = set(votes), defaultdict(set)
    for edge in edges:
        names[edge.rest].add(edge.name)
        if edge.name in whole_names:
            continue
        if edge.words in whole_names or (edge.is_adrift and edge.rest not in vouched):
            votes[edge.rest], slips = votes[edge.rest] - 1, slips + 1
        else:
            unproven.append(edge)
    is_off_by_one = len({e.rest for e in edges if e.is_one_letter}) > _MOST_ONE_LETTER_ENDINGS
    enough, others = _NAMES_FOR_A_PATTERN if n_spans > _SPANS_OF_A_SMALL_FILE else 2, []
    for edge in unproven:
        if votes[edge.rest] < (1 if is_off_by_one and (edge.is_short or edge.is_one_letter) else 0):
            slips += 1
        elif len(names[edge.rest]) >= enough:
            kept.append(edge)
        elif not edge.is_short:
            others.append(edge)
    # Compounds end in all kinds of words, so it is only their number that shows a pattern.
    is_a_pattern = len(others) >= _RARE * n_spans and slips <= _MOST_SLIPS * len(others)
    return kept + others if is_a_pattern else kept
