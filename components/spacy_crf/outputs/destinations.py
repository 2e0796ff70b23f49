"""Decides, before any work, whether a job may write where it was told to."""

import os
import tempfile
from collections.abc import Callable, Collection, Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path

from filelock import FileLock, Timeout

from ..choices import DefaultName
from ..errors import InputError
from .drafts import finished_entries, unwritable


class Destinations:
    """Those of one job. Each method checks one, and gives its path."""

    def __init__(self, inputs: Iterable[Path], read_whole: Iterable[Path] = ()):
        """`read_whole` are folders of data, in which a new file would be read the next time."""
        self._inputs = {_real(path): path for path in inputs if path.is_file() or path.is_dir()}
        self._read_whole = {_real(path): path for path in read_whole}
        self._taken: dict[Path, Path] = {}

    def file(self, name: str | Path, option: str = "") -> Path:
        """It replaces an older file. `option` names it, if it has a default."""
        path = Path(name)
        if path.is_dir():
            raise InputError("is a folder; name a file to write", path)
        if isinstance(name, DefaultName) and path.exists():
            advice = f"move it, or name the output with {option}"
            raise InputError(f"exists, and may be an earlier result; {advice}", path)
        is_device = path.exists() and not path.is_file()
        return path if is_device else self._claimed(path, [path], path.suffix.lower() != ".html")

    def reports(self, **by_option: str | Path | None) -> None:
        for option, name in by_option.items():
            if name:
                self.file(name, f"--{option}")

    def folder(
        self, name: str | Path, holds: str = "", is_such: Callable[[set[str]], bool] | None = None
    ) -> Path:
        """It replaces an older one whose entries' names pass `is_such`, and else must be new.

        `holds` says what those are.
        """
        path = _not_a_file(name)
        names = {entry.name for entry in finished_entries(path)} - {".DS_Store"}
        self._claimed(path, [path], True)
        if names and not (is_such and is_such(names)):
            cause = f"holds other files than {holds}" if is_such else "is not empty"
            raise InputError(f"{cause}; name a new folder", path)
        return path

    def entries_in(self, name: str | Path, entries: Collection[str], mark: str = "") -> Path:
        """A folder in which only these entries are written.

        If there is a `mark`, older ones are ours only where the file of that name stands by them.
        """
        path = _not_a_file(name)
        if _real(path) in self._inputs:
            raise InputError("is both input and output; name another folder", path)
        self._claimed(path, [path / entry for entry in entries], not mark)
        for entry in entries if mark and not (path / mark).exists() else ():
            if (path / entry).exists():
                cause = "was not written by this command; name another folder"
                raise InputError(cause, path / entry)
        return path

    def _claimed(self, path: Path, replaced: list[Path], may_be_read: bool) -> Path:
        for each, real in zip(replaced, map(_real, replaced), strict=True):
            for source, typed in self._inputs.items():
                if source.is_relative_to(real) or (real.is_file() and source.samefile(real)):
                    cause = f"the output {each} would overwrite it; name another output"
                    raise InputError(cause, typed)
            for folder, typed in self._read_whole.items() if may_be_read else ():
                if real.is_relative_to(folder):
                    cause = f"the output {each} would join this data; name one outside it"
                    raise InputError(cause, typed)
            for other, typed in self._taken.items():
                if other.is_relative_to(real) or real.is_relative_to(other):
                    cause = f"overlaps with the output {typed}; give each a path of its own"
                    raise InputError(cause, each)
            self._taken[real] = each
        _check_writable(path, _real(replaced[0]).parent if replaced else _real(path))
        return path


def _real(path: Path) -> Path:
    return Path(os.path.realpath(path))


def _not_a_file(name: str | Path) -> Path:
    if Path(name).exists() and not Path(name).is_dir():
        raise InputError("is a file; name a folder to write", name)
    return Path(name)


def _check_writable(path: Path, parent: Path) -> None:
    with unwritable(path):
        places = _real(path), parent, *parent.parents
        nearest = next(p for p in places if p.is_dir() or (p.exists() and p != places[0]))
        tempfile.TemporaryFile(dir=nearest).close()


@contextmanager
def locked(folder: Path) -> Iterator[None]:
    """For a folder that a later run resumes. The system frees it when its process dies."""
    with unwritable(folder):
        folder.mkdir(parents=True, exist_ok=True)
    try:
        lock = FileLock(folder / ".lock").acquire(timeout=0)
    except Timeout:
        raise InputError("another run is writing to this folder; stop it first", folder) from None
    with lock:
        yield
