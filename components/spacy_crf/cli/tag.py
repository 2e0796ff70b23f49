from pathlib import Path

import typer

from ..api import tagging as api
from ..bulk.formats import OutputFormat
from ..bulk.records import ReadOptions
from . import tag_options as options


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
    input_format: options.Format = None,
    text_field: options.TextField = ReadOptions.text_field,
    encoding: options.Encoding = None,
    max_chars: options.MaxChars = ReadOptions.max_chars,
    part_size: int = typer.Option(
        ReadOptions.part_size, min=1, max=2**30, help="Characters of input for each output file"
    ),
    workers: options.Workers = None,
    ray: options.Ray = None,
) -> None:
    """Find the entities in files, folders or standard input. A killed run resumes."""
    api.tag(
        model,
        inputs or ["-"],
        output,
        format=format,
        input_format=input_format,
        workers=workers,
        ray=ray,
        text_field=text_field,
        encoding=encoding,
        max_chars=max_chars,
        part_size=part_size,
    )
