"""The output of `tag`. Tables and pages are made from the finished JSONL parts, so they resume as
those do, and one run can be given both."""

import json
from collections.abc import Iterator
from dataclasses import dataclass, replace
from pathlib import Path

from ...choices import OutputFormat, Separator, TaggedFormat
from ...errors import InputError
from ...outputs import Destinations, locked, print_bytes, say
from ..folder import Progress, claim_folder, part_files
from ..run import Run
from .documents import Document, document_of
from .pages import INDEX, write_pages
from .spreadsheet import Spreadsheet, local_separator
from .tables import ENTITY_COLUMNS, ENTITY_TABLE, NAME_TABLE, entity_rows, write_tables

_FIRST_FILES = {TaggedFormat.csv: (ENTITY_TABLE, NAME_TABLE), TaggedFormat.html: (INDEX,)}


@dataclass(frozen=True)
class Results:
    format: TaggedFormat
    folder: Path | None  # None: standard output
    separator: Separator | None = None

    def claim(self, destinations: Destinations) -> None:
        if self.separator and self.format is not TaggedFormat.csv:
            raise InputError("--separator is for --format csv")
        if self.folder is None:
            if self.format is TaggedFormat.html:
                raise InputError("--format html needs an --output folder")
            return
        firsts = list(map(Path, _FIRST_FILES.get(self.format, ())))
        if firsts and self.folder.suffix.lower() == firsts[0].suffix and not self.folder.is_dir():
            cause = f"--output names a folder, which gets {firsts[0]}; leave out the ending"
            raise InputError(cause, self.folder)
        later = (
            f.name for first in firsts for f in self.folder.glob(f"{first.stem}-*{first.suffix}")
        )
        claim_folder(self.folder, destinations, [*map(str, firsts), *later])

    def write(self, run: Run, title: str) -> Progress:
        if self.format not in _FIRST_FILES:
            return replace(run, format=OutputFormat(self.format)).send_to(self.folder)
        sheet = Spreadsheet(self.separator or local_separator())
        if self.folder is None:
            return _print_table(run, sheet)
        done = run.send_to(self.folder)
        documents = _documents_in(self.folder, run.options.text_field)
        with locked(self.folder):
            if self.format is TaggedFormat.csv:
                files = write_tables(documents, self.folder, sheet)
            else:
                files = write_pages(documents, self.folder, title, done)
        say(f"Wrote {', '.join(map(str, files))}.")
        if self.format is TaggedFormat.csv and not self.separator:
            (other,) = set(Separator) - {sheet.separator}
            say(f"If Excel shows each row in one cell, run this again with --separator {other}.")
        return done


def _documents_in(folder: Path, text_field: str) -> Iterator[Document]:
    for part in part_files(folder):
        with part.open("rb") as lines:
            for number, line in enumerate(lines, 1):
                try:
                    document = document_of(json.loads(line), text_field)
                except (ValueError, LookupError, TypeError):
                    cause = "is damaged; name another --output, or delete this one to start again"
                    raise InputError(cause, part, number) from None
                yield document


def _print_table(run: Run, sheet: Spreadsheet) -> Progress:
    waiting = [sheet.header(ENTITY_COLUMNS)]  # so that a run that fails at once prints nothing

    def take(record: dict) -> None:
        rows = entity_rows(document_of(record, run.options.text_field))
        print_bytes(b"".join([*waiting, *map(sheet.line, rows)]))
        waiting.clear()

    done = run.send_to(take)
    print_bytes(b"".join(waiting))
    return done
