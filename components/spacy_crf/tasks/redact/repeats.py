"""Finds the other places in a record where its hidden names stand."""

import re
from collections import defaultdict
from collections.abc import Collection, Iterator
from functools import cached_property
from typing import NamedTuple, Protocol
from urllib.parse import unquote

import regex

from .folding import FoldedWord, Words, fold, rejoined, spellings

_CHUNK = re.compile(r"""(?:https?://|www\.)[^\s<>"]+|[^\s<>"()\[\]{},;|]+""")
_ADDRESS = re.compile(
    r"@|^[#/]\w|^[~.]+/|://|\\\w|\w\.[^\W\d_]{2,}/|\w\.(?:[a-z]{2,4}|[A-Z]{3,4})$|/[a-z][\w.-]*+/"
)
_ATTRIBUTE = re.compile(r"[\w-]*='?|'")
_SHORTEST_LOGIN = 5
_SHORTEST_INSIDE = 3  # letters, of a name that is looked for inside an address's words
_LONGEST_PHRASE = 8  # words
_HANGUL, _LONGEST_STEM = regex.compile(r"\p{Hangul}"), 20
_CAPITALISED = regex.compile(r"\p{Lu}[\p{Ll}\p{M}]+")
_STARTS_A_SENTENCE = re.compile(r"""(^|[.!?:\n])[\s"'“‘(-]*$""")


class Hidden(NamedTuple):
    start: int
    end: int
    label: str


class Searched(Protocol):
    text: str
    words: Words

    def is_ruled_out(self, word: int) -> bool: ...


def addresses_in(text: str) -> Iterator[tuple[int, int]]:
    """E-mail addresses, URLs, paths and handles."""
    for chunk in _CHUNK.finditer(text):
        address = chunk[0].rstrip(".!?:',;")
        if address.count(")") > address.count("("):
            address = address.removesuffix(")")
        if _ADDRESS.search(address):
            start = chunk.start() + (quoted.end() if (quoted := _ATTRIBUTE.match(address)) else 0)
            yield start, chunk.start() + len(address)


class HiddenNames:
    """Each table gives the label."""

    def __init__(self, stop_words: Collection[str]):
        self._stop_words = stop_words
        self._parts: dict[str, str] = {}  # hidden wherever they stand
        self._phrases: dict[tuple[str, ...], str] = {}
        self._lengths: dict[str, set[int]] = defaultdict(set)  # of the phrases with this first word
        self._logins: dict[str, str] = {}  # hidden as whole words
        # Such as "May" and "Ben" are hidden only with their capital. If a word follows them in the
        # name, as in "De Wit", that must not be the capital of a sentence or a headline.
        self._common: dict[str, tuple[str, bool]] = {}

    def add(self, text: str, name: list[FoldedWord], label: str) -> None:
        if 1 < len(name) <= _LONGEST_PHRASE:
            self._phrases[phrase := tuple(word.folded for word in name)] = label
            self._lengths[phrase[0]].add(len(phrase))
            self._logins |= dict.fromkeys(_logins(phrase).difference(self._stop_words), label)
        for word in rejoined(text, name):
            if word.folded not in self._stop_words:
                self._parts[word.folded] = label
        is_cased = any(text[word.start].isupper() for word in name)
        for word in name:
            written = text[word.start : word.end]
            if len(word.folded) < 2 or (is_cased and written[0].islower()):
                continue  # an initial, or the "de" of "Anke de Wit"
            if word.folded not in self._stop_words:
                self._parts |= dict.fromkeys(spellings(written), label)
            elif is_cased and not self._common.get(word.folded, ("", False))[1]:
                self._common[word.folded] = label, word is name[-1]

    def label_of(self, word: FoldedWord) -> str | None:
        return self._parts.get(word.folded) or self._logins.get(word.folded)

    def repeats(self, where: Searched) -> Iterator[Hidden]:
        if self._parts or self._phrases or self._common:
            yield from self._in_words(where)
            yield from self._in_addresses(where.text, where.words)

    def _in_words(self, where: Searched) -> Iterator[Hidden]:
        text, words = where.text, where.words.all
        for start, end, folded in rejoined(text, words):
            if label := self._as_word(folded):
                yield Hidden(start, end, label)
        for at, (start, end, folded) in enumerate(words):
            if label := self._as_word(folded) or self._inside(text[start:end]):
                yield Hidden(start, end, label)
            elif stem := self._before_a_particle(text, start, end):
                yield stem
            elif folded in self._common and text[start].isupper():
                label, is_last = self._common[folded]
                opens = _STARTS_A_SENTENCE.search(text[max(start - 8, 0) : start])
                if is_last or not (opens or where.is_ruled_out(at)):
                    yield Hidden(start, end, label)
            for length in self._lengths.get(folded, ()):
                following = words[at : at + length]
                label = self._phrases.get(phrase := tuple(word.folded for word in following))
                is_close = following[-1].end - start < sum(map(len, phrase)) + 4 * length
                if label and is_close and "," not in text[start : following[-1].end]:
                    yield Hidden(start, following[-1].end, label)

    def _as_word(self, folded: str) -> str | None:
        label = self._parts.get(folded) or self._parts.get(folded.removesuffix("s"))
        return label or self._logins.get(folded)

    def _before_a_particle(self, text: str, start: int, end: int) -> Hidden | None:
        """Korean writes them onto a name, and has more than any corpus shows."""
        if _HANGUL.match(text, start):
            for stop in range(min(end - 1, start + _LONGEST_STEM), start + 1, -1):
                if label := self._parts.get(fold(text[start:stop])):
                    return Hidden(start, stop, label)
        return None

    def _inside(self, word: str) -> str | None:
        """Of one such as BriefPeeters."""
        if word.islower() or word.istitle() or word.isupper():
            return None
        return next(filter(None, map(self._parts.get, map(fold, _CAPITALISED.findall(word)))), None)

    def _in_addresses(self, text: str, words: Words) -> Iterator[Hidden]:
        """One that holds a name is hidden whole."""
        for start, end in addresses_in(text):
            plain = fold(unquote(address := text[start:end]))
            inside = (plain[at : at + size] for size in self._sizes for at in range(len(plain)))
            label = next(
                filter(None, (self._parts.get(k) or self._logins.get(k) for k in inside)), None
            )
            if label is None and "@" in address:
                user = words.within(start, start + (address.index("@") or len(address)))
                label = next(
                    (self._common[w.folded][0] for w in user if w.folded in self._common), None
                )
            if label:
                yield Hidden(start, end, label)

    @cached_property
    def _sizes(self) -> list[int]:
        """Asked once all names are added."""
        return sorted({len(k) for k in (*self._parts, *self._logins) if len(k) >= _SHORTEST_INSIDE})


def _logins(words: tuple[str, ...]) -> set[str]:
    """Anke de Wit written as one word: ankedewit, ankewit, adewit, awit, adwit, ankew, witanke."""
    first, *between, last = words
    surnames = {last, "".join(between) + last, "".join(word[0] for word in between) + last}
    pairs = [(given, surname) for given in (first, first[0]) for surname in surnames]
    found = {"".join(pair[::order]) for pair in pairs for order in (1, -1)} | {first + last[0]}
    return {login for login in found | {"".join(words[1:])} if len(login) >= _SHORTEST_LOGIN}
