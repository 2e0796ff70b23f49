"""Finds the words that a line break, a tag or the debris of a PDF cuts in two.

Each search goes from the last word to the first, so a part may be one that the caller has joined.
"""

from collections.abc import Callable, Iterator
from typing import NamedTuple

import numpy as np
import regex
from spacy.strings import get_string_id
from spacy.tokens import Token
from spacy.vectors import Vectors

from .words import LIGATURES, LOST_LIGATURE, SOFT_HYPHEN, Kind

_SHORTEST_WORD = 4  # a vector table has nearly every shorter string
_IS_CUT = regex.compile(r"\p{L}\p{Ll}")
_GOES_ON = regex.compile(r"\p{Ll}|-\p{L}")


class Tokens(NamedTuple):
    """Those of a batch. The functions take a token's number."""

    kinds: np.ndarray
    doc_of: np.ndarray
    form: Callable[[int], str]
    token: Callable[[int], Token]


Join = tuple[int, int, str]  # the first token, the last, and the word


def joins_over_markup(tokens: Tokens, has_space: np.ndarray) -> Iterator[Join]:
    """Such as `Ant<wbr>werpen` and `<i>Noord</i>-Holland`."""
    kinds = tokens.kinds
    touches = (has_space[:-1] == 0) & (tokens.doc_of[1:] == tokens.doc_of[:-1])
    cut = touches & (kinds[:-1] <= Kind.OPEN_COMPOUND.value) & (kinds[1:] == Kind.MARKUP.value)
    for first in cut.nonzero()[0][::-1].tolist():
        last, head, tail = first, tokens.form(first), ""
        while tail in ("", "-") and last < len(touches) and touches[last]:
            last += 1
            form = tokens.form(last)  # whitespace has none, and a dash's is a hyphen
            if kinds[last] == Kind.WORD and (form != "-" or tokens.token(last).text == "-"):
                tail += form
            elif kinds[last] != Kind.MARKUP or not form:
                break
        if head[-1].isalnum() and _GOES_ON.match(tail):
            yield first, last, head + tail


def joins_over_debris(tokens: Tokens) -> Iterator[Join]:
    """Those with a soft hyphen that has strayed from its word, or with a lost ligature."""
    kinds, doc_of = tokens.kinds, tokens.doc_of
    (others,) = ((kinds != Kind.SPACE.value) & (kinds != Kind.LINE_BREAK.value)).nonzero()
    pairs = np.stack([others[:-1], others[1:]], axis=1)[np.diff(others) > 1]
    for first, last in pairs[::-1].tolist():
        are_words = kinds[first] == Kind.WORD.value and kinds[last] <= Kind.OPEN_COMPOUND.value
        head, tail = tokens.form(first), tokens.form(last)
        if not (are_words and doc_of[first] == doc_of[last] and _IS_CUT.match(head[-1] + tail)):
            continue
        left, *between, right = map(tokens.token, range(first, last + 1))
        gap = left.whitespace_ + "".join(token.text_with_ws for token in between)
        if gap == LOST_LIGATURE:
            words, known = [head + each + tail for each in LIGATURES], left.vocab.vectors.key2row
            yield first, last, next((w for w in words if get_string_id(w) in known), words[0])
        elif SOFT_HYPHEN in gap + right.text[0] and f"{SOFT_HYPHEN} " not in gap:  # or a bullet
            yield first, last, head + tail


def joins_over_lines(tokens: Tokens, borders: np.ndarray) -> Iterator[Join]:
    """Those with a hyphen at the end of a line."""
    kinds, doc_of = tokens.kinds, tokens.doc_of
    wrapped = (kinds[:-2] == Kind.OPEN_COMPOUND.value) & (kinds[1:-1] == Kind.LINE_BREAK.value)
    for first in wrapped.nonzero()[0][::-1].tolist():
        last = first + 2
        while last + 1 < len(kinds) and kinds[last] == Kind.MARKUP:  # a quoted reply's ">"
            last += 1
        is_word = kinds[last] <= Kind.OPEN_COMPOUND and doc_of[last] == doc_of[first]
        if is_word and not borders[first + 1 : last + 1].any():
            head, tail, token = tokens.form(first), tokens.form(last), tokens.token(last)
            if word := _unwrapped(head, tail, token.is_stop, token.vocab.vectors):
                yield first, last, word


def _unwrapped(head: str, tail: str, is_stop_word: bool, vectors: Vectors) -> str | None:
    """The word, with a compound's hyphen and without a typesetter's. Only vectors can tell which.

    None for two words, as in "Oost- en West-Vlaanderen".
    """

    def is_known(word: str) -> bool:
        return len(word) >= _SHORTEST_WORD and get_string_id(word) in vectors.key2row

    stem = head.removesuffix("-")
    if is_stop_word:
        return stem + tail if is_known(stem + tail) and not is_known(stem) else None
    if not (vectors.key2row and stem[-1:].islower() and tail[:1].islower()):
        return head + tail
    is_compound = is_known(head + tail) or (is_known(tail) and not is_known(stem + tail))
    return head + tail if is_compound else stem + tail
