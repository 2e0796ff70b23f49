"""Measure what adding MISC to a model trained without it costs the other three types.

The new data is every eighth training article. It goes through `spacy-crf init --base`.
"""

import shutil
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Any

import typer
from spacy.util import load_config

from experiments.results import markdown, save
from experiments.runs import Run, call, finish
from experiments.samples import keep_labels, read_docs, write_docs
from spacy_crf.api import evaluate
from spacy_crf.cli import run

OLD, NEW = ["LOC", "ORG", "PER"], ["MISC"]
CASES = {"all-four": OLD + NEW, "misc-only": NEW}
FOLDER = Path("training/new_label")
app = typer.Typer(add_completion=False)


def f1_of(scores: dict[str, Any], labels: list[str]) -> float:
    rows = [scores["per_type"][label] for label in labels]
    return 200 * sum(r["correct"] for r in rows) / sum(r["support"] + r["predicted"] for r in rows)


def go_on(base: Path, case: str, test: Path) -> dict[str, Any]:
    project, log, data = FOLDER / case, FOLDER / f"{case}.txt", FOLDER / "corpus" / case
    shutil.rmtree(project, ignore_errors=True)
    options = ["--data", f"{data}-train.spacy", "--dev", f"{data}-dev.spacy", "--lang", "nl"]
    call(["spacy_crf", "init", project, "--base", base, *options], log)
    for step in "convert", "fill", "train":
        call(["spacy", "project", "run", step, project], log)
    return evaluate(project / "training" / "model-best", test)


@app.command()
def main(config: Path, corpus: Path, vectors: Path, output: Path, test: str = "test") -> None:
    settings, scored = load_config(config), corpus / f"{test}.spacy"
    settings["paths"]["vectors"] = vectors.as_posix()
    for part in "train", "dev":
        docs = read_docs(corpus / f"{part}.spacy")
        settings["paths"][part] = path = (FOLDER / "corpus" / f"base-{part}.spacy").as_posix()
        write_docs(keep_labels(docs, OLD), Path(path))
        for case, labels in CASES.items():
            new_data = keep_labels(docs[::8] if part == "train" else docs, labels)
            write_docs(new_data, FOLDER / "corpus" / f"{case}-{part}.spacy")
    base = Run(FOLDER / "base", settings, scored)
    scores = {"base": finish(base)}
    with ThreadPoolExecutor(len(CASES)) as pool:
        scores |= zip(
            CASES, pool.map(lambda case: go_on(base.model, case, scored), CASES), strict=True
        )
    results = {name: {"old": f1_of(s, OLD), "new": f1_of(s, NEW)} for name, s in scores.items()}
    save(output, results)
    rows = [[name, f"{row['old']:.1f}", f"{row['new']:.1f}"] for name, row in results.items()]
    print(markdown(["Model", "F1 of LOC, ORG and PER", "F1 of MISC"], rows))


if __name__ == "__main__":
    run(app)
