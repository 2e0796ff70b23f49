"""Lets any tokenizer cut marked-up text: it is shown a plain one, and its cuts are moved back."""

import re
from collections.abc import Iterable

import numpy as np
import regex

from .delimited import find_delimiters
from .html_tags import find_tags
from .markdown import find_in_lines, find_line_starts
from .marks import Mark
from .tokens import token_pattern
from .units import UNIT, UNSEEN
from .words import REFERENCE, decoded

_DASHES = "–—―"
# Not that of "1914–1918", which the corpora keep whole.
_ATTACHED_DASH = re.compile(rf"[{_DASHES}](?!(?<=\d.)\d)(?:(?<=\S.)|(?=\S))")
# spaCy's tokenizer takes the square of a chunk's length to strip its prefixes and suffixes.
_LONG_CHUNK = re.compile(r"(?<!\S)\S{100,}")
_ANY_TOKEN = token_pattern([])


class PlainText:
    """`text` is `source` with spaces for all that the tokenizer need not see, and its character
    references decoded. `marks` has the markup, and `cuts` the tokens' edges known so far."""

    def __init__(
        self,
        source: str,
        *,
        markup: bool,
        cut_long_chunks: bool,
        cut_unseen: bool = False,
        cut_units: bool = False,
    ):
        self.text = source
        self.marks: list[Mark] = []
        self.cuts: list[int] = []  # in `text`
        self._decoded: list[tuple[int, int]] = []  # each reference's end in `text` and in `source`
        if markup:
            if "<" in source:
                self._hide(find_tags(self.text))
            self._hide(find_line_starts(self.text))
            self._hide(find_in_lines(self.text))
            self._hide(find_delimiters(self.text))
            if "&" in source:
                self.text = REFERENCE.sub(self._decode, self.text)
        if any(map(self.text.__contains__, _DASHES)):
            self.text = _ATTACHED_DASH.sub(self._cut_out, self.text)
        if cut_unseen:
            self.text = UNSEEN.sub(self._cut_out, self.text)
        if cut_units:
            self.text = UNIT.sub(self._cut_out, self.text)
        if cut_long_chunks:
            self.text = _LONG_CHUNK.sub(self._cut_chunk, self.text)

    def to_source(self, offsets: Iterable[int]) -> np.ndarray:
        plain_ends, source_ends = np.array([(0, 0), *self._decoded]).T
        places = np.fromiter(offsets, np.int64)
        return places + (source_ends - plain_ends)[plain_ends.searchsorted(places, "right") - 1]

    def _hide(self, found: Iterable[Mark]) -> None:
        parts: list[str] = []
        end = 0
        for mark in sorted(found):
            if (start := max(mark.start, end)) < mark.end:
                self.marks.append(mark._replace(start=start))
                parts += self.text[end:start], " " * (mark.end - start)
                end = mark.end
        if parts:
            self.text = "".join(parts) + self.text[end:]

    def _decode(self, match: re.Match[str]) -> str:
        if (character := decoded(match[0])) != match[0]:
            plain_end, source_end = self._decoded[-1] if self._decoded else (0, 0)
            self._decoded.append((plain_end + match.start() - source_end + 1, match.end()))
        return character

    def _cut_chunk(self, match: re.Match[str]) -> str:
        self.cuts += (match.start() + token.start() for token in _ANY_TOKEN.finditer(match[0]))
        return self._cut_out(match)

    def _cut_out(self, match: re.Match[str] | regex.Match[str]) -> str:
        self.cuts += match.span()
        return " " * len(match[0])
