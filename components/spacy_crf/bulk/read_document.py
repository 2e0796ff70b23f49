"""Reads a Word or PDF file as one record. What could not be read of it is a reject beside that."""

import io
from collections.abc import Iterator
from typing import BinaryIO, NamedTuple

from ..choices import InputFormat
from ..data.sheets import MAX_UNPACKED_BYTES
from ..errors import InputError
from .records import TEXT, Item, Note, ReadOptions, RecordPlace, Reject, make_record
from .sources import TextSource

TOO_LARGE = f"unpacks to over {MAX_UNPACKED_BYTES >> 20} MB"
OCR = "run OCR on it first"


class Contents(NamedTuple):
    """No message quotes the file, as `redact` shows them too."""

    text: str
    unread: list[str]
    notes: list[str] = []


def read_document(source: TextSource, raw: BinaryIO, options: ReadOptions) -> Iterator[Item]:
    if source.format is InputFormat.pdf:
        from .read_pdf import read_pdf as read
    else:
        from .read_docx import read_docx as read

    if (stream := source.unpack(raw)) is not raw:  # both formats are read by seeking
        stream = io.BytesIO(data := stream.read(MAX_UNPACKED_BYTES + 1))
        if len(data) > MAX_UNPACKED_BYTES:
            raise InputError(TOO_LARGE)
    text, unread, notes = read(stream)
    place = RecordPlace(source.name)
    yield from (Note(place, note) for note in notes)
    if unread and not text.strip():
        yield Reject(place, f"has no text to read: {'. '.join(unread)}")
        return
    yield (record := make_record(place, {TEXT: text}, len(text), options, TEXT))
    if unread and not isinstance(record, Reject):
        yield Reject(place, f"is read only in part: {'. '.join(unread)}")
