"""Convert the three CoNLL-2002 files of one language. The corpus is for research use only."""

from enum import StrEnum
from pathlib import Path

import spacy
import typer

from spacy_crf.cli import run
from spacy_crf.data.corpus import N_SENTS, read_corpus, write_parts
from spacy_crf.data.counts import describe_corpus


class Lang(StrEnum):
    nl = "nl"
    es = "es"


STEMS = {Lang.nl: "ned", Lang.es: "esp"}
SUFFIXES = {"train": "train", "dev": "testa", "test": "testb"}

app = typer.Typer(add_completion=False, pretty_exceptions_enable=False)


@app.command(help=__doc__)
def main(input_dir: Path, output_dir: Path, lang: Lang = Lang.nl, n_sents: int = N_SENTS) -> None:
    nlp = spacy.blank(lang.value)
    parts = {
        name: read_corpus(input_dir / f"{STEMS[lang]}.{suffix}", nlp, n_sents=n_sents)
        for name, suffix in SUFFIXES.items()
    }
    write_parts(parts, output_dir)
    for name, docs in parts.items():
        typer.echo(f"{output_dir / name}.spacy: {describe_corpus(docs)}")


if __name__ == "__main__":
    run(app)
