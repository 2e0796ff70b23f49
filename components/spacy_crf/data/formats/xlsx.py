"""An Excel workbook, whose longest sheet is read as if it had been saved with tabs."""

import io
import logging
import re
from pathlib import Path
from typing import Any

from ..notes import Place
from ..sheets import as_typed, read_sheets
from ..text import read_bytes

_BREAKS = re.compile(r"[\t\r\n]+")

logger = logging.getLogger(__name__)


def as_text(path: Path) -> str:
    """Each row is on the line of its number."""
    rows: dict[int, list[Any]] = {}
    title, titles = "", []
    with Place(path).blamed():
        for sheet in read_sheets(io.BytesIO(read_bytes(path))):
            if own := dict(sheet.rows):
                titles.append(sheet.title)
            if len(own) > len(rows) and not sheet.is_hidden:
                rows, title = own, sheet.title
    if others := [repr(each) for each in titles if each != title]:
        note = "%s: read the sheet %r, and not %s; save each that is data as a file of its own"
        logger.warning(note, path, title, ", ".join(others))
    used = sorted({at for row in rows.values() for at, cell in enumerate(row) if cell is not None})
    lines = [""] * max(rows, default=0)
    for number, row in rows.items():
        cells = (as_typed(row[at]) for at in used if at < len(row))
        lines[number - 1] = "\t".join(_BREAKS.sub(" ", cell) for cell in cells)
    return "\n".join(lines)
