"""Where in the data something stands, and the counts of what a reader could not keep."""

import logging
from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import NamedTuple

from ..errors import InputError

logger = logging.getLogger(__name__)


class Place(NamedTuple):
    path: Path | str
    line: int | None = None
    item: int | None = None  # of an array, which may stand on one line, or of a table

    def __str__(self) -> str:
        return ", ".join(filter(None, [str(self.path), self.seen_from(self.path)]))

    def seen_from(self, path: Path | str) -> str:
        """Without the file's name, if a message has given that."""
        if path != self.path:
            return str(self)
        parts = ("line", self.line), ("item", self.item)
        return ", ".join(f"{name} {number}" for name, number in parts if number)

    def error(self, cause: str) -> InputError:
        return InputError(f"item {self.item}: {cause}" if self.item else cause, *self[:2])

    @contextmanager
    def blamed(self) -> Iterator[None]:
        try:
            yield
        except InputError as error:
            raise error if error.path else self.error(error.cause) from None


class Notes:
    """Each note is said once, with its count in place of `{}` and its first place."""

    def __init__(self, source: Path | str):
        self._source = source
        self._counts: Counter[str] = Counter()
        self._firsts: dict[str, Place] = {}

    def add(self, note: str, place: Place, count: int = 1) -> None:
        if count:
            self._counts[note] += count
            self._firsts.setdefault(note, place)

    def say(self) -> None:
        for note, count in self._counts.items():
            first = self._firsts[note].seen_from(self._source)
            first = f" (the first: {first})" if first else ""
            logger.warning("%s: %s%s", self._source, note.replace("{}", f"{count:,}", 1), first)
