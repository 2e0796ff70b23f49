"""Finds the commas and semicolons between the cells of CSV, which have no space after them."""

import re
from collections.abc import Iterator

from .marks import BORDER, Mark
from .words import REFERENCE

_QUOTED = re.compile(r'"[,;:]"')  # also JSON's
# Not the opening quote of ",,Gent", nor the comma of "3,5".
_TIGHT = re.compile(r"[,;](?<=[^\s,;].)(?!(?<=\d,)\d)[,;]*+(?=\S)")
_FEWEST_ALONE = 3


def find_delimiters(text: str) -> Iterator[Mark]:
    yield from (Mark(*match.span(), BORDER) for match in _QUOTED.finditer(text))
    if not _TIGHT.search(text):
        return
    lines = REFERENCE.sub(lambda match: "x" * len(match[0]), text).split("\n")
    rows = {}
    for number, line in enumerate(lines):
        # Prose may lack a space here and there, but has it more often.
        if (found := list(_TIGHT.finditer(line))) and len(found) >= line.count(", "):
            rows[number] = found
    start = 0
    for number, line in enumerate(lines):
        found = rows.get(number, [])
        if found and (len(found) >= _FEWEST_ALONE or number - 1 in rows or number + 1 in rows):
            yield from (Mark(start + m.start(), start + m.end(), BORDER) for m in found)
            breaks = start - 1, start + len(line)
            yield from (Mark(at, at + 1, BORDER) for at in breaks if 0 <= at < len(text))
        start += len(line) + 1
