"""Bytes to text, for every reader."""

import logging
from pathlib import Path

from charset_normalizer import from_bytes

from ..errors import InputError

MAX_BYTES = 256 * 2**20

# With no logging set up, Python prints a warning to stderr as a plain line.
logger = logging.getLogger(__name__)


def read_lines(path: Path, encoding: str | None = None) -> list[str]:
    """The lines, without their ends. `str.splitlines` would also cut inside tokens, at U+0085."""
    text = read_text(path, encoding)
    for line_end in ("\r\r\n", "\r\n", "\r"):
        text = text.replace(line_end, "\n")
    # Files that were joined with `cat` keep their byte-order marks.
    return text.replace("\n\ufeff", "\n").removesuffix("\n").split("\n")


def read_text(path: Path, encoding: str | None = None) -> str:
    """With no `encoding`, the file may be UTF-8, UTF-16 or Windows-1252, which covers Latin-1."""
    if not path.exists():
        raise InputError("no such file", path)
    if path.is_dir():
        raise InputError("is a folder; name a file", path)
    if path.stat().st_size > MAX_BYTES:
        raise InputError(f"is over the limit of {MAX_BYTES >> 20} MB; cut it into parts", path)
    data = path.read_bytes()
    encoding = encoding or _detect_encoding(data, path)
    try:
        text = data.decode(encoding)
    except LookupError:
        raise InputError(f"unknown encoding {encoding!r}") from None
    except UnicodeDecodeError as error:
        line = data[: error.start].decode(encoding, "replace").count("\n") + 1
        raise InputError(
            f"is not {encoding} text; correct it or set --encoding", path, line
        ) from None
    if "\0" in text:
        line = text.count("\n", 0, text.index("\0")) + 1
        raise InputError("has a NUL byte: it is not plain text, or needs --encoding", path, line)
    return text.removeprefix("\ufeff")


def is_mostly_utf_8(data: bytes | bytearray) -> bool:
    """A few bad bytes among good accents do not make a file Latin-1."""
    text = data.decode(errors="replace")
    beyond_ascii = len(text) - len(text.encode("ascii", "ignore"))
    # U+FFFD may also stand in the file as a valid character.
    return 2 * (text.count("\ufffd") - data.count("\ufffd".encode())) <= beyond_ascii


def _detect_encoding(data: bytes, path: Path) -> str:
    # UTF-8 is never left to a guess: the library takes "« O\n» O" for cp1252.
    if is_mostly_utf_8(data):
        return "utf-8"
    # Unrestricted, it takes Dutch Latin-1 for cp1250.
    match = from_bytes(data, cp_isolation=["utf_16", "cp1252"], threshold=1.0).best()
    if match is None:
        return "utf-8"
    logger.warning("%s: read as %s; set --encoding if that is wrong", path, match.encoding)
    return match.encoding
