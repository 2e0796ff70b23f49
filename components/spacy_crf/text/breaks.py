"""Tells a line break that ends an item from one that only wraps a sentence.

A break is cut only on good evidence. The model reads across the others, and is trained to find the
ends of sentences that run together.
"""

import re
from bisect import bisect_left
from collections.abc import Iterator
from itertools import groupby, pairwise

from .cells import find_cells
from .page import EDGE, STOP, Line

# In characters. Prose is seldom wrapped narrower than the first, or wider than the last.
_NARROW, _USUAL, _WIDEST = 40, 60, 140
_SURE_WRAPS_AROUND = 3
# "Subject:", "Anke de Wit:", "[10:32]", "3/5/24, 10:32" or "<anke>"
_FIELD = re.compile(
    r"""[\s\x00\u200b-\u200f]*+(?:
        [^\W\d][\w.'’-]*+ (?:[ ](?:[^\Wa-z\d][\w.'’-]*+|[a-z]{1,3}\b)){0,4} \x00*+[ ]?:(?![^\s\x00])
      | [\[(]?(?:[\d/.-]{6,10},?[ ])?\d\d?:\d\d
      | <[^<>]{1,40}>[ ]
    )""",
    re.VERBOSE,
)


def find_breaks(lines: list[Line]) -> list[int]:
    """The offsets at which a cell or a line starts afresh."""
    rows = find_cells(lines)
    offsets = [lines[number].start + column for number in rows for column in rows[number]]
    # Break `n` lies between the lines `n` and `n + 1`.
    cuts = {place for number in rows for place in (number - 1, number)} | set(_fields(lines))
    undecided = []
    for number, (line, after) in enumerate(pairwise(lines)):
        if not (line.words and after.words):
            cuts.add(number)
        elif not (number in cuts or line.is_closed or after.words[0].startswith(EDGE)):
            undecided.append(number)
    cuts.update(_item_ends(lines, undecided))
    return offsets + [line.start for n, line in enumerate(lines) if n - 1 in cuts and line.words]


def _fields(lines: list[Line]) -> Iterator[int]:
    """The breaks before a mail's headers and a chat's turns, which never come alone."""
    found = [n for n, line in enumerate(lines) if ":" in line.text or "<" in line.text]
    found = [number for number in found if _FIELD.match(lines[number].text)]
    for earlier, later in pairwise(found):
        if later - earlier <= 2:
            yield from (n - 1 for n in (earlier, later) if n and not _is_mid_sentence(lines, n))


def _is_mid_sentence(lines: list[Line], number: int) -> bool:
    """As in "said Anke de" before "Wit: ..."."""
    return lines[number - 1].is_unfinished and not _FIELD.match(lines[number - 1].text)


def _item_ends(lines: list[Line], undecided: list[int]) -> Iterator[int]:
    runs = [
        [number for _, number in run]
        for _, run in groupby(enumerate(undecided), lambda pair: pair[1] - pair[0])
    ]
    stretches = [_Stretch(lines[breaks[0] : breaks[-1] + 2]) for breaks in runs]
    sure = [
        number
        for breaks, stretch in zip(runs, stretches, strict=True)
        for place, number in enumerate(breaks)
        if stretch.surely_wraps(place)
    ]
    for breaks, stretch in zip(runs, stretches, strict=True):
        for place, number in enumerate(breaks):
            nearest = bisect_left(sure, number)
            around = sure[max(nearest - _SURE_WRAPS_AROUND, 0) : nearest + _SURE_WRAPS_AROUND]
            if not stretch.wraps(place, max((len(lines[n]) for n in around), default=0)):
                yield number


class _Stretch:
    """Consecutive lines with nothing between them that is sure to end a sentence."""

    def __init__(self, lines: list[Line]):
        self.lines = lines
        self.has_stop = any(STOP in line.text for line in lines)
        self.width = max(map(len, lines))
        # Neither has the lower-case words that show other prose.
        is_shouted = lines[-1].is_closed and all(line.text.isupper() for line in lines)
        commas = [line.text.count(", ") for line in lines]
        is_enumeration = sum(commas) >= len(lines) and len(set(commas)) > 1
        is_filled = all(self._reach(place) > self.width for place in range(len(lines) - 1))
        self.is_wrapped = is_filled and (is_enumeration or (is_shouted and self.has_stop))

    def _reach(self, place: int) -> int:
        """How long the line would be with one word more."""
        line, after = self.lines[place : place + 2]
        with_markup = after.text.split(maxsplit=1)[0]
        return len(line) + 1 + max(len(after.words[0]), len(with_markup))

    def surely_wraps(self, place: int) -> bool:
        line, after = self.lines[place : place + 2]
        is_full = 0.85 * len(after) < self._reach(place) and len(line) <= _WIDEST
        is_prose = line.is_wordy and (self.has_stop or len(line) >= _NARROW)
        return is_full and is_prose and after.starts_in_lower_case

    def wraps(self, place: int, width: int) -> bool:
        """`width` is that at which the text nearby surely wraps, or 0."""
        line, after = self.lines[place : place + 2]
        is_prose = self.has_stop or len(self.lines) == 2 or len(line) >= _NARROW
        if self.is_wrapped or line.ends_in_hyphen or (line.is_unfinished and is_prose):
            return True
        if len(line) < 1.3 * width and (self.has_stop or width >= _NARROW):
            # Lines in a proportional font, or broken by hand, fall short of the width.
            share = 0.5 if after.starts_in_lower_case else 0.7 if line.is_wordy else 0.85
            return self._reach(place) > share * width
        if after.starts_in_lower_case:
            return is_prose
        if len(line) >= _USUAL and self._reach(place) > self.width:
            return True
        if not self.has_stop:
            return len(self.lines) == 2 and line.is_wordy and after.is_wordy
        if len(after) > _WIDEST > len(line) and STOP not in line.text:  # a heading
            return False
        if self._is_bare(place):
            is_byline = len(line.words) > 1 and len(after) > 2 * _NARROW
            return not (is_byline or self._is_bare(place - 1) or self._is_bare(place + 1))
        return not (self._is_bare(place + 1) and self._is_bare(place + 2))

    def _is_bare(self, place: int) -> bool:
        """Whether the line is there, and could be an item: a short one with only names."""
        if not 0 <= place < len(self.lines):
            return False
        line = self.lines[place]
        return not (line.is_wordy or STOP in line.text or len(line) >= _NARROW)
