from pathlib import Path
from typing import Annotated, Any

import typer

from .. import api
from ..data.counts import describe_corpus
from . import corpus_options as options


@options.reads_data()
def split(
    source: options.Source,
    output_dir: Annotated[Path, typer.Argument(help="Folder for train.spacy and dev.spacy.")],
    dev: Annotated[float, typer.Option(min=0, max=1, help="Share of documents for dev.")] = 0.2,
    test: Annotated[float, typer.Option(min=0, max=1, help="Share for a test.spacy.")] = 0.0,
    seed: Annotated[int, typer.Option(help="The same seed gives the same split.")] = 0,
    lang: options.Lang = None,
    config: options.Config = None,
    **reading: Any,
) -> None:
    """Divide a corpus by document into train, dev and, optionally, test."""
    shares: dict[str, Any] = {"dev": dev, "test": test, "seed": seed}
    parts = api.split(source, output_dir, lang=lang, config=config, **shares, **reading)
    for name, part in parts.items():
        typer.echo(f"{output_dir / name}.spacy: {describe_corpus(part)}")
