import shutil
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from .errors import InputError


@contextmanager
def atomic_output(path: Path) -> Iterator[Path]:
    """Yield a scratch path for a file or folder, which replaces `path` once it is complete."""
    path.parent.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(dir=path.parent, prefix=".partial-") as scratch:
        draft = Path(scratch, path.name)
        yield draft
        if path.is_dir():
            if not draft.is_dir():
                raise InputError("is a folder; name a file to write", path)
            shutil.move(path, Path(scratch, f"{path.name}.old"))
        draft.replace(path)
