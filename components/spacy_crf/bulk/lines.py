"""Bytes to lines, as a stream. A byte that does not decode spoils its record, not its file."""

import codecs
import io
import zlib
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from itertools import count
from typing import Any, NamedTuple, TextIO

from charset_normalizer import from_bytes

from ..data.text import is_mostly_utf_8

_SAMPLE_BYTES = 1 << 16
_UTF_16_MARKS = (codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)
_MARK_BAD_BYTES = "spacy_crf.mark"
# A lone surrogate, which no decoder gives. Python's "surrogateescape" fails on UTF-16.
codecs.register_error(_MARK_BAD_BYTES, lambda error: ("\udcff", error.end))  # type: ignore[attr-defined]


class Line(NamedTuple):
    number: int
    text: str  # with its line end
    is_cut: bool  # too long to hold: the rest was passed over

    @property
    def is_blank(self) -> bool:
        return not self.is_cut and (not self.text or self.text.isspace())


def find_encoding(stream: Any) -> str:
    if not stream.seekable():  # a pipe cannot be read twice
        return "utf_16" if stream.peek(2).startswith(_UTF_16_MARKS) else "utf_8"
    start = stream.tell()
    is_utf_16 = stream.read(2) in _UTF_16_MARKS
    stream.seek(start)
    if is_utf_16:
        return "utf_16"
    # The first accent may come late, so the sample is made of lines that are not ASCII.
    sample = bytearray()
    with suppress(OSError, EOFError, zlib.error):  # the reader will meet it, and say where
        while len(sample) < _SAMPLE_BYTES and (block := stream.read(_SAMPLE_BYTES)):
            block += stream.readline(_SAMPLE_BYTES)
            if not block.isascii():
                sample += b"".join(line for line in block.splitlines(True) if not line.isascii())
    stream.seek(start)
    if is_mostly_utf_8(sample):
        return "utf_8"
    match = from_bytes(sample, cp_isolation=["utf_8", "cp1252"]).best()
    return match.encoding if match else "utf_8"


@contextmanager
def open_text(stream: Any, encoding: str) -> Iterator[TextIO]:
    """Line ends stay as they are, so that offsets index the text as it was given."""
    text = io.TextIOWrapper(stream, encoding, _MARK_BAD_BYTES, newline="")
    try:
        yield text
    finally:
        if not stream.closed:
            text.detach()  # the caller closes its own stream


def read_lines(text: TextIO, longest: int) -> Iterator[Line]:
    for number in count(1):
        line = piece = text.readline(longest)
        if not line:
            return
        is_cut = False
        while len(piece) == longest and piece[-1] not in "\r\n":
            piece = text.readline(longest)
            is_cut = True
        yield Line(number, line.removeprefix("\ufeff") if number == 1 else line, is_cut)


def undecodable(text: str) -> str | None:
    """Give the cause to report, if `text` came from bytes that did not decode."""
    try:
        text.encode()
    except UnicodeEncodeError:
        return "not valid in the encoding that it was read with; set --encoding"
    return None
