"""Time models with many labels beside the one with four. Each is trained the first time."""

from functools import partial
from pathlib import Path

import typer
from spacy.util import load_config

from experiments.isolation import System, probe, speed, take_turns
from experiments.prose import read_texts, unpunctuated
from experiments.results import figures_table, machine, save
from experiments.runs import Run, finish_all
from experiments.samples import read_docs, split_labels, split_tags, write_docs
from spacy_crf.cli import run

FOLDER = Path("training/many_labels")
FOUR, LONG_TEXT = "4 labels", "200 labels"
SPLITS = {f"{n} labels": ("nl_ner", partial(split_labels, n_labels=n)) for n in (18, 66, 200)}
SPLITS["1,000 tags"] = "nl_pos", partial(split_tags, n_tags=1000)
EPOCHS = 4  # a model that is less sure is decoded no faster
COLUMNS = {
    "words_a_second": ("Words/s, one core", ",.0f"),
    "share": ("Share of that with 4", ".2f"),
    "peak_mb": ("Peak MB", ",.0f"),
}
app = typer.Typer(add_completion=False)


def plan(title: str, corpus: Path, vectors: Path) -> Run:
    config, split = SPLITS[title]
    folder = FOLDER / title.replace(",", "").replace(" ", "_")
    overrides = {"paths.vectors": vectors.as_posix(), "initialize.after_init.epochs": EPOCHS}
    for part in "train", "dev":
        if not (path := folder / f"{part}.spacy").exists():
            write_docs(split(read_docs(corpus / path.name)), path)
        overrides[f"paths.{part}"] = path.as_posix()
    return Run(folder, load_config(f"configs/{config}.cfg", overrides), folder / "dev.spacy")


@app.command(help=__doc__)
def main(model: Path, corpus: Path, vectors: Path, output: Path, passes: int = 3) -> None:
    runs = {title: plan(title, corpus, vectors) for title in SPLITS}
    finish_all(list(runs.values())[::-1], jobs=2)  # the slowest first
    systems = {FOUR: System(model)} | {title: System(one.model) for title, one in runs.items()}
    texts = read_texts(corpus / "test.spacy")
    turns = {
        title: partial(speed, system, texts.words, texts.articles)
        for title, system in systems.items()
    }
    medians, measured = take_turns(passes, turns)
    for row in medians.values():
        row["share"] = row["words_a_second"] / medians[FOUR]["words_a_second"]
    long = probe(systems[LONG_TEXT], [unpunctuated(texts.docs, 1_000_000)])
    save(output, {"machine": machine(), "medians": medians, "passes": measured, "long": long})
    print(figures_table(medians, COLUMNS))
    print(
        f"A million characters with no punctuation and {LONG_TEXT}: "
        f"{long['seconds']:.1f} s, {long['peak_mb']:,.0f} MB ({machine()})"
    )


if __name__ == "__main__":
    run(app)
