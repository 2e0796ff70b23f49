"""Output that appears whole or not at all."""

import json
import os
import shutil
import tempfile
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from typing import Any

from filelock import FileLock

from ..errors import InputError
from .room import writing

_DRAFT_PREFIX = ".partial-"
# In each draft folder. The second is made once the first is held, so no new draft seems abandoned.
_LOCK, _CLAIMED = f"{_DRAFT_PREFIX}lock", f"{_DRAFT_PREFIX}claimed"


@contextmanager
def atomic_output(path: Path, *, tidy: bool = True) -> Iterator[Path]:
    """Yield a scratch path for a file or folder, which replaces `path` once it is complete."""
    if path.exists() and not (path.is_file() or path.is_dir()):
        # A pipe or a device, such as /dev/null, is written to and never replaced.
        with tempfile.TemporaryDirectory() as name:
            with writing(draft := Path(name, path.name)):
                yield draft
            with writing(path), draft.open("rb") as source, path.open("wb") as stream:
                shutil.copyfileobj(source, stream)
        return

    target = Path(os.path.realpath(path))  # a link stays, and what it points to is replaced
    # A shell would be left in a deleted folder, and a mounted volume cannot be moved.
    in_place = target.is_dir() and (target.samefile(os.curdir) or os.path.ismount(target))
    with _claimed_folder(target if in_place else target.parent, path, tidy) as scratch:
        draft, old = scratch / target.name, scratch / f"{target.name}.old"
        with writing(path, draft):
            yield draft
        if target.is_dir() and not draft.is_dir():
            raise InputError("is a folder; name a file to write", path)
        if target.is_file() and draft.is_dir():
            raise InputError("is a file; name a folder to write", path)
        clear_drafts(target)
        if in_place or any(target.glob(f"{_DRAFT_PREFIX}*")):  # a running command's draft stays
            old.mkdir()
            move_entries(target, old)
            move_entries(draft, target)
            return
        if target.exists():
            shutil.copymode(target, draft)
        if target.is_dir():
            target.rename(old)
        draft.replace(target)


def write_text(path: Path, text: str) -> None:
    with atomic_output(path) as draft:
        draft.write_text(text, encoding="utf-8")


def write_json(path: Path, value: Any) -> None:
    write_text(path, json.dumps(value, indent=2, ensure_ascii=False, allow_nan=False) + "\n")


@contextmanager
def draft_folder(parent: Path, output: Path) -> Iterator[Path]:
    """A hidden folder for the unfinished entries of `output`."""
    with _claimed_folder(parent, output, tidy=True) as folder, writing(output, folder):
        yield folder


@contextmanager
def _claimed_folder(parent: Path, output: Path, tidy: bool) -> Iterator[Path]:
    """Only a killed process leaves it behind, and the system then frees its lock."""
    with ExitStack() as held:
        with unwritable(output):
            parent.mkdir(parents=True, exist_ok=True)
            if tidy:
                clear_drafts(parent)
            folder = Path(tempfile.mkdtemp(dir=parent, prefix=_DRAFT_PREFIX))
            held.callback(shutil.rmtree, folder, ignore_errors=True)
            held.enter_context(FileLock(folder / _LOCK))
            (folder / _CLAIMED).touch()
        yield folder


@contextmanager
def unwritable(output: Path) -> Iterator[None]:
    """Says why, if making its folders fails."""
    try:
        yield
    except (FileExistsError, NotADirectoryError):
        raise InputError("cannot be written: one of its folders is a file", output) from None
    except OSError as error:
        raise InputError(f"cannot be written: {error.strerror}", output) from None


def clear_drafts(folder: Path) -> None:
    """Delete the drafts that killed processes left in it."""
    for claim in list(folder.glob(f"{_DRAFT_PREFIX}*/{_CLAIMED}")):
        with suppress(OSError):  # its process runs, or it is another user's
            with FileLock(claim.with_name(_LOCK), timeout=0):
                pass
            shutil.rmtree(claim.parent)


def finished_entries(folder: Path) -> list[Path]:
    """All but drafts."""
    return [entry for entry in folder.glob("*") if not entry.name.startswith(_DRAFT_PREFIX)]


def move_entries(source: Path, target: Path) -> None:
    for entry in finished_entries(source):
        entry.rename(target / entry.name)
