"""Where `api.train` does its work: in a temporary folder, or in one that a stopped call leaves."""

import hashlib
import json
import shutil
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from ..outputs import locked

WORK, MARK = "work", ".spacy-crf-train"
_PREPARED = "prepared"


@contextmanager
def workspace(kept: str | Path | None) -> Iterator[Path]:
    """A place for the corpus and the configs. In `kept`, only a call that ends well cleans up."""
    if kept is None:
        with tempfile.TemporaryDirectory() as scratch:
            yield Path(scratch, _PREPARED)
        return
    with locked(folder := Path(kept).absolute()):
        (folder / MARK).touch()
        shutil.rmtree(folder / WORK / _PREPARED, ignore_errors=True)
        yield folder / WORK / _PREPARED
        shutil.rmtree(folder / WORK)


def steps_beside(prepared: Path, overrides: dict[str, Any]) -> Path:
    """The folder for the finished steps. With other data or settings it is another."""
    digest = hashlib.sha256(json.dumps(overrides).encode())
    for path in sorted(filter(Path.is_file, prepared.rglob("*"))):
        with path.open("rb") as file:
            digest.update(hashlib.file_digest(file, "sha256").digest())
    return prepared.with_name(digest.hexdigest()[:16])
