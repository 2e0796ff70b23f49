"""The output folder, which a killed run resumes.

Parts arrive in order. A part counts once progress.json counts it, and that file is replaced
in one step, after the part and its rejects are on disk. Whatever it does not count is redone.
"""

import json
import os
from collections.abc import Iterable
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any

from ..errors import InputError
from ..outputs import Destinations, atomic_output, clear_drafts, writing
from .formats import to_json
from .records import Reject
from .tagger import Part

REJECTS = "rejects.jsonl"
_RECORDS = "records"
_RUN = "run.json"
_PROGRESS = "progress.json"


@dataclass
class Progress:
    chunks: int = 0
    parts: int = 0
    records: int = 0
    words: int = 0
    entities: int = 0
    rejects: int = 0
    first_reject: str | None = None
    rejects_bytes: int = 0
    position: int = 0
    complete: bool = False

    def counts(self) -> dict[str, int]:
        return {key: getattr(self, key) for key in ("records", "words", "entities", "rejects")}

    def add(self, part: Part) -> None:
        self.chunks += 1
        self.parts += bool(part.records)
        self.records += part.records
        self.words += part.words
        self.entities += part.entities
        self.rejects += len(part.rejects)
        self.position = part.position
        if part.rejects and self.first_reject is None:
            self.first_reject = str(part.rejects[0])


def claim_folder(path: Path, destinations: Destinations, more: Iterable[str] = ()) -> None:
    destinations.entries_in(path, (_RECORDS, REJECTS, _PROGRESS, _RUN, *more), mark=_RUN)


def part_files(path: Path) -> list[Path]:
    return sorted(path.glob(f"{_RECORDS}/part-*"))


class OutputFolder:
    def __init__(self, path: Path, run: dict[str, Any], suffix: str):
        """Begin or resume `run`, in a folder that the caller has locked."""
        self._path = path
        self._suffix = suffix
        self.progress = Progress()
        if (path / _RUN).exists():
            self._resume(run)
        clear_drafts(path)
        clear_drafts(path / _RECORDS)
        if not self.progress.records:  # nothing to lose, so a mistyped option can be corrected
            self.progress = Progress()
            for stale in [*path.glob(f"{_RECORDS}/part-0000000.*"), path / _PROGRESS]:
                stale.unlink(missing_ok=True)
            _write(path / _RUN, json.dumps(run, indent=2).encode())
            self._save()
        (path / _RECORDS).mkdir(exist_ok=True)
        with (path / REJECTS).open("ab") as rejects:
            if rejects.tell() > self.progress.rejects_bytes:
                rejects.truncate(self.progress.rejects_bytes)

    def _resume(self, run: dict[str, Any]) -> None:
        try:
            before = json.loads((self._path / _RUN).read_bytes())
            if (self._path / _PROGRESS).exists():
                self.progress = Progress(**json.loads((self._path / _PROGRESS).read_bytes()))
            fault = _difference(before, run)
        except (ValueError, TypeError, KeyError):
            cause = f"{_RUN} or {_PROGRESS} is damaged, or not from `tag`; name another --output"
            raise InputError(cause, self._path) from None
        for part in map(self._part, range(self.progress.parts)):
            if not fault and not part.exists():
                fault = f"{_RECORDS}/{part.name} is missing"
        # A kill can leave one part uncounted, but none before progress.json is written.
        most = self.progress.parts + (self._path / _PROGRESS).exists()
        has_strays = len(part_files(self._path)) > most
        if has_strays:
            fault = f"{_RECORDS}/ holds parts that {_PROGRESS} does not count"
        if fault and (self.progress.records or has_strays):
            advice = "Name another --output, or delete this one to start again."
            raise InputError(f"cannot resume: {fault}. {advice}", self._path)

    def _part(self, number: int) -> Path:
        return self._path / _RECORDS / f"part-{number:07}{self._suffix}"

    def commit(self, part: Part) -> None:
        if part.records:
            _write(self._part(self.progress.parts), part.data)
        if part.rejects:
            with writing(file := self._path / REJECTS), file.open("ab") as rejects:
                rejects.writelines(map(reject_line, part.rejects))
                rejects.flush()
                os.fsync(rejects.fileno())
                self.progress.rejects_bytes = rejects.tell()
        self.progress.add(part)
        self._save()

    def finish(self) -> None:
        self.progress.complete = True
        self._save()

    def _save(self) -> None:
        _write(self._path / _PROGRESS, json.dumps(asdict(self.progress), indent=2).encode())


def _difference(before: dict[str, Any], now: dict[str, Any]) -> str | None:
    if before["model"]["sha256"] != now["model"]["sha256"]:
        return f"it was begun with another model ({before['model']['name']}, as it was then)"
    for name, value in now["settings"].items():
        if before["settings"].get(name) != value:
            return f"{name} was {before['settings'].get(name) or 'not given'}"
    old, new = before["inputs"], now["inputs"]
    if None in [*old.values(), *new.values()]:
        return "standard input cannot be checked against an earlier run"
    for name in {**old, **new}:
        if old.get(name) != new.get(name):
            change = "is new" if name not in old else "has changed" if name in new else "is gone"
            return f"the input {name} {change}"
    return None if list(old) == list(new) else "the inputs are in another order"


def reject_line(reject: Reject) -> bytes:
    fields = {**reject.place._asdict(), "number": None, "id": reject.id, "cause": reject.cause}
    line = to_json({name: value for name, value in fields.items() if value is not None})
    return f"{line}\n".encode(errors="replace")


def _write(path: Path, data: bytes) -> None:
    # Tidying would list all the parts so far, for each new one.
    with atomic_output(path, tidy=False) as draft, draft.open("wb") as file:
        file.write(data)
        file.flush()
        os.fsync(file.fileno())
