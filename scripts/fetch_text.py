"""Fetch NLTK's alpino and europarl_raw, and write their plain sentences. No annotation is read."""

from collections.abc import Iterator
from pathlib import Path
from xml.etree import ElementTree

import srsly
import typer
from spacy.util import minibatch

from downloads.fetch import Asset, fetch
from downloads.sources import Unavailable
from spacy_crf.cli import run
from spacy_crf.errors import InputError
from spacy_crf.outputs import atomic_output

DEFAULT_TEXT, CARD = Path("corpus/nl_text"), Path("assets/nl_text.json")
# Neither corpus marks its articles, but both keep their sentences in order.
SENTENCES_A_RECORD = 20

app = typer.Typer(add_completion=False, pretty_exceptions_enable=False)


def alpino_sentences(file: Path) -> Iterator[str]:
    for _, element in ElementTree.iterparse(file):
        if element.tag == "sentence":
            yield element.text or ""
        element.clear()


def europarl_sentences(file: Path) -> list[str]:
    return file.read_text("utf-8").split("\n")


READERS = {"alpino": alpino_sentences, "europarl_raw": europarl_sentences}
OUTPUTS = {name: DEFAULT_TEXT / f"{name}.jsonl" for name in READERS}


def fetch_all(assets: list[Asset]) -> None:
    missing = []
    for asset in assets:
        try:
            fetch(asset, asset.files, CARD.parent, typer.echo)
        except Unavailable as advice:
            missing.append(str(advice))
    if missing:
        raise InputError("\n".join(missing))


def records(asset: Asset) -> Iterator[dict[str, str]]:
    files = (CARD.parent / asset.name / name for name in asset.files)
    lines = (line.strip() for file in files for line in READERS[asset.name](file))
    for sentences in minibatch(filter(None, lines), SENTENCES_A_RECORD):
        yield {"text": "\n\n".join(sentences)}  # a blank line always ends a sentence


@app.command(help=__doc__)
def main(
    text: Path = typer.Argument(DEFAULT_TEXT, help="Any other path is your own: nothing is done."),
    catalog: Path = Path("configs/assets.yml"),
) -> None:
    assets = []
    if text.resolve() in [DEFAULT_TEXT.resolve(), *map(Path.resolve, OUTPUTS.values())]:
        listed = srsly.read_yaml(catalog)["assets"]
        assets = [Asset(name, **listed[name]) for name in READERS]
        fetch_all(assets)
        for asset in assets:
            with atomic_output(OUTPUTS[asset.name]) as draft:
                srsly.write_jsonl(draft, records(asset))
    elif not text.exists():
        raise InputError("no such file or folder", text)
    with atomic_output(CARD) as draft:
        srsly.write_json(draft, {"sources": [asset.credit for asset in assets]})


if __name__ == "__main__":
    run(app)
