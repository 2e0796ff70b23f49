from pathlib import Path

import typer

from ..bulk.records import ReadOptions
from ..bulk.run import Run
from ..bulk.sources import find_sources
from ..data.corpus import read_corpus
from ..data.language import blank_pipeline
from ..errors import InputError
from . import tag_options as options
from .tag_progress import report_skipped, run_and_report, say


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
    input_format: options.Format = None,
    text_field: options.TextField = ReadOptions.text_field,
    encoding: options.Encoding = None,
    max_chars: options.MaxChars = ReadOptions.max_chars,
    workers: options.Workers = None,
    ray: options.Ray = None,
) -> None:
    """Have a teacher label raw text for a student to train on. A killed run resumes."""
    from ..distill.run import PART_SIZE, Labelling

    if not teacher:
        raise InputError("name a teacher: a spaCy pipeline's package or folder")
    sources, skipped = find_sources(text, input_format, output)
    report_skipped(skipped)
    reading = ReadOptions(text_field, encoding, max_chars, PART_SIZE)
    nlp = blank_pipeline(None, config)
    labels = {entity.label_ for doc in read_corpus(train, nlp) for entity in doc.ents}
    if not labels:
        raise InputError("holds no entities, so it gives the student no labels", train)
    held_out = [doc for path in (dev, test) if path for doc in read_corpus(path, nlp)]
    name = ", ".join("stdin" if path == Path("-") else path.resolve().name for path in text[:3])
    name += f" and {len(text) - 3:,} more" * (len(text) > 3)

    run = Run(teacher, sources, reading, workers=workers, ray=ray)
    counts = Labelling(run, name, nlp, labels, held_out, label_map).to_folder(
        output, run_and_report
    )
    say(
        f"Dropped {counts.duplicates:,} sentences that also stand in dev or test.\n"
        f"Wrote {output / 'docs'}: {counts.sentences:,} sentences, {counts.tokens:,} tokens, "
        f"{counts.entities:,} sure entities, {counts.unsure_tokens:,} tokens in doubt."
    )
