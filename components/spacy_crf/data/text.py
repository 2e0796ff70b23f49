"""A file as text, for every reader."""

import gzip
import io
import logging
import re
from pathlib import Path
from typing import Any

from ..errors import InputError
from .encodings import BROKEN_STREAM, UTF_8, find_encoding

MAX_BYTES = 256 * 2**20
_OLD_OFFICE = b"\xd0\xcf\x11\xe0"
_OFFICE = re.compile(rb"\[Content_Types\]\.xml|mimetypeapplication/vnd\.oasis")

# With no logging set up, Python prints a warning to stderr as a plain line.
logger = logging.getLogger(__name__)


def ending_of(path: Path | str) -> str:
    """What tells the format: `.jsonl`, for `A.JSONL.gz`."""
    return Path(Path(path).name.lower().removesuffix(".gz")).suffix


def unpacked(raw: Any, name: Path | str) -> Any:
    return gzip.GzipFile(fileobj=raw) if str(name).lower().endswith(".gz") else raw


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


def read_text(path: Path, encoding: str | None = None, lang: str = "xx") -> str:
    """Exactly as it stands, with its line ends and any byte-order mark."""
    data = read_bytes(path)
    if data.startswith(_OLD_OFFICE) or (data.startswith(b"PK\3\4") and _OFFICE.search(data)):
        cause = "is a spreadsheet or another office file; save it as NAME.xlsx, CSV or plain text"
        raise InputError(cause, path)
    if data.startswith(b"PK\3\4"):
        raise InputError("is a zip archive, not plain text; unpack it, and name the folder", path)
    try:
        given, encoding = encoding, encoding or find_encoding(io.BytesIO(data), lang)
    except InputError as error:
        line = data.count(b"\n", 0, next(re.finditer(b"[\x80-\xff]", data)).start()) + 1
        raise InputError(error.cause, path, line) from None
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
