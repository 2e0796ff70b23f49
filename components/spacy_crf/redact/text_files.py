"""Writes redacted text files as text files."""

import os
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any

from ..bulk.records import ID
from ..bulk.sources import InputFormat, Source
from ..errors import InputError


def text_writer(
    sources: Sequence[Source], text_field: str, folder: Path
) -> Callable[[dict[str, Any]], None]:
    """Each keeps its path below the inputs' common folder. All become UTF-8."""
    paths = {source.name: source.path for source in sources if source.path}
    if len(paths) < len(sources) or any(s.format is not InputFormat.text for s in sources):
        raise InputError("--format text is for text files; leave it out for other input")
    root = os.path.commonpath([path.parent for path in paths.values()])
    folder.mkdir()

    def write(record: dict[str, Any]) -> None:
        name = paths[record[ID]].relative_to(root)
        file = folder / name
        if file.suffix.lower() == ".gz" and not Path(root, name.with_suffix("")).exists():
            file = file.with_suffix("")
        file.parent.mkdir(parents=True, exist_ok=True)
        file.write_bytes(record[text_field].encode())

    return write
