"""Finds the other places in a text where its hidden names stand."""

import re
from collections import defaultdict
from collections.abc import Collection, Iterator
from typing import NamedTuple
from urllib.parse import unquote

from .folding import Word, Words, fold, spellings

_CHUNK = re.compile(r"""(?:https?://|www\.)[^\s<>"]+|[^\s<>"()\[\]{},;|]+""")
_ADDRESS = re.compile(r"@|^[#/]\w|://|\w\.[^\W\d_]{2,}/|\w\.[a-z]{2,4}$")
_SHORTEST_INSIDE = 3  # letters, of a name that is looked for inside an address's words
_LONGEST_PHRASE = 8  # words
_STARTS_A_SENTENCE = re.compile(r"""(^|[.!?:\n])[\s"'“‘(-]*$""")


class Hidden(NamedTuple):
    start: int
    end: int
    label: str


class Names:
    """Each table gives the label."""

    def __init__(self, text: str, words: Words, stop_words: Collection[str]):
        self._text, self._words, self._stop_words = text, words, stop_words
        self._parts: dict[str, str] = {}  # hidden wherever they stand
        self._phrases: dict[tuple[str, ...], str] = {}
        # Such as "May" and "Ben" are hidden only with their capital. If a word follows them in the
        # name, as in "De Wit", that must not be the capital of a sentence.
        self._common: dict[str, tuple[str, bool]] = {}

    def add(self, name: list[Word], label: str) -> None:
        if 1 < len(name) <= _LONGEST_PHRASE:
            self._phrases[tuple(word.folded for word in name)] = label
        is_cased = any(self._text[word.start].isupper() for word in name)
        for word in name:
            written = self._text[word.start : word.end]
            if len(word.folded) < 2 or (is_cased and written[0].islower()):
                continue  # an initial, or the "de" of "Anke de Wit"
            if word.folded not in self._stop_words:
                self._parts |= dict.fromkeys(spellings(written), label)
            elif is_cased and not self._common.get(word.folded, ("", False))[1]:
                self._common[word.folded] = label, word is name[-1]

    def repeats(self) -> Iterator[Hidden]:
        if self._parts or self._phrases or self._common:
            yield from self._in_words()
            yield from self._in_addresses()

    def _in_words(self) -> Iterator[Hidden]:
        text, words, lengths = self._text, self._words.all, defaultdict(set)
        for phrase in self._phrases:
            lengths[phrase[0]].add(len(phrase))
        for at, (start, end, folded) in enumerate(words):
            if label := self._parts.get(folded) or self._parts.get(folded.removesuffix("s")):
                yield Hidden(start, end, label)
            elif folded in self._common and text[start].isupper():
                label, is_last = self._common[folded]
                if is_last or not _STARTS_A_SENTENCE.search(text[max(start - 8, 0) : start]):
                    yield Hidden(start, end, label)
            for length in lengths.get(folded, ()):
                following = words[at : at + length]
                label = self._phrases.get(phrase := tuple(word.folded for word in following))
                is_close = following[-1].end - start < sum(map(len, phrase)) + 4 * length
                if label and is_close and "," not in text[start : following[-1].end]:
                    yield Hidden(start, following[-1].end, label)

    def _in_addresses(self) -> Iterator[Hidden]:
        """An e-mail address, a URL, a path or a handle that holds a name is hidden whole."""
        sizes = sorted({len(part) for part in self._parts if len(part) >= _SHORTEST_INSIDE})
        for chunk in _CHUNK.finditer(self._text):
            address = chunk[0].rstrip(".!?:',;")
            address = address.removesuffix(")" * (address.count(")") > address.count("(")))
            if not _ADDRESS.search(address):
                continue
            start, plain = chunk.start(), fold(unquote(address))
            inside = (plain[at : at + size] for size in sizes for at in range(len(plain)))
            label = next(filter(None, map(self._parts.get, inside)), None)
            if label is None and "@" in address:
                user = self._words.within(start, start + (address.index("@") or len(address)))
                label = next(
                    (self._common[w.folded][0] for w in user if w.folded in self._common), None
                )
            if label:
                yield Hidden(start, start + len(address), label)
