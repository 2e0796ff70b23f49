"""Distil with few gold sentences. The rest of the training set is the raw text."""

from pathlib import Path
from typing import Any

import srsly
import typer

from experiments.plan import plan_runs
from experiments.prose import as_prose
from experiments.results import machine, markdown, save
from experiments.runs import Run, call, finish
from experiments.samples import read_docs, unsampled
from spacy_crf.cli import run
from spacy_crf.outputs import atomic_output

FOLDER = Path("training/few_labels")
TEXT, LABELLED = FOLDER / "text.jsonl", FOLDER / "labelled"
# Four times through 2,000 sentences. The default of 400 steps takes an hour on some CPUs.
SHORT_TEACHER = {"initialize.after_init.epochs": 1, "initialize.after_init.min_steps": 160}
# About the student's steps, to tell what the text gives from what longer training does.
AS_LONG = {"initialize.after_init.min_steps": 4500}

app = typer.Typer(add_completion=False)


@app.command(help=__doc__)
def main(
    corpus: Path, vectors: Path, output: Path, sentences: int = 2000, workers: int = 2
) -> None:
    paths = {part: (corpus / f"{part}.spacy").as_posix() for part in ("train", "dev", "test")}

    def plan(name: str, overrides: dict[str, Any], suffix: str = "") -> Run:
        row = {"name": name + suffix, "sample": {"sentences": sentences, "per_doc": 10}}
        experiment = {"config": f"configs/{name}.cfg", "paths": paths}
        return plan_runs(experiment, row | {"overrides": overrides}, FOLDER)[0]

    table = {"paths.vectors": vectors.as_posix()}
    teacher = plan("nl_ner_trf", SHORT_TEACHER)
    scores = {"The teacher": finish(teacher)}

    articles = map(as_prose, unsampled(read_docs(Path(paths["train"])), sentences))
    with atomic_output(TEXT) as draft:
        srsly.write_jsonl(draft, ({"text": article.text} for article in articles))
    options = paths | {"train": teacher.config["paths"]["train"], "workers": str(workers)}
    options |= {"config": "configs/nl_ner_distilled.cfg"}
    flags = [f"--{name}={value}" for name, value in options.items()]
    print(f"Labelling {TEXT}", flush=True)
    call(["spacy_crf", "label", teacher.model, TEXT, "-o", LABELLED, *flags], FOLDER / "label.txt")

    scores["Gold alone"] = finish(plan("nl_ner", table))
    scores["Gold alone, as long"] = finish(plan("nl_ner", table | AS_LONG, "_long"))
    model_labelled = {"paths.model_labelled": (LABELLED / "docs").as_posix()}
    scores["The student"] = finish(plan("nl_ner_distilled", table | model_labelled))
    rows = [[name, f"{s['f1']:.1%}", f"{s['dev_f1']:.1%}"] for name, s in scores.items()]
    print(markdown(["", "F1", "Dev F1"], rows))
    save(output, {"machine": machine(), "scores": scores})


if __name__ == "__main__":
    run(app)
