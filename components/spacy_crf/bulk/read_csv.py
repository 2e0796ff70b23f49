"""Reads CSV and TSV as spreadsheets save them."""

import csv
from collections import deque
from collections.abc import Iterator
from itertools import islice

from ..data.delimited import split_row
from .lines import RawLine, undecodable
from .records import Item, Note, ReadOptions, RecordPlace, Reject, fold, make_record, output_names

_DELIMITERS = ",;\t|"
_NO_DELIMITER = "\ud800"  # decoded text never holds it
MAX_TITLE_LINES = 20


def read_csv(source: str, lines: Iterator[RawLine], options: ReadOptions) -> Iterator[Item]:
    csv.field_size_limit(max(csv.field_size_limit(), min(options.max_record, 2**31 - 1)))
    above: list[RawLine] = []
    header = None
    for line in islice((line for line in lines if not line.is_blank), MAX_TITLE_LINES):
        if header := _header(line.text, options.text_field):
            break
        above.append(line)
    if header is None or _is_in_a_table(line, above, *header):
        if above:
            quote = "" if options.is_private else f" in {above[0].text.strip()[:100]!r}"
            cause = f"no column '{options.text_field}'{quote}"
            yield Reject(RecordPlace(source), f"{cause}; name the text's column with --text-field")
        return
    if above:
        yield Note(
            RecordPlace(source, line.number), "read as the header; the lines above are skipped"
        )
    delimiter, titles = header
    is_spaced = line.text.count(f"{delimiter} ") == len(titles) - 1 > 0  # typed as "id, text"
    if fault := undecodable(line.text):
        yield Reject(RecordPlace(source), f"the header is {fault}")
        return
    # Spreadsheets save columns that were once used, with no title and no values.
    used = max(column for column, title in enumerate(titles, 1) if title)
    names = output_names(
        [title or f"column_{column}" for column, title in enumerate(titles, 1)], options
    )
    for number, cells in _rows(lines, delimiter, is_spaced, used, options.max_record):
        place = RecordPlace(source, number)
        if cells is None:
            yield Note(place, "a quote here runs over whole rows, so it is read as text")
            continue
        if isinstance(cells, str):
            yield Reject(place, cells)
            continue
        content = "".join(cells)
        if not content.strip():
            continue
        while len(cells) > used and not cells[-1]:
            cells.pop()
        if not used <= len(cells) <= len(names):
            yield Reject(place, f"the row has {len(cells)} cells, and the header {used}")
        elif fault := undecodable(content):
            yield Reject(place, fault)
        else:
            yield make_record(place, dict(zip(names, cells, strict=False)), len(content), options)


def _header(line: str, text_field: str) -> tuple[str, list[str]] | None:
    """The delimiter is the one that cuts the text's column out of the line."""
    found = []
    for delimiter in _DELIMITERS:
        cells = split_row(line, delimiter, strict=False)
        if fold(text_field) in map(fold, cells):
            found.append((delimiter, [cell.strip() for cell in cells]))
    if not found:
        return None
    delimiter, titles = max(found, key=lambda header: len(header[1]))
    # With one column, a spreadsheet that separates by semicolons leaves commas unquoted.
    return delimiter if len(titles) > 1 else _NO_DELIMITER, titles


def _is_in_a_table(line: RawLine, above: list[RawLine], delimiter: str, titles: list[str]) -> bool:
    """A row that happens to hold the word "text" is no header. Titles do not fill a row."""
    if len(titles) == 1 or not above or above[-1].number != line.number - 1:
        return False
    rows = (split_row(line.text, delimiter, strict=False) for line in above)
    width = sum(map(bool, titles))
    return any(sum(bool(cell.strip()) for cell in row) >= max(width, 2) for row in rows)


def _rows(
    lines: Iterator[RawLine], delimiter: str, is_spaced: bool, width: int, max_record: int
) -> Iterator[tuple[int, list[str] | str | None]]:
    """Yield each row's first line number, with its cells or with what is wrong.

    A quote that is never closed swallows the rows after it, so those are read again.
    None comes before rows of TSV that a pair of quotes would have swallowed.
    """
    taken: list[RawLine] = []
    again: deque[RawLine] = deque()
    read_twice_until = 0

    def feed() -> Iterator[str]:
        size = 0
        while line := again.popleft() if again else next(lines, None):
            size = size + len(line.text) if taken else len(line.text)
            taken.append(line)
            if line.is_cut or size > max_record:
                raise csv.Error(f"the row has over {max_record:,} characters")
            yield line.text

    def start() -> Iterator[list[str]]:
        return csv.reader(feed(), delimiter=delimiter, skipinitialspace=is_spaced, strict=True)

    reader = start()
    while True:
        taken.clear()
        try:
            cells = next(reader, None)
        except csv.Error as error:
            reader = start()
            first, last = taken[0], taken[-1]
            cause = str(error) if "characters" in str(error) else "a quote is unclosed or stray"
            if first is not last and first.number <= read_twice_until:
                yield first.number, f"{cause}; the lines up to {last.number} are not read"
                continue  # a third reading would take quadratic time
            again.extendleft(reversed(taken[1:]))
            read_twice_until = max(read_twice_until, last.number)
            if delimiter == "\t" and not first.is_cut:  # most TSV has no quoting at all
                yield first.number, _unquoted(first)
            else:
                yield first.number, cause
            continue
        if cells is None:
            return
        # With no tab in a quoted cell, its first and last line cannot both be whole rows.
        is_tsv_of_many_lines = delimiter == "\t" and len(taken) > 1
        if is_tsv_of_many_lines and all(len(_unquoted(taken[i])) >= max(width, 2) for i in (0, -1)):
            yield taken[0].number, None
            yield from ((line.number, _unquoted(line)) for line in taken)
        else:
            yield taken[0].number, cells


def _unquoted(line: RawLine) -> list[str]:
    return line.text.rstrip("\r\n").split("\t")
