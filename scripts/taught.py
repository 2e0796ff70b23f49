"""Teach the fast model on small corpora, as `init --model fast --text` and `run all` do.

The raw text is the start of each corpus's whole training file, without its labels. A finished
project is not trained again. After a change to the code, delete training/taught.
"""

import subprocess
import sys
import time
from pathlib import Path

import srsly
import typer

from downloads.fetch import fetch_listed
from experiments.by_corpus import ASSETS, Corpora, Dev, Only, measure_each
from experiments.small_corpora import SmallCorpus
from spacy_crf import api
from spacy_crf.cli import run

FOLDER = Path("training/taught")
MODELS = {"teacher": "distilled/teacher/model-best", "student": "training/model-best"}
PATHS = {"train": "corpus/train.spacy", "dev": "corpus/dev.spacy"}
PATHS["model_labelled"] = "distilled/labelled/docs"
WORDS, SENTENCES_A_TEXT = 100_000, 10

app = typer.Typer(add_completion=False, pretty_exceptions_enable=False)


def write_text(corpus: SmallCorpus, path: Path) -> Path:
    sentences, count = [], 0
    for sentence in corpus.sentences(ASSETS, "train"):
        words = [row.partition("\t")[0] for row in sentence.splitlines() if "\t" in row]
        if (count := count + len(words)) > WORDS:
            break
        sentences.append(" ".join(words))
    firsts = range(0, len(sentences), SENTENCES_A_TEXT)
    texts = ({"text": "\n\n".join(sentences[at : at + SENTENCES_A_TEXT])} for at in firsts)
    srsly.write_jsonl(path, texts)
    return path


def taught_project(corpus: SmallCorpus) -> Path:
    project, record = FOLDER / corpus.name / "project", FOLDER / corpus.name / "minutes.json"
    if not record.exists():
        started = time.perf_counter()
        if not project.exists():
            train = corpus.cut(ASSETS, "train", project.with_name("train.conll"))
            text = write_text(corpus, project.with_name("text.jsonl"))
            api.init(project, train, lang=corpus.lang, model="fast", text=text)
        subprocess.run(
            [sys.executable, "-m", "spacy", "project", "run", "all", project], check=True
        )
        srsly.write_json(record, (time.perf_counter() - started) / 60)
    return project


def student_with_vectors(corpus: SmallCorpus, project: Path) -> Path:
    """It learns from the same model-labelled text as the project's own."""
    folder = project.with_name("with_vectors")
    if not (model := folder / "training" / "model-best").exists():
        vectors = fetch_listed(corpus.vectors, ASSETS, print) / "vocab"
        api.vectors(vectors, folder / "vectors", lang=corpus.lang)
        overrides = {f"paths.{name}": str(project / path) for name, path in PATHS.items()}
        overrides["paths.vectors"] = str(folder / "vectors")
        api.train_from_config(project / "student.cfg", folder / "training", overrides)
    return model


def measured(corpus: SmallCorpus, scored: str, size: int | None) -> dict[str, float]:
    project = taught_project(corpus)
    minutes = srsly.read_json(project.with_name("minutes.json"))
    data = corpus.cut(ASSETS, scored, project.with_name(f"{scored}.conll"), size)
    models = {role: project / path for role, path in MODELS.items()}
    models["student with vectors"] = student_with_vectors(corpus, project)
    found = {role: api.evaluate(model, data, raw_text=True) for role, model in models.items()}
    figures = {role: 100 * scores["f1"] for role, scores in found.items()}
    ece = found["student"]["calibration"]["ece"]
    return figures | {"student's calibration error": ece, "minutes": minutes}


@app.command(help=__doc__)
def main(
    output: Path, corpora: Corpora = "", only: Only = "en-disease,nl-news,hr-news", dev: Dev = 0
) -> None:
    measure_each(measured, output, corpora, only, dev)


if __name__ == "__main__":
    run(app)
