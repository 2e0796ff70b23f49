import sys
import time
from pathlib import Path

import typer
from tqdm import tqdm

from ..bulk.folder import REJECTS, Progress
from ..bulk.formats import OutputFormat
from ..bulk.records import ReadOptions
from ..bulk.run import Run
from ..bulk.sources import InputFormat, find_sources
from ..bulk.tagger import Part
from ..core.errors import InputError

_MAX_NOTES = 10


def tag(
    model: str = typer.Argument(help="Any spaCy pipeline: its package name or folder"),
    inputs: list[Path] = typer.Argument(
        None, help="Text, JSONL, CSV or Parquet files, or folders. Default: standard input (-)"
    ),
    output: Path | None = typer.Option(
        None, "--output", "-o", help="Folder to write or resume. Default: standard output"
    ),
    format: OutputFormat = typer.Option(
        OutputFormat.jsonl, case_sensitive=False, help="Of the output"
    ),
    input_format: InputFormat | None = typer.Option(
        None,
        case_sensitive=False,
        help="text: a record a file; lines: a record a line. Default: by file name",
    ),
    text_field: str = typer.Option(ReadOptions.text_field, help="The field or column to tag"),
    encoding: str | None = typer.Option(None, help="Of the input. Default: detected"),
    max_chars: int = typer.Option(
        ReadOptions.max_chars, min=1, max=2**30, help="Reject a longer text"
    ),
    part_size: int = typer.Option(
        ReadOptions.part_size, min=1, max=2**30, help="Characters of input for each output file"
    ),
    workers: int | None = typer.Option(None, min=1, help="Default: one for each core"),
    ray: str | None = typer.Option(
        None, metavar="ADDRESS", help="Run on Ray: HOST:PORT, auto, or local to start it"
    ),
) -> None:
    """Find the entities in files, folders or standard input. A killed run resumes."""
    if output == Path("-"):
        output = None
    sources, skipped = find_sources(inputs or [Path("-")], input_format, output)
    options = ReadOptions(text_field, encoding, max_chars, part_size)
    run = Run(model, sources, options, format, workers, ray)
    display = _Display(sum(source.size for source in sources), to_folder=output is not None)
    try:
        progress = (
            run.to_folder(output, display) if output else run.to_stream(sys.stdout.buffer, display)
        )
    finally:
        display.close()
    if skipped:
        _say(f"Files of no known format, not read: {len(skipped):,}, such as {skipped[0]}")
    _say(
        f"Tagged {progress.records:,} records: {progress.words:,} words, "
        f"{progress.entities:,} entities ({time.monotonic() - display.started:.0f} s)."
    )
    if progress.rejects and output:
        _say(f"Rejected {progress.rejects:,}, listed in {output / REJECTS}. The first:")
        _say(f"  {progress.first_reject}")
    elif progress.rejects:
        _say(f"Rejected {progress.rejects:,}, listed above.")
    if progress.rejects and not progress.records:
        raise InputError("no record could be tagged")


def _say(message: str) -> None:
    tqdm.write(message, file=sys.stderr)


class _Display:
    def __init__(self, total: int, to_folder: bool):
        self.started = time.monotonic()
        self._total = total
        self._to_folder = to_folder
        self._notes = 0
        self._bar: tqdm | None = None

    def __call__(self, progress: Progress, part: Part | None) -> None:
        if part is None:
            self._begin(progress)
            return
        for note in part.notes:
            self._notes += 1
            if self._notes <= _MAX_NOTES:
                _say(f"Note: {note}")
        for reject in [] if self._to_folder else part.rejects:
            _say(f"Rejected: {reject}")
        if self._bar is not None and self._total:
            counts = f"{progress.records:,} records, {progress.rejects:,} rejected"
            self._bar.set_postfix_str(counts, refresh=False)
            self._bar.update(max(progress.position - self._bar.n, 0))
        elif self._bar is not None:
            self._bar.update(part.records)

    def _begin(self, progress: Progress) -> None:
        if progress.complete:
            _say("This run is complete already.")
            return
        if progress.records:
            _say(f"Resuming after {progress.records:,} records.")
        on_screen = sys.stderr.isatty()
        # A bar would be drawn through records on the screen, and has no place in a pipe's log.
        if self._to_folder or (on_screen and not sys.stdout.isatty()):
            self._bar = tqdm(
                total=self._total or None,
                initial=progress.position,
                unit="B" if self._total else " records",
                unit_scale=True,
                mininterval=0.2 if on_screen else 30,
                maxinterval=60,
                miniters=0,
            )

    def close(self) -> None:
        if self._bar is not None:
            self._bar.close()
        if self._notes > _MAX_NOTES:
            _say(f"{self._notes - _MAX_NOTES:,} more notes are not shown.")
