"""Finds the cells of tables that are drawn with tabs or spaces."""

import re

from .page import STOP, Line, is_lower_case

_WIDE_GAP = re.compile(r"(?<=[^\s\x00])(?:[ \u00a0]*\t[ \t]*|[ \u00a0]{2,})(?=\S)")
_ONE_SPACE = re.compile(r"\S \S")
_ROWS_AROUND = 2
_WIDEST_JUSTIFIED = 4


def find_cells(lines: list[Line]) -> dict[int, set[int]]:
    """For each line that is a row, the columns at which its later cells start."""
    gaps = {number: found for number, line in enumerate(lines) if (found := _wide_gaps(line))}
    gaps = {number: gaps[number] for number in gaps if not _is_spaced_prose(lines, number, gaps)}
    cells: dict[int, set[int]] = {}
    for number, found in gaps.items():
        near = [gaps[other] for other in _around(number) if other in gaps]
        is_prose = lines[number].is_wordy or STOP in lines[number].text
        cells[number] = {
            column
            for column, gap in found.items()
            if "\t" in gap
            or any(column in other for other in near)
            or len(gap) > (_WIDEST_JUSTIFIED if is_prose else 1 if near else 2)
        }
    rows = {number: set(columns) for number, columns in cells.items() if columns}
    # The widest cell of a column may have only one space after it.
    for number in {other for row in rows for other in _around(row) if 0 <= other < len(lines)}:
        others = [other for other in _around(number) if cells.get(other)]
        for column in {column for other in others for column in cells[other]}:
            is_shared = all("\t" not in gaps[other].get(column, "\t") for other in others)
            if is_shared and _ONE_SPACE.match(lines[number].text, column - 2):
                rows.setdefault(number, set()).add(column)
    return rows


def _around(number: int) -> list[int]:
    return [*range(number - _ROWS_AROUND, number), *range(number + 1, number + 1 + _ROWS_AROUND)]


def _wide_gaps(line: Line) -> dict[int, str]:
    """By the column at which they end."""
    text = line.text
    if not ("\t" in text or "  " in text or "\u00a0" in text):
        return {}
    found = _WIDE_GAP.finditer(text)
    return {gap.end(): gap[0] for gap in found if "\t" in gap[0] or text[gap.start() - 1] != STOP}


def _is_spaced_prose(lines: list[Line], number: int, gaps: dict[int, dict[int, str]]) -> bool:
    line, own = lines[number], gaps[number]
    near = [other for other in _around(number) if other in gaps]
    if not _is_spaced_out(line):
        is_aligned = len(own) * sum(own.keys() == gaps[other].keys() for other in near) > 1
        return not is_aligned and _is_justified(lines, number, own)
    flows = any(other.starts_in_lower_case for other in lines[number : number + 2])
    return flows or all(len(gaps[other]) != len(own) for other in near)


def _is_spaced_out(line: Line) -> bool:
    """Prose with a wide gap after every word, as some PDF files give it."""
    fewest = 3 if STOP in line.text else 7
    if len(line.words) < fewest or _ONE_SPACE.search(line.text):
        return False
    return 3 * sum(map(is_lower_case, line.words)) >= len(line.words)


def _is_justified(lines: list[Line], number: int, gaps: dict[int, str]) -> bool:
    """Wrapped prose with some spaces too many, which may line up by chance."""
    pair = lines[number : number + 2]
    flows = any(line.starts_in_lower_case and line.is_wordy for line in pair)
    return flows and all("\t" not in gap and len(gap) <= _WIDEST_JUSTIFIED for gap in gaps.values())
