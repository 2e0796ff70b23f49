"""A text without case, accents and character references, in which a name has one spelling."""

import html
import re
import unicodedata
from bisect import bisect_left
from collections.abc import Iterator, Sequence
from functools import lru_cache
from typing import NamedTuple

import regex

_REFERENCE = (
    r"&(?:[A-Za-z]{1,2}(?:acute|grave|uml|circ|tilde|cedil|ring|slash|lig)"
    r"|#(?:19[2-9]|[2-9]\d\d)|#[xX](?:[c-fC-F]|1[0-9a-fA-F])[0-9a-fA-F]);"
)
# In a script with no spaces, each character counts as a word. Other references are no words.
_UNSPACED = r"[\p{Han}\p{Hiragana}\p{Katakana}\p{Thai}]"
_WORD = regex.compile(rf"({_UNSPACED}|(?:(?!{_UNSPACED})\p{{L}}\p{{M}}*|{_REFERENCE})+)|&\w+;")
_HYPHENATION = re.compile(r"[-‐\u00ad][ \t]*[\r\n]\s*|\u00ad")
_LATIN_MARKS = re.compile("[\u0300-\u036f]")
_UNACCENTED = str.maketrans("øłđðı", "olddi") | str.maketrans({"æ": "ae", "œ": "oe", "þ": "th"})
_WRITTEN_OUT = str.maketrans({"ä": "ae", "ö": "oe", "ü": "ue", "ø": "oe", "å": "aa"})


class FoldedWord(NamedTuple):
    start: int
    end: int
    folded: str


@lru_cache(maxsize=2**16)
def fold(text: str) -> str:
    bare = _LATIN_MARKS.sub("", unicodedata.normalize("NFKD", html.unescape(text)))
    return bare.casefold().translate(_UNACCENTED)


def spellings(word: str) -> set[str]:
    """Müller is Muller, and in an address also Mueller."""
    composed = unicodedata.normalize("NFC", html.unescape(word)).lower()
    return {fold(word), fold(composed.translate(_WRITTEN_OUT))}


def rejoined(text: str, words: Sequence[FoldedWord]) -> Iterator[FoldedWord]:
    """Those that hyphenation may have cut, as in a PDF. Their pieces may be words too."""
    pieces = list(words[:1])
    for word in [*words[1:], None]:
        if word and _HYPHENATION.fullmatch(text, pieces[-1].end, word.start):
            pieces.append(word)
            continue
        if len(pieces) > 1:
            yield FoldedWord(pieces[0].start, pieces[-1].end, "".join(p.folded for p in pieces))
        pieces = [word] if word else []


class Words:
    """Runs of letters. Digits and underscores divide them, as in anke_dewit2."""

    def __init__(self, text: str):
        self.all = [
            FoldedWord(found.start(), found.end(), fold(found[0]))
            for found in _WORD.finditer(text)
            if found[1]
        ]
        self._starts = [word.start for word in self.all]

    def within(self, start: int, end: int) -> list[FoldedWord]:
        return self.all[bisect_left(self._starts, start) : bisect_left(self._starts, end)]
