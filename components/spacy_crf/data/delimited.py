"""Splits delimited rows, for column files and for `tag` alike."""

import csv
from collections.abc import Iterable, Iterator


def read_rows(
    lines: Iterable[str], delimiter: str, *, is_spaced: bool = True, strict: bool = True
) -> Iterator[list[str]]:
    """`is_spaced`: blanks after a delimiter are not part of the cell. Raises `csv.Error`."""
    return csv.reader(lines, delimiter=delimiter, skipinitialspace=is_spaced, strict=strict)


def split_row(line: str, delimiter: str, *, strict: bool = True) -> list[str]:
    """Cells with no blanks around them. A line that cannot be split is one cell."""
    try:
        return [cell.strip(" ") for cell in next(read_rows([line], delimiter, strict=strict))]
    except csv.Error:
        return [line]
