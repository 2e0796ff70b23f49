"""The two tables of `tag --format csv`: a row for each entity, and one for each name."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from itertools import chain, islice
from pathlib import Path

from . import spreadsheet
from .documents import Document, Mention, name_in
from .series import write_series
from .spreadsheet import Cell, Spreadsheet

ENTITY_TABLE, NAME_TABLE = "entities.csv", "summary.csv"
ENTITY_COLUMNS = "id", "text", "label", "start", "end", "confidence", "context"
_NAME_COLUMNS = "name", "label", "mentions", "documents", "confidence", "other_spellings"
_CONTEXT = 80  # characters on each side
_LONGEST_WORD = 25  # that is dropped whole; a longer one is text with no spaces

Row = Sequence[Cell]


@dataclass(slots=True)
class _Name:
    spellings: Counter[str] = field(default_factory=Counter)
    documents: int = 0
    last_document: int = -1  # by its number, as ids may repeat
    rated: int = 0
    confidence: float = 0.0  # summed

    def add(self, spelling: str, confidence: float | None, document: int) -> None:
        self.spellings[spelling] += 1
        if document != self.last_document:
            self.documents, self.last_document = self.documents + 1, document
        if confidence is not None:
            self.rated, self.confidence = self.rated + 1, self.confidence + confidence

    def row(self, label: str) -> Row:
        usual, *others = (spelling for spelling, _ in self.spellings.most_common())
        mean = self.confidence / self.rated if self.rated else None
        return usual, label, self.spellings.total(), self.documents, mean, " | ".join(others)


def write_tables(documents: Iterable[Document], folder: Path, sheet: Spreadsheet) -> list[Path]:
    names: dict[tuple[str, str], _Name] = defaultdict(_Name)

    def rows() -> Iterator[Row]:
        for number, document in enumerate(documents):
            for mention in document.mentions:
                key, spelling = name_in(mention.text)
                names[key, mention.label].add(spelling, mention.confidence, number)
            yield from entity_rows(document)

    files = write_series(folder / ENTITY_TABLE, _files(ENTITY_COLUMNS, rows(), sheet))
    ranked = sorted(names, key=lambda key: (-names[key].spellings.total(), key))
    summary = (names[key].row(label=key[1]) for key in ranked)
    return files + write_series(folder / NAME_TABLE, _files(_NAME_COLUMNS, summary, sheet))


def entity_rows(document: Document) -> Iterator[Row]:
    for each in document.mentions:
        context = _context(document.text, each)
        yield document.id, each.text, each.label, each.start, each.end, each.confidence, context


def _context(text: str, mention: Mention) -> str:
    start, end = max(mention.start - _CONTEXT, 0), mention.end + _CONTEXT
    before, after = text[start : mention.start], text[mention.end : end]
    if start:
        before = "…" + before[before.find(" ", 0, _LONGEST_WORD) + 1 :]
    if end < len(text):
        cut = after.rfind(" ", -_LONGEST_WORD)
        after = (after if cut < 0 else after[:cut]) + "…"
    return before + mention.text + after


def _files(columns: Sequence[str], rows: Iterator[Row], sheet: Spreadsheet) -> Iterator[Iterable]:
    """Each is to be written before the next is asked for."""
    first = list(islice(rows, 1))
    while True:
        own = chain(first, islice(rows, spreadsheet.MOST_ROWS - 2))
        yield chain([sheet.header(columns)], map(sheet.line, own))
        if not (first := list(islice(rows, 1))):
            return
