"""Groups records in chunks, the unit of work and of resuming.

The same files and options always give the same chunks, however many workers tag them.
"""

import select
import sys
import zlib
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from pathlib import PurePosixPath
from typing import Any

from ..choices import InputFormat
from .read_document import read_document
from .read_text import read_text
from .read_xlsx import read_xlsx
from .records import ID, Item, Note, ReadOptions, Record, RecordPlace, Reject
from .sources import TextSource, numbered

# What an item costs beside its characters, so that empty records fill a chunk too.
_OVERHEAD = 50
_READ_ERRORS = (OSError, EOFError, ValueError, NotImplementedError, zlib.error)


@dataclass
class Chunk:
    records: list[Record] = field(default_factory=list)
    rejects: list[Reject] = field(default_factory=list)
    notes: list[Note] = field(default_factory=list)
    columns: Any = None  # from Parquet: an Arrow batch, with a row for each record
    size: int = 0
    position: int = 0  # bytes of input read so far
    urgent: bool = False  # standard input has paused, so someone may be waiting for this

    def add(self, item: Item) -> None:
        self.size += _OVERHEAD
        if isinstance(item, Record):
            self.records.append(item)
            self.size += item.size
        elif isinstance(item, Reject):
            self.rejects.append(item)
        else:
            self.notes.append(item)

    # One process sends every worker its chunks, and named tuples are slow to pickle.
    def __getstate__(self) -> dict[str, Any]:
        return {**vars(self), "records": [record.place + record[1:] for record in self.records]}

    def __setstate__(self, state: dict[str, Any]) -> None:
        vars(self).update(state)
        self.records = [Record(RecordPlace(*flat[:5]), *flat[5:]) for flat in state["records"]]


def read_chunks(sources: Sequence[TextSource], options: ReadOptions) -> Iterator[Chunk]:
    chunk, before = Chunk(), 0
    for number, source in enumerate(sources, 1):
        name = numbered(number) if options.is_private else source.name
        for item, tell in _read(source, options):
            if options.is_private:
                item = _unnamed(item, number)
            if isinstance(item, Chunk):
                if chunk.size:
                    yield chunk
                chunk = item
            else:
                chunk.add(item)
            chunk.urgent = source.path is None and _stdin_has_paused(chunk.size)
            if chunk is item or chunk.urgent or chunk.size >= options.part_size:
                source.check_unchanged(name)
                chunk.position = before + tell()
                yield chunk
                chunk = Chunk()
        source.check_unchanged(name)
        before += source.size
        chunk.position = before
    if chunk.size:
        yield chunk


def _read(
    source: TextSource, options: ReadOptions
) -> Iterator[tuple[Item | Chunk, Callable[[], int]]]:
    """Also gives a way to ask the position. A file that breaks off ends with a reject."""
    last = None
    try:
        with source.open() as raw:
            items: Iterable[Item | Chunk]
            if source.format is InputFormat.parquet:
                items = _parquet_chunks(source, source.unpack(raw), options)
            elif source.format is InputFormat.xlsx:
                items = read_xlsx(source.name, source.unpack(raw), options)
            elif source.format and source.format.is_document:
                items = read_document(source, raw, options)
            else:
                items = read_text(source, raw, options)
            for item in items:
                if isinstance(item, Record):
                    last = item.place
                elif isinstance(item, Chunk) and item.records:
                    last = item.records[-1].place
                yield item, raw.tell if source.path else lambda: 0
    except _READ_ERRORS as error:
        after = (
            f" after {'line' if last.line else 'row'} {last.line or last.row or 1}" if last else ""
        )
        # The system's message names the file, and gzip's quotes it.
        cause = getattr(error, "strerror", None) or str(error).partition(" (b'")[0]
        yield (
            Reject(RecordPlace(source.name), f"cannot be read{after}: {cause}"),
            lambda: source.size,
        )


def _unnamed(item: Any, number: int) -> Any:
    """A file's name and an id may be a person's. As a record's id, the name is still to be read."""
    if isinstance(item, Chunk):
        item.records, item.rejects = (
            [_unnamed(each, number) for each in part] for part in (item.records, item.rejects)
        )
        return item
    if isinstance(item, Record) and item.fields[ID] == item.place.as_id:
        item.fields[ID] = PurePosixPath(item.place.as_id)
    item = item._replace(place=item.place._replace(source=numbered(number), number=number))
    return item._replace(id=None) if isinstance(item, Reject) else item


def _parquet_chunks(source: TextSource, raw: Any, options: ReadOptions) -> Iterator[Chunk]:
    from .read_parquet import read_batches, take_rows

    for batch, items in read_batches(source.name, raw, options):
        chunk, rows = Chunk(), []
        for row, item in enumerate(items):
            chunk.add(item)
            if isinstance(item, Record):
                rows.append(row)
            # A batch is about one chunk, unless compression hid its size.
            if chunk.size >= 2 * options.part_size or row == len(items) - 1:
                chunk.columns = take_rows(batch, rows)
                yield chunk
                chunk, rows = Chunk(), []


def _stdin_has_paused(size: int) -> bool:
    """Waits about as long as tagging `size` would take. So a lone line is answered at once,
    and a steady writer that is slower than this reader still fills chunks for every worker."""
    try:
        return not select.select([sys.stdin.buffer], [], [], min(size * 2e-6, 1))[0]
    except (OSError, ValueError):  # Windows, or a stream that is no file
        return False
