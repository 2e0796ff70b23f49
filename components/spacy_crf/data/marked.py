"""What the formats share whose marks stand in the text itself."""

import csv
import io
import logging
import re
from collections import Counter
from collections.abc import Iterator
from itertools import islice, takewhile
from pathlib import Path

import regex

from ..errors import InputError
from .annotations import Annotation, MarkedSpan
from .notes import Place
from .sheets import ENDINGS
from .tags import is_known_tag
from .text import ending_of

_SAMPLE = 500  # lines
_CELL = re.compile(r"[^\s,;]+")
_DELIMITERS = {".csv": ",;\t", ".tsv": "\t", **dict.fromkeys(ENDINGS, "\t")}
_HEADING = re.compile(r"(\w+[ _])?(text|sentence|utterance|utt|example|content)s?", re.IGNORECASE)

_Rows = list[tuple[int, list[str]]]

logger = logging.getLogger(__name__)


class MarkedText:
    """A text that grows from left to right, without its marks."""

    def __init__(self, place: Place):
        self.place, self.size = place, 0
        self._parts: list[str] = []
        self._marks: list[MarkedSpan] = []

    def add(self, text: str) -> None:
        self._parts.append(text)
        self.size += len(text)

    def mark(self, start: int, label: str, place: Place | None = None) -> None:
        """Up to what was added last."""
        self._marks.append(MarkedSpan(start, self.size, label, place=place))

    def finish(self) -> Annotation:
        whole = "".join(self._parts)
        text, cut = whole.strip(), len(whole) - len(whole.lstrip())
        # An outer mark is closed last, and must come first.
        marks = [m.moved(lambda at: min(max(at - cut, 0), len(text))) for m in self._marks[::-1]]
        # Whoever types a mark inside a word means it.
        edges = {edge for mark in marks for edge in mark[:2]}
        return Annotation(self.place, text, marks, token_edges=edges)


def is_marked(text: str, mark: regex.Pattern[str]) -> bool:
    """A token of a column file may look like a mark too."""
    if not mark.search(text):
        return False
    lines = [found[0] for found in islice(re.finditer(r"\S.*", text), _SAMPLE)]
    rows = [_CELL.findall(line) or [""] for line in lines]
    if 2 * sum(is_known_tag(row[0]) or is_known_tag(row[-1]) for row in rows) > len(rows):
        return False
    width, count = Counter(map(len, rows)).most_common(1)[0]
    n_marked = sum(bool(mark.search(line)) for line in lines)
    return width == 1 or count < 0.6 * len(rows) or n_marked > 0.2 * len(rows)


def texts_of(text: str, path: Path, mark: regex.Pattern[str]) -> Iterator[tuple[Place, str]]:
    """Each line, or in a table each cell of the columns that have marks."""
    ending = ending_of(path)
    tables = (_rows(text, each, ending not in ENDINGS) for each in _DELIMITERS.get(ending, ""))
    fitting = [rows for rows in tables if _is_a_table(rows, mark) or (rows and ending != ".csv")]
    if not fitting:
        yield from ((Place(path, number), line) for number, line in enumerate(text.split("\n"), 1))
        return
    rows = max(fitting, key=lambda rows: len(rows[-1][1]))
    first = _below_heading(rows, mark)
    if first > 1:
        note = "%s, line %d: read as the heading; the lines above are skipped"
        logger.warning(note, path, rows[first - 1][0])
    used = {at for _, cells in rows for at, cell in enumerate(cells) if mark.search(cell)}
    for number, cells in rows[first:]:
        if first and ending == ".csv" and any(cells[(width := len(rows[first - 1][1])) :]):
            cause = f"has {len(cells)} cells, and the heading {width}; put the text in quotes"
            raise InputError(cause, path, number)
        yield from ((Place(path, number), cell) for at, cell in enumerate(cells) if at in used)


def _below_heading(rows: _Rows, mark: regex.Pattern[str]) -> int:
    """How many rows come before the first text."""
    above = takewhile(lambda row: not any(map(mark.search, row[1])), rows[:_SAMPLE])
    is_named = [any(_HEADING.fullmatch(cell.strip()) for cell in cells) for _, cells in above]
    return max((at for at, named in enumerate(is_named, 1) if named), default=0)


def _is_a_table(rows: _Rows, mark: regex.Pattern[str]) -> bool:
    """Prose has commas too, but not as many in each line, and with a space after them."""
    if first := _below_heading(rows, mark):
        return len(rows[first - 1][1]) > 1 or all(len(cells) == 1 for _, cells in rows[first:])
    is_spaced = any(cell.startswith(" ") for _, cells in rows for cell in cells[1:])
    return len({len(cells) for _, cells in rows}) == 1 and not is_spaced


def _rows(text: str, delimiter: str, is_quoted: bool) -> _Rows:
    """With the line that each ends on. Most TSV has no quoting."""
    reader = csv.reader(io.StringIO(text), delimiter=delimiter, strict=True)
    try:
        if is_quoted:
            return [(reader.line_num, cells) for cells in reader if "".join(cells).strip()]
    except csv.Error:
        if delimiter != "\t":
            return []
    return [(n, line.split("\t")) for n, line in enumerate(text.split("\n"), 1) if line.strip()]
