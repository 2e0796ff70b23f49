"""Fetch and check the pipeline that the benchmark compares with."""

from pathlib import Path

import typer

from downloads.fetch import fetch_listed
from spacy_crf.cli import run

app = typer.Typer(add_completion=False, pretty_exceptions_enable=False)


@app.command(help=__doc__)
def main(folder: Path = Path("assets")) -> None:
    fetch_listed("peer", folder, typer.echo)


if __name__ == "__main__":
    run(app)
