"""A Doc as lines of text, for the rules that tell layout from wrapping."""

import re
from functools import cached_property

import numpy as np
import regex

from ..crf.packing import ranges
from .words import Kind

# Each character of these tokens is replaced, so the rules see what the tokenizer has decided.
HIDDEN, STOP, EDGE = "\x00", "\x01", "\x02"
_FILL = np.full(len(Kind), -1)
_FILL[[Kind.MARKUP, Kind.STOP, Kind.BORDER, Kind.URL]] = [*map(ord, HIDDEN + STOP + EDGE + "0")]
_LINE = re.compile(r"\ufeff?([^\n\r\v\f\x85\u2028\u2029]*)(\r\n|.|$)", re.DOTALL)
_AFTER_A_STOP = f" \t{HIDDEN})]}}\"'’”»"
# A script with no capitals counts as lower case. Shorter words are also parts of names.
_COMMON_WORD = regex.compile(r"(?<![\w-])[\p{Ll}\p{Lo}\p{M}]{4}")
_LOWER_CASE = regex.compile(r"[(\"'‘“„«]?[\p{Ll}\p{Lo}]")
_SHORT_WORD = regex.compile(r"\p{Ll}{1,3}")
_HALF_A_WORD = regex.compile(r".*[\p{L}\p{M}\d][-‐‑\u00ad]")
_SHORTEST_SHOUTED = 30


class Line:
    def __init__(self, start: int, text: str, ends_page: bool):
        self.start, self.text, self._ends_page = start, text.rstrip(), ends_page
        self.words = text.replace(HIDDEN, " ").split()

    def __len__(self) -> int:
        return len(self.text)

    @property
    def is_closed(self) -> bool:
        """Whether its sentence ends with it, whatever follows."""
        ending = self.text.rstrip(_AFTER_A_STOP)[-1:]
        return not self.words or self._ends_page or ending in (STOP, EDGE)

    @cached_property
    def is_wordy(self) -> bool:
        """Whether it has more than names and numbers."""
        is_shouted = len(self) >= _SHORTEST_SHOUTED and self.text.isupper()
        return is_shouted or bool(_COMMON_WORD.search(self.text))

    @property
    def starts_in_lower_case(self) -> bool:
        return bool(self.words) and is_lower_case(self.words[0])

    @property
    def ends_in_hyphen(self) -> bool:
        return bool(self.words and _HALF_A_WORD.fullmatch(self.words[-1]))

    @property
    def is_unfinished(self) -> bool:
        """Whether it ends in a word such as "of", or in half of one."""
        return bool(self.words and _SHORT_WORD.fullmatch(self.words[-1])) or self.ends_in_hyphen


def is_lower_case(word: str) -> bool:
    return bool(_LOWER_CASE.match(word))


def read_lines(text: str, starts: np.ndarray, lengths: np.ndarray, kinds: np.ndarray) -> list[Line]:
    """The arrays describe the text's tokens."""
    characters = np.frombuffer(text.encode("utf-32-le"), "<u4").copy()
    filled = (_FILL[kinds] >= 0).nonzero()[0]
    places = ranges(starts[filled], lengths[filled])
    fills = _FILL[kinds[filled]].repeat(lengths[filled])
    # A border that is a line break stays one.
    is_break = (fills == ord(EDGE)) & (characters[places] == ord("\n"))
    characters[places] = np.where(is_break, ord("\f"), fills)
    page = characters.tobytes().decode("utf-32-le")
    return [Line(line.start(1), line[1], line[2] in "\f\u2029") for line in _LINE.finditer(page)]
