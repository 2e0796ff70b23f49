"""Fetch and check the pipeline that the benchmark compares with."""

from pathlib import Path

import srsly
import typer

from downloads.fetch import Asset, fetch
from downloads.sources import Unavailable
from spacy_crf.cli import run
from spacy_crf.errors import InputError

app = typer.Typer(add_completion=False, pretty_exceptions_enable=False)


@app.command(help=__doc__)
def main(catalog: Path = Path("configs/assets.yml"), folder: Path = Path("assets")) -> None:
    peer = Asset("peer", **srsly.read_yaml(catalog)["assets"]["peer"])
    try:
        fetch(peer, peer.files, folder, typer.echo)
    except Unavailable as advice:
        raise InputError(str(advice)) from None


if __name__ == "__main__":
    run(app)
