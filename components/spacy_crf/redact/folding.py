"""A text without case, accents and character references, in which a name has one spelling."""

import html
import re
import unicodedata
from bisect import bisect_left
from functools import lru_cache
from typing import NamedTuple

import regex

_LETTER = r"\p{L}\p{M}*|&[A-Za-z]{1,2}(?:acute|grave|uml|circ|tilde|cedil|ring|slash|lig);"
# Any other reference is matched first, so that its name is no word.
_WORD = regex.compile(rf"((?:{_LETTER})+)|&\w+;")
_LATIN_MARKS = re.compile("[\u0300-\u036f]")


class Word(NamedTuple):
    start: int
    end: int
    folded: str


@lru_cache(maxsize=2**16)
def fold(text: str) -> str:
    return _LATIN_MARKS.sub("", unicodedata.normalize("NFKD", html.unescape(text))).casefold()


class Words:
    """Runs of letters. Digits and underscores divide them, as in anke_dewit2."""

    def __init__(self, text: str):
        self.all = [
            Word(found.start(), found.end(), fold(found[0]))
            for found in _WORD.finditer(text)
            if found[1]
        ]
        self._starts = [word.start for word in self.all]

    def within(self, start: int, end: int) -> list[Word]:
        return self.all[bisect_left(self._starts, start) : bisect_left(self._starts, end)]
