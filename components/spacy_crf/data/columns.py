"""Column files: a token a line, a blank line after a sentence, -DOCSTART- before an article."""

import logging
import re
from collections.abc import Collection, Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

from ..errors import InputError
from . import headings
from .cells import Row, split_rows
from .labels import check_spellings
from .tags import parse_tag
from .text import read_lines

_MARKER = re.compile(r'[ \t"]*-DOCSTART-', re.IGNORECASE)
_COMMENT = re.compile(r"# .*=")
_NO_POS = re.compile(r"[Oo_?-]|[BIESLUM]-.+|[\d.:-]*")
_ENTITY_TAG = re.compile(r"O|[BIESLUM]-.+")
_LONG_SENTENCE = 200  # tokens

logger = logging.getLogger(__name__)


class Sentence(NamedTuple):
    line: int  # of its first row; the others follow with no gap
    rows: list[Row]


@dataclass
class ColumnFile:
    """Every row has `width` cells. Columns count from 1, or back from -1."""

    path: Path
    width: int
    articles: list[list[Sentence]]  # one in all, unless `marks_articles`
    marks_articles: bool
    names: Row  # of the columns, if a heading gives them

    @property
    def sentences(self) -> list[Sentence]:
        return [sentence for article in self.articles for sentence in article]

    def named(self, name: re.Pattern[str]) -> list[int]:
        return [column for column, text in enumerate(self.names, 1) if name.fullmatch(text)]

    def gold_columns(self) -> list[int]:
        """The columns whose headings suggest true tags."""
        return self.named(headings.GOLD) or self.named(headings.TAGS)

    def tag_column(self, given: int) -> int:
        """The `given` column. The default, -1, gives way to the last one with such a heading."""
        if given != -1:
            return given
        column = max(self.gold_columns(), default=self.width)
        is_clear = self.named(headings.GOLD) or column - 1 in self.named(headings.PREDICTIONS)
        if column == self.width > 2 and not is_clear and self._labels(-1) & self._labels(-2):
            logger.warning(
                "%s: columns %d and %d hold the same labels, and the last is read as the gold. "
                "If it holds predictions, name the gold with --gold-column or --tag-column",
                self.path,
                column - 1,
                column,
            )
        return column

    def predicted_column(self, given: int, gold: Collection[int] = ()) -> int:
        """The `given` column. The default, -1, is never one that is `gold` or headed as such."""
        if given != -1:
            return given
        taken = map(self.named, (headings.GOLD, headings.WORDS, headings.SENTENCES))
        free = set(range(1, self.width + 1)).difference(gold, *taken)
        if not free:
            cause = "its heading leaves no column for predictions; name one with --predicted-column"
            raise InputError(cause, self.path)
        return max(free.intersection(self.named(headings.PREDICTIONS)) or free)

    def _labels(self, index: int) -> set[str]:
        cells = {row[index] for sentence in self.sentences for row in sentence.rows}
        return {cell[2:] for cell in cells if cell[1:2] == "-"}

    def check_column(self, column: int) -> None:
        if not 0 < abs(column) <= self.width:
            cause = f"has no column {column}: its columns are 1 to {self.width}"
            raise InputError(cause, self.path, self.articles[0][0].line)

    def cells(self, column: int, may_be_empty: bool = False) -> list[list[str]]:
        """One column, sentence by sentence."""
        self.check_column(column)
        index = column - 1 if column > 0 else column
        cells = [[row[index] for row in sentence.rows] for sentence in self.sentences]
        for sentence, values in zip(self.sentences, cells, strict=True):
            if "" in values and not may_be_empty:
                line = sentence.line + values.index("")
                raise InputError(f"column {index % self.width + 1} is empty", self.path, line)
        return cells

    def word_column(self, given: int | None) -> int:
        """By default, the column that the heading names, else the first that is no row number."""
        column = min(self.named(headings.WORDS), default=None) if given is None else given
        if column is not None:
            return column
        words = self.cells(1)
        if self.width < 3 or not all("".join(sentence).isdecimal() for sentence in words):
            return 1
        if not _counts_rows(words):
            cause = "column 1 holds numbers, not words; name the words' column with --word-column"
            raise InputError(cause, self.path, self.articles[0][0].line)
        logger.warning("%s: column 1 numbers the rows, so the words are column 2", self.path)
        return 2

    def words(self, column: int | None = None) -> list[list[str]]:
        return self.cells(self.word_column(column))

    def pos_column(self, given: int | None, word_column: int, tag_column: int) -> int:
        """By default the one so headed, else the one after the words if it looks so, else 0."""
        if given is not None:
            return given
        words, tags = (column % (self.width + 1) for column in (word_column, tag_column))
        column = min(self.named(headings.POS), default=0 if self.names else words + 1)
        if not 0 < column <= self.width or (column == tags and not self.names):
            return 0
        rows = [row for sentence in self.sentences for row in sentence.rows]
        values = {row[column - 1] for row in rows}
        if all(map(_NO_POS.fullmatch, values)) or (len(values) == 1 and len(rows) > 5):
            return 0
        # A lemma mostly starts as its word does.
        pairs = [(row[words - 1], row[column - 1]) for row in rows if row[words - 1].isalpha()]
        alike = sum(word[:2].lower() == cell[:2].lower() for word, cell in pairs)
        return column if 2 * alike <= len(pairs) else 0

    def entity_columns(self) -> list[int]:
        """Those that hold little but entity tags."""
        rows = [row for sentence in self.sentences for row in sentence.rows]
        return [
            column
            for column, cells in enumerate(zip(*rows, strict=True), 1)
            if 2 * sum(bool(_ENTITY_TAG.fullmatch(cell)) for cell in cells) > len(cells)
        ]

    def _advice(self, column: int) -> str:
        """For a column that was to hold entity tags."""
        if self.width == 10 and self.articles[0][0].rows[0][0].startswith("1"):
            return ". If the file is CoNLL-U, convert it first"
        if column % (self.width + 1) not in self.entity_columns():
            return ". If it holds parts of speech, convert it with --pos-column"
        return ""

    def tags(self, column: int) -> list[list[str]]:
        """A column that must hold entity tags."""
        tags = self.cells(column)
        seen: set[str] = set()
        first_lines: dict[str, int] = {}
        for sentence, values in zip(self.sentences, tags, strict=True):
            if seen.issuperset(values):
                continue
            seen.update(values)
            for line, tag in enumerate(values, sentence.line):
                try:
                    first_lines.setdefault(parse_tag(tag)[1], line)
                except InputError as error:
                    cause = f"in column {column if column > 0 else self.width + 1 + column}, "
                    cause += error.cause + self._advice(column)
                    raise InputError(cause, self.path, line) from None
        check_spellings(first_lines, self.path)
        return tags


def read_columns(path: Path, encoding: str | None = None) -> ColumnFile:
    return parse_columns(read_lines(path, encoding), path)


def parse_columns(lines: list[str], path: Path) -> ColumnFile:
    blocks, marks_articles, heading = _find_sentences(lines)
    lines = [text for article in blocks for _, texts in article for text in texts]
    if not lines:
        raise InputError("is empty: it holds no tokens", path)
    rows, width = split_rows(lines)
    remaining = iter(rows)
    articles = [
        [Sentence(line, [next(remaining) for _ in texts]) for line, texts in article]
        for article in blocks
    ]
    table = ColumnFile(
        path, width, articles, marks_articles, headings.split_heading(heading, width)
    )
    for sentence in table.sentences:
        for line, row in enumerate(sentence.rows, sentence.line):
            if len(row) != width or width < 2:
                expected = width if width > 1 else "a word and a tag"
                cause = f"has {len(row)} column(s), expected {expected}: {' '.join(row)[:60]!r}"
                raise InputError(cause, path, line)
    for column in table.named(headings.SENTENCES)[:1]:
        table.articles = [
            [part for sentence in article for part in _cut_at_new_ids(sentence, column)]
            for article in articles
        ]
    if len(table.sentences) == 1 and len(rows) > _LONG_SENTENCE:
        logger.warning("%s: no blank line ends a sentence, so all its rows are one", path)
    return table


def _cut_at_new_ids(block: Sentence, column: int) -> Iterator[Sentence]:
    """A spreadsheet numbers its sentences, on every row or on the first of each."""
    start, current = 0, block.rows[0][column - 1]
    for i, row in enumerate(block.rows):
        if row[column - 1] not in ("", current):
            yield Sentence(block.line + start, block.rows[start:i])
            start, current = i, row[column - 1]
    yield Sentence(block.line + start, block.rows[start:])


def _counts_rows(sentences: list[list[str]]) -> bool:
    longest = max(map(len, sentences))
    numbers = list(map(str, range(longest + 1)))
    return longest > 1 and any(
        all(cells == numbers[first : first + len(cells)] for cells in sentences) for first in (0, 1)
    )


def _find_sentences(lines: list[str]) -> tuple[list[list[tuple[int, list[str]]]], bool, str]:
    """Articles of (first line's number, lines), whether the file marks them, and its heading."""
    articles: list[list[tuple[int, list[str]]]] = [[]]
    sentence: list[str] = []
    first_row, heading = True, ""
    for number, line in enumerate(lines, 1):
        if not line.strip(" \t\xa0\f") or _is_empty_spreadsheet_row(line, lines[0]):
            sentence = []
        elif _MARKER.match(line):
            articles.append([])
            sentence = []
        elif sentence:
            sentence.append(line)
        elif not _COMMENT.match(line):
            if first_row and headings.is_heading(line):
                heading = line
            else:
                sentence = [line]
                articles[-1].append((number, sentence))
            first_row = False
    return [article for article in articles if article], len(articles) > 1, heading


def _is_empty_spreadsheet_row(line: str, first_line: str) -> bool:
    # In a file of blanks, a lone comma is a token that lacks its tag.
    return line[0] in ",;" and not line.strip(line[0]) and line[0] in first_line.lstrip(",;")
