"""Finds the passages that stand in more than one document.

A passage is a run of whole sentences or lines, too long to recur by chance as a dateline does.
"""

import re
import unicodedata
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import pairwise
from typing import NamedTuple

import numpy as np
import regex
from spacy.tokens import Doc

MOSTLY = 0.5  # a set with more of another's text than this says nothing of new text
_SHORTEST = 40  # letters and digits, of which one that stands for a syllable counts as three
_BREAK = re.compile(r"(?<=[.!?])\s|[。！？\n]")
_NOT_TELLING = regex.compile(r"[^\p{L}\p{N}]+")
_SYLLABLE = regex.compile(r"[\p{Han}\p{Hiragana}\p{Katakana}]")


class Sentence(NamedTuple):
    start: int
    end: int
    letters: str


def letters_of(text: str) -> str:
    """What is left when case, accents, punctuation and the cuts between tokens are ignored."""
    return _NOT_TELLING.sub("", unicodedata.normalize("NFKD", text.casefold()))


def sentences_of(text: str, starts: Iterable[int]) -> list[Sentence]:
    """Cut at the `starts` that are known, and wherever else a sentence may start."""
    edges = sorted({0, len(text), *starts, *(found.end() for found in _BREAK.finditer(text))})
    found = (Sentence(start, end, letters_of(text[start:end])) for start, end in pairwise(edges))
    return [sentence for sentence in found if sentence.letters]


def sentences_in(doc: Doc) -> list[Sentence]:
    starts = doc.to_array("IDX")[doc.to_array("SENT_START") == 1]
    return sentences_of(doc.text, starts.tolist())


def passages_in(document: Sequence[Sentence]) -> Iterator[tuple[str, range]]:
    """The shortest that starts at each sentence. A document that is shorter still is one."""
    sizes = [len(each.letters) + 2 * len(_SYLLABLE.findall(each.letters)) for each in document]
    ends = np.cumsum([0, *sizes])
    stops = ends.searchsorted(ends[:-1] + min(_SHORTEST, ends[-1]))
    for first, stop in enumerate(stops[stops < len(ends)].tolist()):
        yield "".join(each.letters for each in document[first:stop]), range(first, stop)


class Passages:
    """Those of some documents."""

    def __init__(self, documents: Iterable[Sequence[Sentence]]):
        self._known = {passage for each in documents for passage, _ in passages_in(each)}

    def found_in(self, document: Sequence[Sentence]) -> list[Sentence]:
        places = {at for key, own in passages_in(document) if key in self._known for at in own}
        return [document[at] for at in sorted(places)]

    def share_of(self, documents: Sequence[Sequence[Sentence]]) -> float:
        """Of their letters."""
        found = sum(len(s.letters) for each in documents for s in self.found_in(each))
        return found / max(sum(len(s.letters) for each in documents for s in each), 1)


def groups_of(documents: Mapping[str, Sequence[Sentence]], largest: int) -> list[list[str]]:
    """Documents that share passages, as far as no group grows past `largest`. All is sorted."""
    holders: dict[str, set[str]] = defaultdict(set)
    for name, document in documents.items():
        for passage, _ in passages_in(document):
            holders[passage].add(name)
    shared = Counter(frozenset(names) for names in holders.values() if 1 < len(names) <= largest)
    group_of = {name: frozenset([name]) for name in documents}
    for names in sorted(shared, key=lambda names: (-shared[names], sorted(names))):
        if len(joined := frozenset().union(*(group_of[name] for name in names))) <= largest:
            group_of.update(dict.fromkeys(joined, joined))
    return sorted(map(sorted, set(group_of.values())))


def misplaced(
    documents: Sequence[Sequence[Sentence]], sides: Sequence[int], order: Sequence[int]
) -> list[dict[Sentence, int]]:
    """For each document, the sentences that belong on another side than its own, and which.

    A passage belongs where most of its copies are, or else on the first such side in `order`.
    """
    found = [list(passages_in(document)) for document in documents]
    first_side: dict[str, int] = {}
    pairs = [(key, side) for own, side in zip(found, sides, strict=True) for key, _ in own]
    divided = {key for key, side in pairs if first_side.setdefault(key, side) != side}
    copies = Counter(pair for pair in pairs if pair[0] in divided)
    homes = {key: max(order, key=lambda side: copies[key, side]) for key in divided}  # noqa: B023
    return [
        {document[at]: homes[key] for key, run in own if homes.get(key, side) != side for at in run}
        for document, own, side in zip(documents, found, sides, strict=True)
    ]


def sides_of_tokens(doc: Doc, moved: Mapping[Sentence, int], own: int) -> np.ndarray:
    """A token goes with the entity that it is in."""
    starts, sides = doc.to_array("IDX").astype(np.int64), np.full(len(doc), own)
    for sentence, side in moved.items():
        sides[slice(*starts.searchsorted(sentence[:2]))] = side
    for entity in doc.ents:
        sides[entity.start : entity.end] = sides[entity.start]
    return sides
