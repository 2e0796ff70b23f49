"""Score and time each kind of model, and spaCy's ner, all trained on one small corpus.

The models are those of a project's workflows `all` and `cascade`. Finished steps are not repeated.
"""

import subprocess
import sys
from functools import partial
from pathlib import Path
from typing import Annotated

import typer
from typer import Option

from downloads.fetch import fetch_listed
from experiments.by_corpus import ASSETS, Corpora
from experiments.isolation import System, speed, take_turns
from experiments.results import figures_table, machine, save
from experiments.scatter import write_scatter
from experiments.small_corpora import SmallCorpus, small_corpora
from experiments.small_systems import train_spacy
from spacy_crf import api
from spacy_crf.cli import run
from taught import taught_project

FOLDER = Path("training/tradeoff")
OF_A_CASCADE = {
    "Fast": "cascade/fast/model-best",
    "Cascade": "cascade/model-best",
    "Accurate": "distilled/teacher/model-best",
}
COLUMNS = {"f1": ("F1", ".1%"), "words_a_second": ("Words/s, one core", ",.0f")}
_EVERY_IF_SLOW = 8  # documents. An encoder's time depends only on the length of the text
app = typer.Typer(add_completion=False, pretty_exceptions_enable=False)


def trained(corpus: SmallCorpus, only_cascade: bool) -> dict[str, Path]:
    folder = FOLDER / corpus.name
    train = corpus.cut(ASSETS, "train", folder / "train.conll")
    project = folder / "project" if only_cascade else taught_project(corpus)
    if not project.exists():
        api.init(project, train, lang=corpus.lang)
    for step in "convert", "distill-split", "distill-teacher", "cascade-train", "cascade-build":
        if only_cascade or step.startswith("cascade"):
            command = [sys.executable, "-m", "spacy", "project", "run", step, project]
            subprocess.run(command, check=True)
    models = {name: project / path for name, path in OF_A_CASCADE.items()}
    if only_cascade:
        return models
    if not (peer := folder / "training" / "model-best").exists():
        vectors = fetch_listed(corpus.vectors, ASSETS, print) / "vocab"
        train_spacy(str(train), corpus.lang, str(vectors), folder)
    return models | {"Taught": project / "training" / "model-best", "spaCy's ner": peer}


@app.command(help=__doc__)
def main(
    output: Path,
    plot: Annotated[Path | None, Option(help="An SVG file to draw them in.")] = None,
    corpora: Corpora = "",
    only: Annotated[str, Option(help="The name of the corpus.")] = "hr-news",
    only_cascade: Annotated[bool, Option(help="No taught model, and no ner.")] = False,
    passes: Annotated[int, Option(help="Of timing. 0 only scores.")] = 1,
) -> None:
    corpus = small_corpora()[only]
    corpus.fetch(ASSETS, Path(corpora) if corpora else None, print)
    models = trained(corpus, only_cascade)
    docs = api.convert(corpus.cut(ASSETS, "test", FOLDER / only / "test.conll"))
    turns, rows = {}, {}
    for name, model in models.items():
        rows[name] = {"f1": api.evaluate(model, docs, raw_text=True)["f1"]}
        timed = docs[::_EVERY_IF_SLOW] if name in ("Cascade", "Accurate") else docs
        turns[name] = partial(speed, System(model), sum(map(len, timed)), [d.text for d in timed])
    for name, figures in take_turns(passes, turns)[0].items() if passes else ():
        rows[name] |= figures
    save(output, {"machine": machine(), "corpus": only, "rows": rows})
    if plot and passes:
        write_scatter(plot, {name: (r["words_a_second"], r["f1"]) for name, r in rows.items()})
    print(figures_table(rows, COLUMNS), machine(), sep="\n\n")


if __name__ == "__main__":
    run(app)
