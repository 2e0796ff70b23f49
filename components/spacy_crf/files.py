"""Output that appears whole or not at all."""

import os
import shutil
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from .errors import InputError

_DRAFT_PREFIX = ".partial-"


@contextmanager
def atomic_output(path: Path) -> Iterator[Path]:
    """Yield a scratch path for a file or folder, which replaces `path` once it is complete."""
    if path.exists() and not (path.is_file() or path.is_dir()):
        # A pipe or a device, such as /dev/null, is written to and never replaced.
        with tempfile.TemporaryDirectory() as name:
            yield (draft := Path(name, path.name))
            with draft.open("rb") as source, path.open("wb") as stream:
                shutil.copyfileobj(source, stream)
        return

    target = Path(os.path.realpath(path))  # a link stays, and what it points to is replaced
    # A shell would be left in a deleted folder, and a mounted volume cannot be moved.
    in_place = target.is_dir() and (target.samefile(os.curdir) or os.path.ismount(target))
    with draft_folder(target if in_place else target.parent, path) as scratch:
        draft, old = scratch / target.name, scratch / f"{target.name}.old"
        yield draft
        if target.is_dir() and not draft.is_dir():
            raise InputError("is a folder; name a file to write", path)
        if target.is_file() and draft.is_dir():
            raise InputError("is a file; name a folder to write", path)
        if in_place:
            old.mkdir()
            move_entries(target, old)
            move_entries(draft, target)
            return
        if target.exists():
            shutil.copymode(target, draft)
        if target.is_dir():
            target.rename(old)
        draft.replace(target)


@contextmanager
def draft_folder(parent: Path, output: Path) -> Iterator[Path]:
    """A hidden folder for unfinished work. Only a killed process leaves it behind."""
    try:
        parent.mkdir(parents=True, exist_ok=True)
        scratch = tempfile.TemporaryDirectory(dir=parent, prefix=_DRAFT_PREFIX)
    except (FileExistsError, NotADirectoryError):
        raise InputError("cannot be written: one of its folders is a file", output) from None
    except OSError as error:
        raise InputError(f"cannot be written: {error.strerror}", output) from None
    with scratch as name:
        yield Path(name)


def move_entries(source: Path, target: Path) -> None:
    for entry in list(source.iterdir()):
        if not entry.name.startswith(_DRAFT_PREFIX):
            entry.rename(target / entry.name)
