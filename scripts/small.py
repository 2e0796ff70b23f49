"""Train each system on small public corpora with default settings, and score it.

A finished run is not repeated. After a change to the code, delete training/small.
"""

import json
import statistics
import subprocess
import sys
from pathlib import Path
from typing import Annotated, Any

import srsly
import typer
from typer import Option

from downloads.fetch import fetch_listed
from experiments.by_corpus import ASSETS, Corpora
from experiments.results import machine, markdown, save
from experiments.small_corpora import SmallCorpus, small_corpora
from experiments.small_systems import TITLES
from spacy_crf.cli import run
from spacy_crf.errors import InputError

FOLDER = Path("training/small")
# The first has whole documents and no dev set, and the others repeat a corpus in another form.
APART = {"en-contracts", "zh-characters", "nl-particles"}
WHOLE = "nl-conll"  # which is not small, and is trained only when it is named
FIGURES = {
    "f1": ("F1 on raw text", "{:.1%}"),
    "own_tokens": ("F1 on the corpus's tokens and sentences", "{:.1%}"),
    "cross_validated": ("Cross-validated F1", "{:.1%}"),
    "reported": ("Dev F1 that training reports", "{:.1%}"),
    "of_plain_text": ("Dev F1 of `nlp(text)`, by offsets", "{:.1%}"),
    "ece": ("Calibration error", "{:.3f}"),
    "minutes": ("Training, minutes", "{:.1f}"),
    "gb": ("Peak GB", "{:.1f}"),
}
app = typer.Typer(add_completion=False, pretty_exceptions_enable=False)


def measured(corpus: SmallCorpus, system: str, scored: str, encoder: str | None) -> dict[str, Any]:
    name = [corpus.name, system, scored, encoder and Path(encoder).name]
    folder = (FOLDER / "-".join(map(str, filter(None, name)))).absolute()
    if not (folder / "scores.json").exists():
        print(f"Training {folder}", flush=True)
        job = {"system": system, "lang": corpus.lang, "folder": str(folder), "vectors": ""}
        job["train"] = str(corpus.cut(ASSETS, "train", folder / "train.conll"))
        # To choose on, a user's few dev sentences would be too few.
        size = 1000 if scored == "dev" else None
        job["scored"] = str(corpus.cut(ASSETS, scored, folder / f"{scored}.conll", size))
        if system == "unfolded":
            part = "dev" if "dev" in corpus.sets else scored
            job["dev"] = str(corpus.cut(ASSETS, part, folder / "calibration.conll"))
        if system == "spacy":
            job["vectors"] = str(fetch_listed(corpus.vectors, ASSETS, print).absolute() / "vocab")
        if encoder and system in ("default", "accurate"):
            job["encoder"] = str(Path(encoder).absolute()) if Path(encoder).is_dir() else encoder
        command = [sys.executable, "-m", "experiments.small_systems", json.dumps(job)]
        with (log := folder / "output.txt").open("wb") as output:
            if subprocess.call(command, cwd=Path(__file__).parent, stdout=output, stderr=output):
                raise InputError("the run failed; this file has its output", log)
    return srsly.read_json(folder / "scores.json")


def table(results: dict[str, dict[str, dict[str, Any]]], figure: str) -> str:
    (title, form), rows = FIGURES[figure], []
    for system, by_corpus in results.items():
        values = {name: each.get(figure) for name, each in by_corpus.items()}
        if known := {name: value for name, value in values.items() if value is not None}:
            counted = [value for name, value in known.items() if name not in APART]
            cells = [*values.values(), statistics.mean(counted or known.values())]
            shown = ("" if cell is None else form.format(cell).rstrip("%") for cell in cells)
            rows.append([TITLES[system], *shown])
    return markdown([title, *next(iter(results.values())), "Mean"], rows) if rows else ""


@app.command(help=__doc__)
def main(
    output: Path,
    corpora: Corpora = "",
    systems: Annotated[str, Option(help=f"Of {', '.join(TITLES)}.")] = "default,fast,bare,spacy",
    only: Annotated[str, Option(help="Names of corpora, as in en-music,hr-news.")] = "",
    dev: Annotated[bool, Option("--dev", help="Score up to 1,000 dev sentences.")] = False,
    encoder: Annotated[str | None, Option(help="Of the accurate model.")] = None,
) -> None:
    listed, scored = small_corpora(), "dev" if dev else "test"
    names = (
        only.split(",") if only else [n for n in listed if scored in listed[n].sets and n != WHOLE]
    )
    if unknown := {*names, *systems.split(",")} - {*listed, *TITLES}:
        raise InputError(f"there is no corpus or system {min(unknown)!r}")
    if corpora and not Path(corpora).is_dir():
        raise InputError("is no folder; unpack the corpora into one", corpora)
    for name in names:
        listed[name].fetch(ASSETS, Path(corpora) if corpora else None, print)
    results = {
        system: {n: measured(listed[n], system, scored, encoder) for n in names}
        for system in systems.split(",")
    }
    save(output, {"machine": machine(), "scored_on": scored, "results": results})
    print(*filter(None, (table(results, figure) for figure in FIGURES)), machine(), sep="\n\n")


if __name__ == "__main__":
    run(app)
