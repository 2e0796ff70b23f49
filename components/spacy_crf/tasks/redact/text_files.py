"""Writes each redacted file as a text file. A Word or PDF file could still hold what it hides."""

import os
import re
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

from ...bulk.folder import REJECTS, reject_line
from ...bulk.records import ID, TEXT, Reject
from ...bulk.sources import TextSource, printable
from ...choices import InputFormat
from ...errors import InputError

_WHOLE = InputFormat.text, InputFormat.docx, InputFormat.pdf


def named_as_written(sources: Sequence[TextSource]) -> list[TextSource]:
    """By their paths below their common folder. Those become their ids, and so their new paths."""
    paths = [source.path for source in sources if source.path]
    if len(paths) < len(sources) or any(source.format not in _WHOLE for source in sources):
        raise InputError("--format text is for text, Word and PDF files; leave it out for others")
    root = os.path.commonpath([path.parent for path in paths])
    names = (printable(path.relative_to(root)) for path in paths)
    return [
        replace(source, name=name if source.format is InputFormat.text else _as_text(name))
        for source, name in zip(sources, names, strict=True)
    ]


def _as_text(name: str) -> str:
    """`a.pdf.txt`. A last `.gz` stays, as it tells the reader to unpack."""
    return re.sub(r"(?i)(\.gz)?\Z", r".txt\g<0>", name, count=1)


class TextFolder:
    """All files become UTF-8."""

    def __init__(self, folder: Path):
        self._folder, self._rejects = folder, list[bytes]()
        folder.mkdir()

    def add(self, record: dict[str, Any]) -> None:
        name = record[ID]
        self._write(name[:-3] if name.lower().endswith(".gz") else name, record[TEXT].encode())

    def reject(self, reject: Reject) -> None:
        self._rejects.append(reject_line(reject))

    def finish(self) -> None:
        if self._rejects:
            self._write(REJECTS, b"".join(self._rejects))

    def _write(self, name: str, data: bytes) -> None:
        file = self._folder / name
        while file.exists():  # as a.txt does for a.txt.gz
            file = file.with_stem(f"{file.stem}~")
        file.parent.mkdir(parents=True, exist_ok=True)
        file.write_bytes(data)
