"""Output that goes on in further files when one is full: `a.csv`, `a-2.csv` and so on."""

from collections.abc import Iterable
from contextlib import ExitStack
from itertools import count, takewhile
from pathlib import Path

from ...outputs import atomic_output, writing


def in_series(first: Path, number: int) -> Path:
    return first if number == 1 else first.with_stem(f"{first.stem}-{number}")


def write_series(first: Path, contents: Iterable[Iterable[bytes]]) -> list[Path]:
    """No file appears until all are whole."""
    paths: list[Path] = []
    with ExitStack() as drafts:
        for number, content in enumerate(contents, 1):
            paths.append(path := in_series(first, number))
            draft = drafts.enter_context(atomic_output(path))
            with writing(path), draft.open("wb") as file:
                file.writelines(content)
    # A run that was begun again may give fewer.
    for stale in takewhile(Path.exists, (in_series(first, n) for n in count(len(paths) + 1))):
        stale.unlink()
    return paths
