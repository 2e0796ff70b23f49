from pathlib import Path
from typing import Any

import typer

from .. import api
from ..api.progress import say
from . import tag_options as options

_SUMMARY = (
    "Dropped {duplicates:,} sentences that also stand in dev or test.\n"
    "Wrote {docs}: {sentences:,} sentences, {tokens:,} tokens, "
    "{entities:,} sure entities, {unsure_tokens:,} tokens in doubt."
)


@options.reads_texts
def label(
    teacher: str = typer.Argument(help="Any spaCy pipeline: its package name or folder"),
    text: list[Path] = typer.Argument(help="Any input of `tag`"),
    output: Path = typer.Option(..., "--output", "-o", help="Folder to write or resume"),
    config: Path = typer.Option(exists=True, dir_okay=False, help="The student's training config"),
    train: Path = typer.Option(help="The gold corpus, which gives the labels"),
    dev: Path = typer.Option(help="Its sentences are dropped from the text"),
    test: Path | None = typer.Option(None, help="Its sentences are dropped too"),
    label_map: str = typer.Option(
        "", "--map", help="The teacher's labels as the gold corpus's: PERSON=PER,GPE=LOC,*=O"
    ),
    **reading: Any,
) -> None:
    """Have a teacher label raw text for a student to train on. A killed run resumes."""
    counts = api.label(
        teacher,
        text,
        output,
        config=config,
        train=train,
        dev=dev,
        test=test,
        map=label_map,
        **reading,
    )
    say(_SUMMARY.format(docs=output / "docs", **counts))
