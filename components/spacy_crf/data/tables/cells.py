"""Cuts the lines of a column file at blanks, tabs, commas or semicolons."""

import re
import sys
from collections import Counter
from collections.abc import Callable
from functools import lru_cache

from ..delimited import split_row

Row = tuple[str, ...]
Splitter = Callable[[str], Row]

_QUOTED = re.compile(r'"(?:[^"]|"")+"')
_OF_A_SPACE = re.compile(r' [ \t,;]|" "')
_SPACED_CSV = re.compile(r"[^\t]+[,;] +\S")


def split_rows(lines: list[str]) -> tuple[list[Row], int, Splitter]:
    """Cut at the separator that gives most rows one width, and give that width and separator."""
    # Cut at its blanks, "Jan, B-PER" would have the word "Jan,".
    spaced = all(_SPACED_CSV.match(line) for line in lines)
    best: tuple[int, list[Row], int, Splitter] = (-1, [], 0, _at_blanks)
    for split in SPLITTERS[2:] if spaced else SPLITTERS:
        rows = _shared_rows(lines, split)
        width, count = max(Counter(map(len, rows)).items(), key=lambda item: (item[1], item[0] > 1))
        fitting = count if width > 1 else 0
        if fitting > best[0]:
            best = fitting, rows, width, split
        if fitting == len(lines):
            break
    _, rows, width, split = best
    for at in (at for at, line in enumerate(lines) if _OF_A_SPACE.match(line)):
        if 0 < len(row := rows[at]) == width - 1 or (len(row) == width > 1 and not row[0]):
            rows[at] = " ", *row[1 - width :]
    return _unquote(rows, lines), width, split


def _shared_rows(lines: list[str], split: Splitter) -> list[Row]:
    """Tags, words and whole rows repeat, and a million copies of each would take 50 MB."""
    row_of = lru_cache(2**15)(lambda line: tuple(map(sys.intern, split(line))))
    return list(map(row_of, lines))


def _at_blanks(line: str) -> Row:
    # `str.split()` would also cut at a no-break space inside a token.
    return tuple(filter(None, line.replace("\t", " ").split(" ")))


def _at_tabs(line: str) -> Row:
    # A space may be a token.
    return tuple(cell.strip(" ") or cell[:1] for cell in line.rstrip(" \t").split("\t"))


def _as_csv(line: str, separator: str) -> Row:
    return tuple(split_row(line.rstrip(separator), separator))


SPLITTERS: list[Splitter] = [
    _at_blanks,
    _at_tabs,
    lambda line: _as_csv(line, ","),
    lambda line: _as_csv(line, ";"),
]


def _unquote(rows: list[Row], lines: list[str]) -> list[Row]:
    """Undo a spreadsheet's quoting of a tab file. One bare quote shows that there is none."""
    quoted = [row for row, line in zip(rows, lines, strict=True) if '"' in line]
    cells = {cell for row in quoted for cell in row if '"' in cell}
    if not cells or "\t" not in lines[0] or not all(map(_QUOTED.fullmatch, cells)):
        return rows
    plain = {cell: cell[1:-1].replace('""', '"') for cell in cells}
    return [tuple(plain.get(cell, cell) for cell in row) for row in rows]
