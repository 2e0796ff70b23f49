"""What a column file says of the spaces between its words."""

import re
from collections.abc import Callable
from itertools import islice, pairwise

from ...text.spacing import Spaces, spaces_in
from . import headings
from .cells import Row
from .columns import ColumnFile

_NO_SPACE = re.compile(r"(?:^|\|)(?:NoSpaceAfter|SpaceAfter=No)(?:\||$)", re.IGNORECASE)
_TWO_NUMBERS = re.compile(r"(\d{1,18})(?:\.0)?[-:\t](\d{1,18})(?:\.0)?")
_SAMPLE = 200  # rows

Extent = tuple[int, int] | None


def given_spaces(table: ColumnFile, words: list[list[str]]) -> list[Spaces | None]:
    """For each sentence: by a column that marks them, by offsets, or by its `# text =`."""
    for column in range(1, table.width + 1) if table.width > 2 else ():
        if column in table.named(headings.MISC) or any(map(_NO_SPACE.search, table.counts(column))):
            cells = table.cells(column, may_be_empty=True)
            marked = [[not _NO_SPACE.search(cell) for cell in sentence] for sentence in cells]
            if not all(map(all, marked)):
                return [*marked]
    if extent_of := _offsets(table, words):
        extents = [extent_of(row) for sentence in table.sentences for row in sentence.rows]
        spaces = (_has_gap(*pair) for pair in pairwise([*extents, None]))
        return [list(islice(spaces, len(sentence))) for sentence in words]
    pairs = zip(table.sentences, words, strict=True)
    return [spaces_in(sentence.text, own) if sentence.text else None for sentence, own in pairs]


def _offsets(table: ColumnFile, words: list[list[str]]) -> Callable[[Row], Extent] | None:
    """They stand in one column or two, and are as far apart as their word is long."""
    pairs = (zip(s.rows, own, strict=True) for s, own in zip(table.sentences, words, strict=True))
    sample = list(islice((pair for sentence in pairs for pair in sentence), _SAMPLE))
    for cells in (slice(at, at + n) for at in range(table.width) for n in (1, 2)):

        def extent_of(row: Row, cells: slice = cells) -> Extent:
            found = _TWO_NUMBERS.fullmatch("\t".join(row[cells]))
            return (int(found[1]), int(found[2])) if found else None

        extents = ((extent_of(row), len(word)) for row, word in sample)
        if sum(bool(at and at[1] - at[0] == size) for at, size in extents) > 0.8 * len(sample):
            return extent_of
    return None


def _has_gap(one: Extent, following: Extent) -> bool | None:
    """Offsets may start again in each sentence."""
    return following[0] > one[1] if one and following and following[0] >= one[1] else None
