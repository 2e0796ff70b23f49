"""Bytes to text, for every reader."""

import codecs
import gzip
import io
import logging
import zlib
from contextlib import suppress
from pathlib import Path
from typing import Any

from charset_normalizer import from_bytes

from ..errors import InputError

MAX_BYTES = 256 * 2**20
UTF_8 = "utf_8"
BROKEN_STREAM = OSError, EOFError, zlib.error
_SAMPLE_BYTES = 2**16
_UTF_16_MARKS = codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE

# With no logging set up, Python prints a warning to stderr as a plain line.
logger = logging.getLogger(__name__)


def ending_of(path: Path | str) -> str:
    """What tells the format: `.jsonl`, for `A.JSONL.gz`."""
    return Path(Path(path).name.lower().removesuffix(".gz")).suffix


def unpacked(raw: Any, name: Path | str) -> Any:
    return gzip.GzipFile(fileobj=raw) if str(name).lower().endswith(".gz") else raw


def check_encoding(encoding: str | None) -> None:
    try:
        "a".encode(encoding or UTF_8)
    except (LookupError, UnicodeError):
        raise InputError(f"unknown encoding {encoding!r}") from None


def find_encoding(stream: Any) -> str:
    """UTF-8, UTF-16, or Windows-1252, which covers Latin-1. The stream stays where it is."""
    if not stream.seekable():  # a pipe cannot be read twice
        return "utf_16" if stream.peek(2).startswith(_UTF_16_MARKS) else UTF_8
    start, sample = stream.tell(), bytearray()
    with suppress(*BROKEN_STREAM):  # the reader will meet it, and say where
        if stream.read(2) in _UTF_16_MARKS:
            stream.seek(start)
            return "utf_16"
        stream.seek(start)
        # The first accent may come late, so the sample is made of lines that are not ASCII.
        while len(sample) < _SAMPLE_BYTES and (block := stream.read(_SAMPLE_BYTES)):
            block += stream.readline(_SAMPLE_BYTES)
            if not block.isascii():
                sample += b"".join(line for line in block.splitlines(True) if not line.isascii())
    stream.seek(start)
    # The library alone takes "« O\n» O" for cp1252, and so any UTF-8 with one damaged byte.
    if _is_mostly_utf_8(sample):
        return UTF_8
    match = from_bytes(sample, cp_isolation=["cp1252"], threshold=1.0).best()
    return match.encoding if match else UTF_8


def _is_mostly_utf_8(data: bytearray) -> bool:
    text = data.decode(errors="replace")
    beyond_ascii = len(text) - len(text.encode("ascii", "ignore"))
    # U+FFFD may also stand in the file as a valid character.
    return 2 * (text.count("\ufffd") - data.count("\ufffd".encode())) <= beyond_ascii


def read_bytes(path: Path) -> bytes:
    with path.open("rb") as raw:
        try:
            data = unpacked(raw, path).read(MAX_BYTES + 1)
        except BROKEN_STREAM as error:
            raise InputError(f"cannot be unpacked: {error}", path) from None
    if len(data) > MAX_BYTES:
        cause = (
            f"is over the limit of {MAX_BYTES >> 20} MB; cut it into parts, and name their folder"
        )
        raise InputError(cause, path)
    return data


def read_text(path: Path, encoding: str | None = None) -> str:
    """Exactly as it stands, with its line ends and any byte-order mark."""
    data = read_bytes(path)
    if data.startswith(b"PK\3\4"):
        raise InputError("is a zip archive, not plain text; unpack it, and name the folder", path)
    given, encoding = encoding, encoding or find_encoding(io.BytesIO(data))
    if not given and encoding != UTF_8:
        logger.warning("%s: read as %s; set --encoding if that is wrong", path, encoding)
    try:
        text = data.decode(encoding)
    except UnicodeDecodeError as error:
        line = data[: error.start].decode(encoding, "replace").count("\n") + 1
        cause = f"is not {encoding.replace('_', '-')} text; correct it or set --encoding"
        raise InputError(cause, path, line) from None
    if "\0" in text:
        line = text.count("\n", 0, text.index("\0")) + 1
        raise InputError("has a NUL byte: it is not plain text, or needs --encoding", path, line)
    return text


def with_plain_line_ends(text: str) -> str:
    """So that it can be cut at "\\n". `str.splitlines` would also cut inside tokens, at U+0085."""
    for line_end in ("\r\r\n", "\r\n", "\r"):
        text = text.replace(line_end, "\n")
    # Files that were joined with `cat` keep their byte-order marks.
    return text.replace("\n\ufeff", "\n").removeprefix("\ufeff").removesuffix("\n")
