"""CSV that Excel opens on a double click, and in which no cell is a formula."""

import csv
import io
import locale
import re
from collections.abc import Iterable

from ...choices import Separator

MOST_ROWS = 2**20  # that Excel opens, with the header
_MOST_UNITS = 32_767  # of UTF-16, in a cell
# Opened in another region, a row is cut at other places, and our quotes no longer hold.
_FORMULA = re.compile(r'([,;])(?="*[=+\-@＝＋－＠])')
_CONTROLS = re.compile(r"[\x00-\x1f\x7f-\x9f\ufeff]")

Cell = str | int | float | None


def local_separator() -> Separator:
    """Excel splits at semicolons where the region writes a decimal comma.

    A first line `sep=,` would hold everywhere, but Excel then ignores the mark of UTF-8.
    """
    before = locale.setlocale(locale.LC_NUMERIC)
    try:
        locale.setlocale(locale.LC_NUMERIC, "")
        has_decimal_comma = locale.localeconv()["decimal_point"] == ","
    except locale.Error:  # the region's files are not installed
        has_decimal_comma = False
    finally:
        locale.setlocale(locale.LC_NUMERIC, before)
    return Separator.semicolon if has_decimal_comma else Separator.comma


class Spreadsheet:
    def __init__(self, separator: Separator):
        self.separator = separator
        delimiter, self._point = (",", ".") if separator is Separator.comma else (";", ",")
        self._buffer = io.StringIO()
        self._writer = csv.writer(self._buffer, delimiter=delimiter)

    def header(self, columns: Iterable[str]) -> bytes:
        """Without the mark, Excel reads a code page."""
        return "\ufeff".encode() + self.line(columns)

    def line(self, cells: Iterable[Cell]) -> bytes:
        self._buffer.seek(0)
        self._buffer.truncate()
        self._writer.writerow(map(self._written, cells))
        return self._buffer.getvalue().encode()

    def _written(self, cell: Cell) -> Cell:
        if isinstance(cell, float):
            return f"{cell:.4f}".replace(".", self._point)
        if not isinstance(cell, str):
            return cell
        text = " ".join(_CONTROLS.sub(" ", cell).split())
        text = _FORMULA.sub(r"\1'", f",{text}")[1:]  # its own start is such a place too
        if 2 * len(text) > _MOST_UNITS and len(units := text.encode("utf-16-le")) > 2 * _MOST_UNITS:
            return units[: 2 * _MOST_UNITS - 2].decode("utf-16-le", "ignore") + "…"
        return text
