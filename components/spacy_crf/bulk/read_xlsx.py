"""Reads every sheet of an Excel workbook that has the text's column."""

from collections.abc import Iterator
from itertools import islice
from typing import BinaryIO

from ..data.sheets import Sheet, as_typed, read_sheets
from .read_csv import MAX_TITLE_LINES
from .records import Item, Note, ReadOptions, RecordPlace, Reject, fold, make_record, output_names


def read_xlsx(source: str, raw: BinaryIO, options: ReadOptions) -> Iterator[Item]:
    has_table, unread = False, []
    for sheet in read_sheets(raw):
        place = RecordPlace(source, sheet=sheet.number if sheet.number > 1 else None)
        above, header = _header(sheet, options.text_field)
        if header and not sheet.is_hidden:
            has_table = True
            if above:
                note = "read as the header; the rows above are skipped"
                yield Note(place._replace(row=header[0]), note)
            yield from _records(sheet, header[1], place, options)
        elif above or header:
            unread.append((sheet, above))
    column = f"no column '{options.text_field}'"
    for sheet, above in unread:
        place = RecordPlace(source, sheet=sheet.number)
        if sheet.is_hidden:
            yield Note(place, "is hidden, and is not read")
        elif has_table:
            yield Note(place, f"has {column}, and is not read")
        else:
            found = "" if options.is_private else f" (found: {', '.join(above[0][:10])[:100]})"
            yield Reject(place, f"{column}{found}; name the text's column with --text-field")


def _header(sheet: Sheet, text_field: str) -> tuple[list[list[str]], tuple[int, list[str]] | None]:
    """The rows above it, and its number and titles."""
    above: list[list[str]] = []
    before = 0
    for number, cells in islice(sheet.rows, MAX_TITLE_LINES):
        titles = [as_typed(cell).strip() for cell in cells]
        # A row that happens to hold the word "text" is no header. Titles do not fill a row.
        width = max(sum(map(bool, titles)), 2)
        is_in_a_table = before == number - 1 and any(sum(map(bool, r)) >= width for r in above)
        if fold(text_field) in map(fold, titles) and not is_in_a_table:
            return above, (number, titles)
        above.append(titles)
        before = number
    return above, None


def _records(
    sheet: Sheet, titles: list[str], place: RecordPlace, options: ReadOptions
) -> Iterator[Item]:
    names = [title or f"column_{at}" for at, title in enumerate(titles, 1)]
    names = output_names(names, options)
    for number, cells in sheet.rows:
        if not (size := sum(len(as_typed(cell).strip()) for cell in cells)):
            continue
        row = cells + [None] * (len(titles) - len(cells))
        own = names
        if len(row) > len(names):  # a remark beside the table
            more = (f"column_{at}" for at in range(len(names) + 1, len(row) + 1))
            own = output_names(
                [*(t or n for t, n in zip(titles, names, strict=True)), *more], options
            )
        fields = {
            name: cell
            for at, (name, cell) in enumerate(zip(own, row, strict=True))
            if cell is not None or (at < len(titles) and titles[at])
        }
        fields[options.text_field] = as_typed(fields[options.text_field])
        yield make_record(place._replace(row=number), fields, size, options)
