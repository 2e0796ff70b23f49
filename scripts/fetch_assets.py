"""Fetch and check one language's corpus and vectors."""

from pathlib import Path

import typer

from downloads.fetch import CATALOG
from downloads.language import DEFAULT_VECTORS, fetch_language
from spacy_crf.cli import run

app = typer.Typer(add_completion=False, pretty_exceptions_enable=False)


@app.command(help=__doc__)
def main(
    lang: str = typer.Option("nl", help="A language in the catalog."),
    vectors: str = typer.Option(DEFAULT_VECTORS, help="Path or URL of a .vec or .vec.gz file."),
    catalog: Path = typer.Option(
        CATALOG,
        exists=True,
        show_default="configs/assets.yml",
        help="Addresses and checksums.",
    ),
    folder: Path = typer.Option(Path("assets"), help="Where the files go."),
    corpus: str = typer.Option(
        "", help="A folder with the corpus's files, in place of a download."
    ),
) -> None:
    fetch_language(catalog, lang, vectors, folder, typer.echo, Path(corpus) if corpus else None)


if __name__ == "__main__":
    run(app)
