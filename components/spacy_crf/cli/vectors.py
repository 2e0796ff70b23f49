from pathlib import Path
from typing import Annotated

import typer

from .. import api
from ..data.vectors import MAX_ROWS


def vectors(
    source: Annotated[
        str,
        typer.Argument(
            help="A .vec or .vec.gz file, or a pipeline's name, folder or vocab folder."
        ),
    ],
    output_dir: Annotated[Path, typer.Argument(help="Folder to write, for --paths.vectors.")],
    lang: Annotated[str, typer.Option(help="Language of the pipeline that will be trained.")],
    max_rows: Annotated[
        int, typer.Option(min=1, help="Rows to read of a .vec file. A pipeline is kept whole.")
    ] = MAX_ROWS,
    encoding: Annotated[str, typer.Option(help="Encoding of a .vec file.")] = "utf-8",
) -> None:
    """Write a blank pipeline that holds only a table of word vectors."""
    nlp = api.vectors(source, output_dir, lang=lang, max_rows=max_rows, encoding=encoding)
    rows, width = nlp.vocab.vectors.shape
    keys = len(nlp.vocab.vectors.key2row)
    typer.echo(f"{output_dir}: {keys:,} keys on {rows:,} rows, {width} wide")
