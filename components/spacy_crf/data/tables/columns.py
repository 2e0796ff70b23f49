"""Column files, with a token a line: which column holds what."""

import logging
import re
from collections import Counter
from collections.abc import Collection
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path

from ...errors import InputError
from ...text.spacing import with_space_tokens
from ..labels import LabelMap
from ..notes import Place
from ..tags import is_known_tag, parse_tag, prefix_of, read_tags
from . import headings
from .cells import Row
from .rows import Articles, RowSentence

_NUMBER = re.compile(r"[\d.:-]*")
_ROW_NUMBER = re.compile(r"(\d{1,18})(\.0)?")
_CHUNKS = {"NP", "NX", "NC", "VP", "VX", "VC", "CLS"}
_TWO_COLUMNS = (
    "{path}: column {read} is read as the gold, and the {n:,} entity tags of column {left} are "
    "not. To read those, pass --tag-column {left}. For nested entities, pass "
    "--tag-columns {read},{left}"
)

logger = logging.getLogger(__name__)


@dataclass
class ColumnFile:
    """Every row has `width` cells. Columns count from 1, or back from -1."""

    path: Path
    articles: Articles
    width: int
    names: Row  # of the columns, if a heading gives them
    has_marker: bool
    is_one_of_many: bool = False  # files
    _values: dict[int, Counter[str]] = field(default_factory=dict)  # by column, once counted

    @property
    def marks_articles(self) -> bool:
        """Alone, one marker divides nothing: Label Studio writes one above a whole export."""
        return len(self.articles) > 1 or (self.has_marker and self.is_one_of_many)

    @cached_property
    def sentences(self) -> list[RowSentence]:
        return [sentence for article in self.articles for sentence in article]

    def counts(self, column: int) -> Counter[str]:
        """How many rows have each value."""
        if column not in self._values:
            cells = (row[column - 1] for sentence in self.sentences for row in sentence.rows)
            self._values[column] = Counter(cells)
        return self._values[column]

    def _labels(self, column: int) -> Counter[str]:
        """How many rows have each."""
        found: Counter[str] = Counter()
        for cell, count in self.counts(column).items():
            if prefix_of(cell) and (label := parse_tag(cell)[1]):
                found[label] += count
        return found

    def named(self, name: re.Pattern[str]) -> list[int]:
        return headings.named(self.names, name)

    def gold_columns(self) -> list[int]:
        """The columns whose headings suggest true tags."""
        return self.named(headings.GOLD) or self.named(headings.TAGS)

    def entity_columns(self) -> list[int]:
        """Those that hold little but entity tags."""
        columns = range(1 if self.names or self._has_tags_first else 2, self.width + 1)
        return [column for column in columns if self._holds_tags(column)]

    def _share_of_tags(self, column: int) -> float:
        counts = self.counts(column)
        return sum(count for cell, count in counts.items() if is_known_tag(cell)) / counts.total()

    def _holds_tags(self, column: int) -> bool:
        share = self._share_of_tags(column)
        return share > 0.5 or (share > 0 and all(map(prefix_of, self.counts(column))))

    @cached_property
    def _has_tags_first(self) -> bool:
        """With no prefixes, only the O's show that a column holds tags."""
        if self.names or (share := self._share_of_tags(1)) < 0.2:
            return False
        others = list(map(self._holds_tags, range(2, self.width + 1)))
        return not all(others) if share > 0.5 else not any(others) and "O" in self.counts(1)

    def _words_after_tags(self) -> int:
        """The column with the most words that differ, as against offsets or parts of speech."""
        others = (column for column in range(2, self.width + 1) if not self._holds_tags(column))
        return max(others, key=lambda at: sum(not _NUMBER.fullmatch(c) for c in self.counts(at)))

    def tag_column(self, given: int) -> int:
        """The `given` column. The default, -1, is the one so headed, or else the likeliest."""
        if given != -1 or (self.width == 2 and not (self.names or self._has_tags_first)):
            return given
        if headed := self.named(headings.GOLD):
            return max(headed)
        rivals = set(self._rivals())
        column = max(self.gold_columns(), default=0) or self._likeliest(rivals)
        if others := [other for other in sorted(rivals - {column}) if self._labels(other)]:
            other = max(others, key=lambda other: self._labels(other).total())
            count = self._labels(other).total()
            logger.warning(_TWO_COLUMNS.format(path=self.path, read=column, left=other, n=count))
        return column

    def _rivals(self) -> list[int]:
        rivals = set(self.entity_columns()).difference(self.named(headings.PREDICTIONS))
        return sorted(column for column in rivals if _CHUNKS.isdisjoint(self._labels(column)))

    def layers(self) -> list[int]:
        """The columns that may each hold a layer of nested entities."""
        return [] if self.named(headings.GOLD) else list(filter(self._labels, self._rivals()))

    def _likeliest(self, rivals: set[int]) -> int:
        """The last, unless it holds no tags, or only the few of a layer of inner entities."""
        if not rivals:
            return 1 if self._has_tags_first else self.width
        fullest = max(sorted(rivals), key=lambda column: self._labels(column).total())
        last, most = self._labels(self.width), self._labels(fullest)
        # Chunks under other names than the usual ones cover most words, and entities do not.
        is_alike = (
            not last or last.keys() & most.keys() or 2 * most.total() < self.counts(1).total()
        )
        is_sparse = 2 * last.total() < most.total() and is_alike
        return fullest if is_sparse or self.width not in rivals else self.width

    def predicted_column(self, given: int, gold: Collection[int] = ()) -> int:
        """The `given` column. The default, -1, is never one that is `gold` or headed as such."""
        if given != -1:
            return given
        taken = map(self.named, (headings.GOLD, headings.WORDS, headings.SENTENCES))
        free = set(range(1, self.width + 1)).difference(gold, *taken)
        free -= {self._words_after_tags()} if self._has_tags_first else set()
        if not free:
            cause = "its heading leaves no column for predictions; name one with --predicted-column"
            raise InputError(cause, self.path)
        column = max(free.intersection(self.named(headings.PREDICTIONS)) or free)
        others = free.intersection(self.entity_columns())
        if any(map(is_known_tag, self.counts(column))) or not others:
            return column
        other = min(others.intersection(self.named(headings.TAGS)) or [self._likeliest(others)])
        note = "%s: column %d holds no tags, so the predictions are column %d"
        logger.warning(note, self.path, column, other)
        return other

    def check_column(self, column: int) -> None:
        if not 0 < abs(column) <= self.width:
            cause = f"has no column {column}: its columns are 1 to {self.width}"
            raise InputError(cause, self.path, self.sentences[0].lines[0])

    def cells(self, column: int, may_be_empty: bool = False) -> list[list[str]]:
        """One column, sentence by sentence."""
        self.check_column(column)
        index = column - 1 if column > 0 else column
        cells = [[row[index] for row in sentence.rows] for sentence in self.sentences]
        for sentence, values in zip(self.sentences, cells, strict=True):
            if "" in values and not may_be_empty:
                line = sentence.lines[values.index("")]
                raise InputError(f"column {index % self.width + 1} is empty", self.path, line)
        return cells

    def word_column(self, given: int | None) -> int:
        """By default, the column that the heading names, else the first that is no row number."""
        column = min(self.named(headings.WORDS), default=None) if given is None else given
        if column is not None:
            return column
        if self._has_tags_first:
            return self._words_after_tags()
        counts = self.counts(1)
        if self.width == 2 and counts.total() > 5 and all(map(_ROW_NUMBER.fullmatch, counts)):
            cause = "has only numbers beside its tags; if those are the words, pass --word-column 1"
            raise InputError(cause, self.path, self.sentences[0].lines[0])
        cells = [word for sentence in self.cells(1) for word in sentence] if self.width > 2 else []
        numbers = [int(found[1]) for found in map(_ROW_NUMBER.fullmatch, cells) if found]
        if not cells or len(numbers) < 0.75 * len(cells):
            return 1
        if not _counts_rows(numbers):
            cause = "column 1 holds numbers, not words; name the words' column with --word-column"
            raise InputError(cause, self.path, self.sentences[0].lines[0])
        logger.warning("%s: column 1 numbers the rows, so the words are column 2", self.path)
        return 2

    def words(self, column: int | None = None) -> list[list[str]]:
        return list(map(with_space_tokens, self.cells(self.word_column(column))))

    def pos_column(self, given: int | None, word_column: int, tag_column: int) -> int:
        """By default the one so headed, else the one after the words if it looks so, else 0."""
        if given is not None:
            return given
        words, tags = (column % (self.width + 1) for column in (word_column, tag_column))
        column = min(self.named(headings.POS), default=0 if self.names else words + 1)
        if not 0 < column <= self.width or (column == tags and not self.names):
            return 0
        values = self.counts(column)
        if all(prefix_of(cell) or _NUMBER.fullmatch(cell) for cell in values):
            return 0
        if len(values) == 1 and values.total() > 5:
            return 0
        # A lemma mostly starts as its word does.
        rows = (row for sentence in self.sentences for row in sentence.rows)
        pairs = [(row[words - 1], row[column - 1]) for row in rows if row[words - 1].isalpha()]
        alike = sum(word[:2].lower() == cell[:2].lower() for word, cell in pairs)
        return column if 2 * alike <= len(pairs) else 0

    def tags(self, column: int, labels: LabelMap) -> list[list[str]]:
        """A column that must hold entity tags. Their labels are not yet renamed."""
        cells, column = self.cells(column), column % (self.width + 1)
        try:
            return read_tags(cells, self._place, labels)
        except InputError as error:
            if " is not a tag" not in error.cause:
                raise
            cause = f"in column {column}, {error.cause}{self._advice(column)}"
            raise InputError(cause, self.path, error.line) from None

    def _place(self, sentence: int, row: int) -> Place:
        return Place(self.path, self.sentences[sentence].lines[row])

    def _advice(self, column: int) -> str:
        """For a column that was to hold entity tags."""
        if column in (others := self.entity_columns()):
            return ""
        if others:
            return f". Column {others[-1]} holds tags: pass --tag-column {others[-1]}"
        if self._share_of_tags(column) > 0.1:
            return ""
        return f". If it holds parts of speech, convert the file with --pos-column {column}"


def _counts_rows(numbers: list[int]) -> bool:
    """Each number is the first, 0 or 1, or follows the one before."""
    steps = zip(numbers, numbers[1:], strict=False)
    return numbers[0] <= 1 and all(number in (numbers[0], last + 1) for last, number in steps)
