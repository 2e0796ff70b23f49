"""Finds a column file's rows, sentences and articles among its lines."""

import logging
import re
from array import array
from collections import Counter
from collections.abc import Iterable, Iterator
from itertools import pairwise
from pathlib import Path
from typing import NamedTuple

from ...errors import InputError
from ..spellings import usual_spellings
from ..tags import is_known_tag, prefix_of
from . import headings
from .cells import Row, Splitter, split_rows

_MARKER = re.compile(
    r'[ \t"]*(O[ \t,;]+)?-DOCSTART-|#\s*newdoc\s*(id\b|$)|# (\w+:)?document_id *=', re.IGNORECASE
)
_SETTING = re.compile(r"# .*=|#text ?= ?\S")
TEXT_COMMENT = re.compile(r"#\s*text\s*= ?(.*)")
_HASH = re.compile(r"#(\s|$)|## ")
_STOPS = {*".!?…。！？"}
_LONG_SENTENCE, _LONGEST_CUT, _MOST_TITLES = 200, 100, 20  # rows

logger = logging.getLogger(__name__)


class RowSentence(NamedTuple):
    lines: array  # the number of each row's
    rows: list[Row]
    text: str = ""  # of its `# text =`

    def cut(self, starts: Iterable[int]) -> list["RowSentence"]:
        edges = pairwise([0, *starts, len(self.rows)])
        return [RowSentence(self.lines[start:end], self.rows[start:end]) for start, end in edges]


Articles = list[list[RowSentence]]


def find_rows(text: str, path: Path) -> tuple[Articles, int, Row, bool]:
    """The articles, the rows' width, any heading's names, and whether an article is marked."""
    lines = text.split("\n")
    if n_above := _count_titles(lines):
        note = "%s, line %d: read as the heading; the lines above are skipped"
        logger.warning(note, path, n_above + 1)
        lines[:n_above] = [lines[n_above]] * n_above  # a heading may be repeated
    blocks, heading, doubtful = _find_blocks(lines)
    numbers = [n for article in blocks for block in article for n in block if n not in doubtful]
    if not numbers:
        raise InputError("is empty: it holds no tokens", path)
    rows, width, split = split_rows([lines[number - 1] for number in numbers])
    tokens = _rows_among({number: lines[number - 1] for number in doubtful}, split, rows, width)
    remaining, articles = iter(rows), []
    for article in blocks:
        kept = ([n for n in block if n in tokens or n not in doubtful] for block in article)
        sentences = [
            RowSentence(array("i", block), [tokens.get(n) or next(remaining) for n in block])
            for block in kept
            if block
        ]
        if sentences:
            articles.append(sentences)
    for sentence in (sentence for article in articles for sentence in article):
        for line, row in zip(sentence.lines, sentence.rows, strict=True):
            if len(row) != width or width < 2:
                expected = width if width > 1 else "a word and a tag"
                cause = f"has {len(row)} column(s), expected {expected}: {' '.join(row)[:60]!r}"
                raise InputError(cause, path, line)
    names = headings.split_heading(heading, width, split)
    _respell_tags([sentence for article in articles for sentence in article], width, path)
    articles = _with_texts(_with_sentences(articles, names, path), lines)
    return articles, width, names, len(blocks) > 1


def _respell_tags(sentences: list[RowSentence], width: int, path: Path) -> None:
    for column in range(width):
        counts = Counter(row[column] for sentence in sentences for row in sentence.rows)
        usual, notes = usual_spellings(counts)
        for note in notes:
            logger.warning("%s: column %d: %s", path, column + 1, note)
        for _, rows, _ in sentences if usual and (column or len(counts) > 1) else ():
            for at, row in enumerate(rows):
                if row[column] in usual:
                    rows[at] = *row[:column], usual[row[column]], *row[column + 1 :]


def _with_texts(articles: Articles, lines: list[str]) -> Articles:
    done = 0
    for article in articles:
        for at, sentence in enumerate(article):
            for found in filter(None, map(TEXT_COMMENT.match, lines[done : sentence.lines[0]])):
                article[at] = sentence._replace(text=found[1])
            done = sentence.lines[-1]
    return articles


def _count_titles(lines: list[str]) -> int:
    """The lines above a spreadsheet's heading. They have no tags, and do not fill its columns."""
    widths: set[int] = set()
    for at, line in enumerate(lines[:_MOST_TITLES]):
        cells = [cell.strip(' "') for cell in re.split(r"[\t,;]", line) if cell.strip(' "')]
        if any(map(is_known_tag, cells + line.split()[-1:])) or _MARKER.match(line):
            break
        if len(cells) > 1 and headings.is_heading(line):
            return at if widths and len(cells) not in widths else 0
        if cells and not (_SETTING.match(line) or _HASH.match(line)):
            widths.add(len(cells))
    return 0


def _find_blocks(lines: list[str]) -> tuple[list[list[list[int]]], str, set[int]]:
    """Articles of blocks of line numbers, the heading, and the lines that may be comments."""
    articles: list[list[list[int]]] = [[]]
    block: list[int] = []
    doubtful: set[int] = set()
    has_rows, heading = False, ""
    for number, line in enumerate(lines, 1):
        if not line.strip(" \t\xa0\f") or line == heading or _is_empty_row(line, lines[0]):
            block = []
        elif _MARKER.match(line):
            articles.append([])
            block = []
        elif _SETTING.match(line) and not (block and is_known_tag(line.split()[-1])):
            continue
        elif not (has_rows or heading) and headings.is_heading(line):
            heading = line
        else:
            if not block:
                articles[-1].append(block)
            opens = not block or block[-1] in doubtful
            if opens and _HASH.match(line) and not _has_tag(line.split()[1:]):
                doubtful.add(number)
            else:
                has_rows = True
            block.append(number)
    return articles, heading, doubtful


def _has_tag(cells: list[str]) -> bool:
    """A comment may hold a dash, which is also the unknown tag."""
    return any(map(is_known_tag, cells)) or bool(cells and prefix_of(cells[-1]))


def _is_empty_row(line: str, first_line: str) -> bool:
    """A spreadsheet's. In a file of blanks, a lone comma is a token that lacks its tag."""
    return line[0] in ",;" and not line.strip(f"{line[0]} ") and line[0] in first_line.lstrip(",;")


def _rows_among(
    doubtful: dict[int, str], split: Splitter, rows: list[Row], width: int
) -> dict[int, Row]:
    """Of lines that start with #, those that are the token #, with a part of speech or a label."""
    if not doubtful or all(row[0].isdecimal() for row in rows):
        return {}
    lasts = {row[-1] for row in rows}
    has_tags = any(map(is_known_tag, lasts))
    fitting = {n: row for n, line in doubtful.items() if len(row := split(line)) == width}
    return {
        number: row
        for number, row in fitting.items()
        if not has_tags
        or row[-1] in lasts
        or prefix_of(row[-1])
        or doubtful[number].startswith("#\t")
    }


def _with_sentences(articles: Articles, names: Row, path: Path) -> Articles:
    for column in headings.named(names, headings.SENTENCES)[:1]:
        return [_cut_at_new_ids(article, column - 1) for article in articles]
    for column in headings.named(names, headings.MISC)[:1]:  # HIPE's
        articles = [
            [part for block in article for part in block.cut(_marked_starts(block, column - 1))]
            for article in articles
        ]
    if any(len(article) > 1 for article in articles):
        return articles
    if max(len(block.rows) for (block,) in articles) <= _LONG_SENTENCE:
        return articles
    logger.warning("%s: no blank line ends a sentence, so it is cut after full stops", path)
    return [block.cut(_guessed_starts(block.rows)) for (block,) in articles]


def _cut_at_new_ids(blocks: list[RowSentence], column: int) -> list[RowSentence]:
    """A spreadsheet numbers its sentences, on every row or on the first of each."""
    lines = array("i", (line for block in blocks for line in block.lines))
    whole = RowSentence(lines, [row for block in blocks for row in block.rows])
    starts, current = [], whole.rows[0][column]
    for at, row in enumerate(whole.rows):
        if row[column] not in ("", " ", current):
            starts.append(at)
            current = row[column]
    return whole.cut(starts) if starts or current else blocks


def _goes_on(before: Row, row: Row) -> bool:
    """Whether an entity may run from one row to the next."""
    is_bare_run = row[-1] == before[-1] and prefix_of(row[-1]) is None and row[-1].isalpha()
    return is_bare_run or _continues(row)


def _continues(cells: Row) -> bool:
    return any(prefix_of(cell) in ("I", "E") for cell in cells)


def _marked_starts(block: RowSentence, column: int) -> Iterator[int]:
    for at, (before, row) in enumerate(pairwise(block.rows), 1):
        if "EndOfSentence" in before[column] and not _continues(row):
            yield at


def _guessed_starts(rows: list[Row]) -> Iterator[int]:
    start = 0
    for at, (before, row) in enumerate(pairwise(rows), 1):
        is_due = at - start >= _LONGEST_CUT or not _STOPS.isdisjoint(before[:2])
        if is_due and not _goes_on(before, row):
            yield (start := at)
