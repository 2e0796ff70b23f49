"""Finds the files behind the paths that a user names."""

import hashlib
import os
import sys
from collections.abc import Iterator, Sequence
from contextlib import AbstractContextManager, nullcontext
from dataclasses import dataclass
from pathlib import Path
from typing import Any, BinaryIO

from ..choices import InputFormat
from ..data import sheets
from ..data.text import ending_of, unpacked
from ..errors import InputError
from ..extras import require_extra
from ..outputs import say

_SUFFIXES = {
    **dict.fromkeys([".txt", ".text", ".md"], InputFormat.text),
    **dict.fromkeys([".jsonl", ".ndjson"], InputFormat.jsonl),
    **dict.fromkeys([".csv", ".tsv"], InputFormat.csv),
    **dict.fromkeys(sheets.ENDINGS, InputFormat.xlsx),
    ".parquet": InputFormat.parquet,
    **dict.fromkeys([".docx", ".docm"], InputFormat.docx),
    ".pdf": InputFormat.pdf,
}
_READ_BY_SEEKING = {
    InputFormat.parquet: "Parquet",
    InputFormat.xlsx: "A workbook",
    InputFormat.docx: "A Word file",
    InputFormat.pdf: "A PDF",
}


@dataclass(frozen=True)
class TextSource:
    name: str  # as the user typed it
    format: InputFormat | None  # None: standard input, whose first line decides
    path: Path | None = None  # None: standard input
    size: int = 0
    modified: int = 0

    def open(self) -> AbstractContextManager[BinaryIO]:
        return nullcontext(sys.stdin.buffer) if self.path is None else self.path.open("rb")

    def unpack(self, raw: BinaryIO) -> Any:
        return unpacked(raw, self.name)

    def digest(self) -> str:
        try:
            with self.open() as raw:
                return hashlib.file_digest(raw, "sha256").hexdigest()  # type: ignore[call-overload]
        except OSError:
            return "unreadable"  # which the reader will report as a reject

    def check_unchanged(self, shown_as: str) -> None:
        if self.path is None:
            return
        now = self.path.stat() if self.path.exists() else None
        if now is None or (now.st_size, now.st_mtime_ns) != (self.size, self.modified):
            raise InputError("changed during the run", shown_as)


def find_sources(
    paths: Sequence[Path], format: InputFormat | None = None, output: Path | None = None
) -> tuple[list[TextSource], list[Path]]:
    """Give the sources in a fixed order, and what was passed over in folders."""
    if Path("-") in paths:
        if len(paths) > 1:
            raise InputError("standard input (-) cannot be mixed with other input")
        if format and (kind := _READ_BY_SEEKING.get(format)):
            raise InputError(f"{kind} cannot be read from standard input; name the file")
        return [TextSource("stdin", format)], []
    sources: dict[Path, TextSource] = {}
    skipped = []
    for path in paths:
        if not path.exists():
            raise InputError("no such file or folder", path)
        for file in _walk(path, output) if path.is_dir() else [path]:
            if (own := format or _SUFFIXES.get(ending_of(file))) and file.is_file():
                sources.setdefault(file.resolve(), _source(file, own))
            elif file != path:
                skipped.append(file)
            elif file.is_file():
                raise InputError("its name does not tell its format; give --input-format", file)
            else:
                raise InputError("is not a regular file; pipe it to standard input (-)", file)
    if not sources:
        known = ", ".join(_SUFFIXES)
        raise InputError(f"no file to read ({known}); --input-format reads others", paths[0])
    if any(source.format is InputFormat.parquet for source in sources.values()):
        require_extra("parquet", "Reading Parquet")
    named = {path.resolve() for path in paths}
    return _readable(list(sources.values()), named), skipped


def _readable(sources: list[TextSource], named: set[Path]) -> list[TextSource]:
    """Without their extra, documents that only lie in a folder do not stop the rest."""
    documents = {source for source in sources if source.format and source.format.is_document}
    try:
        if documents:
            require_extra("documents", "Reading Word and PDF files")
    except InputError as error:
        if len(documents) == len(sources) or any(each.path in named for each in documents):
            raise
        say(f"Files not read: {len(documents):,}. {error}")
        return [source for source in sources if source not in documents]
    return sources


def printable(path: Path) -> str:
    return os.fsencode(path.as_posix()).decode(errors="backslashreplace")


def numbered(number: int) -> str:
    """A source where its name may not be shown."""
    return f"file {number}"


def _source(file: Path, format: InputFormat) -> TextSource:
    status = file.stat()
    return TextSource(printable(file), format, file.resolve(), status.st_size, status.st_mtime_ns)


def _walk(folder: Path, output: Path | None) -> Iterator[Path]:
    for entry in sorted(folder.iterdir()):
        if entry.name.startswith((".", "~$")):  # the last is a lock of Word or Excel
            continue
        if not entry.is_dir() or entry.is_symlink():  # a linked folder may be a loop
            yield entry
        elif not (output and entry.resolve() == output.resolve()):
            yield from _walk(entry, output)
