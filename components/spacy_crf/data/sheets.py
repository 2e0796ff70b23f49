"""The cells of an Excel workbook, for annotated data and raw text alike."""

import datetime
import warnings
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import closing, contextmanager
from itertools import islice
from typing import Any, BinaryIO, NamedTuple

from ..errors import InputError

ENDINGS = ".xlsx", ".xlsm"
MAX_UNPACKED_BYTES = 2**30
_MOST_ROWS = 2**20  # that Excel has
# openpyxl lets out whatever its parts raise. SyntaxError is that of XML.
DAMAGE = (
    *(zipfile.BadZipFile, zlib.error, EOFError, OSError, RuntimeError),
    *(SyntaxError, LookupError, TypeError, ValueError, AttributeError),
)


class Sheet(NamedTuple):
    number: int  # from 1
    title: str
    is_hidden: bool
    rows: Iterator[tuple[int, list[Any]]]  # those with a value, numbered and up to their last


def read_sheets(stream: BinaryIO) -> Iterator[Sheet]:
    """A formula gives the value that was saved with it."""
    import openpyxl

    with _reading():
        size = sum(member.file_size for member in zipfile.ZipFile(stream).infolist())
    if size > MAX_UNPACKED_BYTES:
        raise InputError(f"unpacks to over {MAX_UNPACKED_BYTES >> 20} MB; save it as CSV")
    with _reading():
        book = openpyxl.load_workbook(stream, read_only=True, data_only=True, keep_links=False)
    with closing(book):
        for number, sheet in enumerate(book.worksheets, 1):
            sheet.reset_dimensions()  # some programs write a size that is too small
            yield Sheet(number, sheet.title, sheet.sheet_state != "visible", _rows(sheet))


@contextmanager
def _reading() -> Iterator[None]:
    try:
        with warnings.catch_warnings(action="ignore"):  # on styles and extensions
            yield
    except DAMAGE:
        cause = "is damaged, has a password or is no workbook; save it again as .xlsx or CSV"
        raise InputError(cause) from None


def _rows(sheet: Any) -> Iterator[tuple[int, list[Any]]]:
    rows = enumerate(islice(sheet.iter_rows(values_only=True), _MOST_ROWS), 1)
    while True:
        with _reading():
            if (row := next(rows, None)) is None:
                return
        cells = list(row[1])
        while cells and cells[-1] in (None, ""):
            cells.pop()
        if cells:
            yield row[0], list(map(_value, cells))


def _value(cell: Any) -> Any:
    from openpyxl.utils.escape import unescape

    if isinstance(cell, str):  # a carriage return is stored as _x000D_, and an emoji may be
        return unescape(cell).encode("utf-16", "surrogatepass").decode("utf-16", "replace")
    if isinstance(cell, datetime.datetime) and cell.time() == datetime.time():
        return cell.date()
    return cell


def as_typed(value: Any) -> str:
    """Excel makes numbers, dates and truth values of words that look like them."""
    if isinstance(value, bool):
        return str(value).upper()
    if isinstance(value, float):
        return f"{value:.15g}"
    return "" if value is None else str(value)
