"""Column files: a token a line, a blank line after a sentence, -DOCSTART- before an article."""

import csv
import re
from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

from ..core.errors import InputError
from ..core.tags import parse_tag
from .labels import check_spellings
from .text import read_lines

Row = tuple[str, ...]

_MARKER = re.compile(r'[ \t"]*-DOCSTART-', re.IGNORECASE)
_COMMENT = re.compile(r"# .*=")
_HEADING = re.compile(r"(ner?[ _-]?|bio[ _-]?|iob[ _-]?)?(tags?|labels?)|ner|entity|pred\w*", re.I)
_QUOTED = re.compile(r'"(?:[^"]|"")+"')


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

    @property
    def sentences(self) -> list[Sentence]:
        return [sentence for article in self.articles for sentence in article]

    def cells(self, column: int) -> list[list[str]]:
        """One column, sentence by sentence."""
        if not 0 < abs(column) <= self.width:
            cause = f"has no column {column}: its columns are 1 to {self.width}"
            raise InputError(cause, self.path, self.articles[0][0].line)
        index = column - 1 if column > 0 else column
        cells = [[row[index] for row in sentence.rows] for sentence in self.sentences]
        for sentence, values in zip(self.sentences, cells, strict=True):
            if "" in values:
                line = sentence.line + values.index("")
                raise InputError(f"column {index % self.width + 1} is empty", self.path, line)
        return cells

    def words(self, column: int | None = None) -> list[list[str]]:
        """The first column by default, unless that only numbers the rows."""
        words = self.cells(1 if column is None else column)
        if column is None and self.width > 2 and all("".join(w).isdecimal() for w in words):
            cause = "column 1 holds numbers, not words; name the words' column: --word-column 2"
            raise InputError(cause, self.path, self.articles[0][0].line)
        return words

    def tags(self, column: int = -1) -> list[list[str]]:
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
                    raise InputError(cause + error.cause, self.path, line) from None
        check_spellings(first_lines, self.path)
        return tags


def read_columns(path: Path, encoding: str | None = None) -> ColumnFile:
    blocks, marks_articles = _find_sentences(read_lines(path, encoding))
    lines = [text for article in blocks for _, texts in article for text in texts]
    if not lines:
        raise InputError("is empty: it holds no tokens", path)
    rows, width = _split_rows(lines)
    remaining = iter(rows)
    articles = [
        [Sentence(line, [next(remaining) for _ in texts]) for line, texts in article]
        for article in blocks
    ]
    table = ColumnFile(path, width, articles, marks_articles)
    for sentence in table.sentences:
        for line, row in enumerate(sentence.rows, sentence.line):
            if len(row) != width or width < 2:
                expected = width if width > 1 else "a word and a tag"
                cause = f"has {len(row)} column(s), expected {expected}: {' '.join(row)[:60]!r}"
                raise InputError(cause, path, line)
    return table


def _find_sentences(lines: list[str]) -> tuple[list[list[tuple[int, list[str]]]], bool]:
    """Articles of (first line's number, lines), and whether the file marks articles."""
    articles: list[list[tuple[int, list[str]]]] = [[]]
    sentence: list[str] = []
    first_row = True
    for number, line in enumerate(lines, 1):
        if not line.strip(" \t\xa0\f") or _is_empty_spreadsheet_row(line, lines[0]):
            sentence = []
        elif _MARKER.match(line):
            articles.append([])
            sentence = []
        elif sentence:
            sentence.append(line)
        elif not _COMMENT.match(line):
            if not (first_row and _is_heading(line)):
                sentence = [line]
                articles[-1].append((number, sentence))
            first_row = False
    return [article for article in articles if article], len(articles) > 1


def _is_empty_spreadsheet_row(line: str, first_line: str) -> bool:
    # In a file of blanks, a lone comma is a token that lacks its tag.
    return line[0] in ",;" and not line.strip(line[0]) and line[0] in first_line.lstrip(",;")


def _is_heading(line: str) -> bool:
    names = re.findall(r'[^\s,;"]+', line)
    named = {"word", "words", "token", "tokens", "form", "text"} & {n.lower() for n in names}
    return bool(named and _HEADING.fullmatch(names[-1]))


def _split_rows(lines: list[str]) -> tuple[list[Row], int]:
    """Cut at the separator that gives most rows one width, and give that width too."""
    splitters: list[Callable[[str], Row]] = [
        _at_blanks,
        _at_tabs,
        lambda line: _as_csv(line, ","),
        lambda line: _as_csv(line, ";"),
    ]
    best: tuple[int, list[Row], int] = (-1, [], 0)
    for split in splitters:
        rows = list(map(split, lines))
        width, count = max(Counter(map(len, rows)).items(), key=lambda item: (item[1], item[0] > 1))
        fitting = count if width > 1 else 0
        if fitting > best[0]:
            best = fitting, rows, width
        if fitting == len(lines):
            break
    return _unquote(best[1], lines), best[2]


def _at_blanks(line: str) -> Row:
    # `str.split()` would also cut at a no-break space inside a token.
    return tuple(filter(None, line.replace("\t", " ").split(" ")))


def _at_tabs(line: str) -> Row:
    return tuple(cell.strip(" ") for cell in line.rstrip(" \t").split("\t"))


def _as_csv(line: str, separator: str) -> Row:
    try:
        cells = next(csv.reader([line.rstrip(separator)], delimiter=separator, strict=True))
    except csv.Error:
        return (line,)
    return tuple(cell.strip(" ") for cell in cells)


def _unquote(rows: list[Row], lines: list[str]) -> list[Row]:
    """Undo a spreadsheet's quoting of a tab file. One bare quote shows that there is none."""
    quoted = [row for row, line in zip(rows, lines, strict=True) if '"' in line]
    cells = {cell for row in quoted for cell in row if '"' in cell}
    if not cells or "\t" not in lines[0] or not all(map(_QUOTED.fullmatch, cells)):
        return rows
    plain = {cell: cell[1:-1].replace('""', '"') for cell in cells}
    return [tuple(plain.get(cell, cell) for cell in row) for row in rows]
