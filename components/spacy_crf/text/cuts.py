"""Learns where a corpus's entities start and end inside words, and finds such places in any text.

A rule names the kinds of character at a seam, as `digit|lower`, or a word's beginning or ending.
A cut only lets an entity end there: the model decides whether one does.
"""

import functools
import zlib
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from spacy.tokens import Doc

from .cutting import token_edges
from .junctions import LONGEST_PART, SYLLABLES, WORD, is_seam, junction, parts_at
from .layout import layout_of
from .words import SOFT_HYPHEN, Kind

# A rule must hit an edge with one cut in ten. The more edges it has, the more misses it is allowed,
# up to one hit in a hundred cuts.
_CUTS_FOR_AN_EDGE, _MOST_EDGES_COUNTED = 10, 10
# Where this share of the entities has an ending that was seen once, new text will have new ones.
_MANY_SINGLES = 0.03
_CACHED_CHUNKS = 50_000


class Edge(NamedTuple):
    """One of an entity, inside a token."""

    text: str  # of the token
    at: int
    is_end: bool


class Cuts:
    def __init__(self, rules: Iterable[str]):
        self._rules = frozenset(rules)
        self._in_short = functools.lru_cache(_CACHED_CHUNKS)(self.in_word)

    def __call__(self, doc: Doc, ignore: Iterable[str]) -> Iterator[int]:
        """Offsets in its text. Only the words that a model reads are cut, and as it reads them."""
        layout, text = layout_of([doc], ignore), doc.text
        starts, ends = (edges.tolist() for edges in token_edges(doc))
        columns = layout.first_token, layout.last_token, layout.form_of
        for first, last, number in zip(*(column.tolist() for column in columns), strict=True):
            written = text[starts[first] : ends[last]]
            if first == last and SOFT_HYPHEN not in written:
                yield from (starts[first] + at for at in self._in_any(written))
                continue
            form = layout.forms[number]
            spellings = {form, form.replace("-", "")}  # a hyphen at a line's end may be no part
            if counts := {_n_letters(s[:at]) for s in spellings for at in self._in_any(s)} - {0}:
                parts = (at for at in range(first, last + 1) if layout.kinds[at] < Kind.SPACE)
                places = (at for part in parts for at in range(starts[part], ends[part]))
                letters = [at for at in places if text[at].isalnum()]
                if len(letters) == _n_letters(form):  # not so with a lost ligature
                    yield from (letters[count - 1] + 1 for count in counts)

    def _in_any(self, text: str) -> tuple[int, ...]:
        return self._in_short(text) if len(text) <= LONGEST_PART else self.in_word(text)

    def in_word(self, text: str) -> tuple[int, ...]:
        return tuple(at for at, rule in _all_rules(text) if rule in self._rules)


cuts_of = functools.lru_cache(maxsize=8)(Cuts)


def learn_cuts(edges: Sequence[Edge], tokens: Counter[str], n_entities: int) -> set[str]:
    """`tokens` counts all those of the corpus."""
    made: Counter[str] = Counter()
    for text, count in tokens.items():
        for _, rule in _all_rules(text):
            made[rule] += count

    def that_pay(hits: Counter[str]) -> set[str]:
        allowed = {r: n * min(n, _MOST_EDGES_COUNTED) * _CUTS_FOR_AN_EDGE for r, n in hits.items()}
        return {rule for rule in hits if rule and made[rule] <= allowed[rule]}

    rules = that_pay(Counter(_seam(e) for e in edges if is_seam(junction(e.text, e.at))))
    edges = [edge for edge in edges if _seam(edge) not in rules]
    affixes, singles = Counter(map(_affix, edges)), defaultdict[str, int](int)
    for edge in edges:
        if junction(edge.text, edge.at)[1] in SYLLABLES:
            singles[_seam(edge)] += affixes[_affix(edge)] == 1 or not _affix(edge)
    rules |= {seam for seam, count in singles.items() if count >= _MANY_SINGLES * n_entities}
    affixes = Counter(_affix(edge) for edge in edges if _seam(edge) not in rules)
    for rule in that_pay(affixes):
        # In the other letter case too, unless ordinary words have it.
        twin = rule[0].swapcase() + rule[1:]
        rules |= {rule, twin} if made[twin] <= affixes[rule] else {rule}
    return rules


def _n_letters(text: str) -> int:
    return sum(map(str.isalnum, text))


def _all_rules(text: str) -> Iterator[tuple[int, str]]:
    """Each place in a text without spaces, with each rule that would cut there."""
    for at in range(1, len(text)):
        yield at, "|".join(junction(text, at))
    for word in WORD.finditer(text):
        for at in range(1, len(word[0]) if len(word[0]) <= LONGEST_PART else 0):
            for is_end in False, True:
                yield word.start() + at, _rule_for(word[0][:at], word[0][at:], is_end)


def _seam(edge: Edge) -> str:
    return "|".join(junction(edge.text, edge.at))


def _affix(edge: Edge) -> str:
    head, tail = parts_at(edge.text, edge.at)
    return head and _rule_for(head, tail, edge.is_end)


def _rule_for(head: str, tail: str, is_end: bool) -> str:
    """It has a capital if the word has. The letters are hashed, as a model holds no words."""
    side, letters = ("ending", tail) if is_end else ("beginning", head)
    digest = zlib.crc32(letters.lower().encode())
    return f"{side.title() if head[0].isupper() else side} {digest:08x}"
