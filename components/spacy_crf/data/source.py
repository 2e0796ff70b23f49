"""Finds the files of annotated data behind a path."""

import re
from pathlib import Path
from typing import NamedTuple

from ..choices import Unfinished
from ..errors import InputError
from .formats import brat, inception
from .formats.table import FORMATS
from .text import ending_of

_RARE = {ending for each in FORMATS for ending in each.rare_endings}
_ENDINGS = {ending for each in FORMATS for ending in each.endings + each.usual_endings} - _RARE
_ENDINGS_START = ".conll", ".iob", ".train", ".dev", ".test"
_ABOUT_THE_DATA = re.compile(
    r"(readme|licen[cs]e)(\.\w+)?$|(state|dataset_(infos?|dict))\.json$", re.I
)


class Found(NamedTuple):
    read: list[Path]
    passed_over: list[Path] = []
    unfinished: list[Path] = []


def find_files(path: Path, unfinished: Unfinished | None = None) -> Found:
    if not path.exists():
        raise InputError("no such file or folder", path)
    if not path.is_dir():
        return Found([brat.annotations_of(path) or path])
    found = [
        file
        for file in sorted(path.rglob("*"))
        if file.is_file() and not any(map(_is_hidden, file.relative_to(path).parts))
    ]
    export = inception.Export(found, unfinished)
    texts = {brat.text_of(file) for file in found if ending_of(file) == ".ann"}
    # Beside brat's texts, one with no .ann is a text that nobody opened.
    not_data = {file for file in found if texts and ending_of(file) == ".txt"}
    others = [file for file in found if not (file in not_data or export.holds(file))]
    others = [file for file in others if not _ABOUT_THE_DATA.match(file.name)]
    files = sorted([*export.files, *filter(_may_be_data, others)])
    if not (files := files or [file for file in others if ending_of(file) in _RARE]):
        if export.unfinished:
            cause = (
                "has no document that is marked as finished; to read them, pass --unfinished keep"
            )
            raise InputError(cause, path)
        endings = ", ".join(sorted(_ENDINGS | _RARE))
        raise InputError(f"is a folder with no annotated files ({endings}); name a file", path)
    used = {*files, *export.unfinished, *(part for file in files for part in companions_of(file))}
    rest = (file for file in found if file not in used and ending_of(file) != ".conf")
    return Found(files, [f for f in rest if not _ABOUT_THE_DATA.match(f.name)], export.unfinished)


def companions_of(file: Path) -> list[Path]:
    """The other files that are read with this one."""
    formats = (each for each in FORMATS if ending_of(file) in each.endings + each.usual_endings)
    return [path for each in formats for path in each.companions(file)]


def is_clutter(name: str) -> bool:
    """What lies in a folder of data, and is none."""
    is_of_windows = name.lower() in ("desktop.ini", "thumbs.db")
    return is_of_windows or _is_hidden(name) or bool(_ABOUT_THE_DATA.match(name))


def _is_hidden(name: str) -> bool:
    return name.startswith((".", "__MACOSX", "~$"))  # the last is Excel's lock


def _may_be_data(file: Path) -> bool:
    ending = ending_of(file)
    return ending in _ENDINGS or ending.startswith(_ENDINGS_START)
