"""Time our pipeline beside spaCy's, from raw strings to `doc.ents`.

Every pass loads its pipeline in a new process, and the systems take turns.
"""

import multiprocessing
import statistics
import time
from pathlib import Path
from typing import Annotated, Any

import spacy
import srsly
import typer
from spacy.language import Language
from spacy.tokens import Doc, Span

from experiments.isolation import in_new_processes, peak_megabytes
from experiments.prose import as_prose
from experiments.results import machine, markdown, save
from experiments.tradeoff import Point, plot_tradeoff
from spacy_crf.api import score
from spacy_crf.cli import run
from spacy_crf.credits import encoder_credits
from spacy_crf.data.corpus import read_docbin

OURS, PEER, TOKENIZER = "spacy-crf", "nl_core_news_md", "Our tokenizer alone"
PEER_BATCH_SIZE = 4  # articles: faster than its own default of 256
COLUMNS = {
    "one_core": ("Words/s, one core", ",.0f"),
    "two_threads": ("Two threads", ",.0f"),
    "two_processes": ("Two processes", ",.0f"),
    "sentence_ms": ("One sentence, ms", ".2f"),
    "load_seconds": ("Load, s", ".1f"),
    "peak_mb": ("Peak MB", ",.0f"),
    "f1": ("F1", ".1%"),
    "accuracy": ("Accuracy", ".1%"),
}
# The peer learnt other labels, on another corpus. Its dates and numbers are left out.
CONLL_LABELS = {"PER": "PER", "PERSON": "PER", "ORG": "ORG"}
CONLL_LABELS |= dict.fromkeys(["LOC", "GPE", "FAC"], "LOC")
CONLL_LABELS |= dict.fromkeys(
    ["MISC", "NORP", "EVENT", "LANGUAGE", "LAW", "PRODUCT", "WORK_OF_ART"], "MISC"
)
SPACY_RUN = "ladder/spacy-0"  # trained on this corpus, so that its F1 is a fair one
PLOTTED = {OURS: "Default", "nl_ner_distilled": "Distilled", "nl_ner_trf": "Transformer"}
PLOTTED[SPACY_RUN] = "spaCy's ner"
N_SENTENCES = 1000
app = typer.Typer(add_completion=False)


def load(system: str, path: Path) -> Language:
    components = spacy.util.load_meta(path / "meta.json")["components"]
    kept = {OURS: components, PEER: ["ner"], TOKENIZER: []}[system]
    nlp = spacy.load(path, exclude=[name for name in components if name not in kept])
    if "ner" in nlp.pipe_names:
        nlp.batch_size = PEER_BATCH_SIZE
    return nlp


def with_conll_labels(doc: Doc) -> Doc:
    kept = [ent for ent in doc.ents if ent.label_ in CONLL_LABELS]
    doc.set_ents([Span(doc, ent.start, ent.end, CONLL_LABELS[ent.label_]) for ent in kept])
    return doc


def tag_articles(system: str, path: Path, texts: list[str], gate: Any = None) -> dict[str, float]:
    started = time.perf_counter()
    nlp = load(system, path)
    load_seconds = time.perf_counter() - started
    if gate:
        gate.wait()
    started = time.perf_counter()
    for doc in nlp.pipe(texts):
        _ = doc.ents
    seconds = time.perf_counter() - started
    return {"seconds": seconds, "load_seconds": load_seconds, "peak_mb": peak_megabytes()}


def tag_sentences(system: str, path: Path, texts: list[str]) -> float:
    nlp, times = load(system, path), []
    for text in texts:
        started = time.perf_counter()
        _ = nlp(text).ents
        times.append(time.perf_counter() - started)
    return 1000 * statistics.median(times)


def one_pass(
    system: str, path: Path, articles: list[str], sentences: list[str], words: int
) -> dict[str, float]:
    (one,) = in_new_processes(tag_articles, [(system, path, articles)])
    (threads,) = in_new_processes(tag_articles, [(system, path, articles)], threads=2)
    by_size = sorted(articles, key=len, reverse=True)
    halves: list[list[str]] = [[], []]
    for article in by_size:
        min(halves, key=lambda half: sum(map(len, half))).append(article)
    with multiprocessing.Manager() as manager:
        gate = manager.Barrier(2)
        both = in_new_processes(tag_articles, [(system, path, half, gate) for half in halves])
    return {
        "one_core": words / one["seconds"],
        "two_threads": words / threads["seconds"],
        "two_processes": words / max(half["seconds"] for half in both),
        "sentence_ms": in_new_processes(tag_sentences, [(system, path, sentences)])[0],
        "load_seconds": one["load_seconds"],
        "peak_mb": one["peak_mb"],
    }


def read_prose(corpus: Path, every: int = 1) -> tuple[list[Doc], int]:
    gold = read_docbin(corpus, spacy.blank("xx").vocab)[::every]
    return list(map(as_prose, gold)), sum(map(len, gold))


def files_of(run: str) -> tuple[Path, Path]:
    """The model and the test scores of a workflow's run, or an experiment's such as ladder/a-0."""
    folder = Path("training", run)
    if "/" in run:
        return folder / "training" / "model-best", folder / "scores.json"
    return folder / "model-best", Path("metrics", f"{run}.json")


def other_pass(path: Path) -> dict[str, float]:
    """On one core, over its own language's test set."""
    # A transformer is slow, and has no cache that more text would warm.
    every = 10 if encoder_credits(spacy.util.load_config(path / "config.cfg")) else 1
    lang = spacy.util.load_meta(path / "meta.json")["lang"]
    prose, words = read_prose(Path("corpus", lang, "test.spacy"), every)
    (one,) = in_new_processes(tag_articles, [(OURS, path, [doc.text for doc in prose])])
    return {"one_core": words / one.pop("seconds")} | one


@app.command()
def main(
    model: Path,
    peer: Path,
    corpus: Path,
    output: Path,
    passes: int = 3,
    also: Annotated[list[str] | None, typer.Option(help="A run to add, if it is scored.")] = None,
) -> None:
    prose, words = read_prose(corpus)
    articles = [doc.text for doc in prose]
    sentences = [sentence.text.strip() for doc in prose for sentence in doc.sents][:N_SENTENCES]
    paths = {OURS: model, PEER: peer, TOKENIZER: model}

    others = {run: files_of(run) for run in also or [] if files_of(run)[1].exists()}

    measured: dict[str, list[dict[str, float]]] = {system: [] for system in [*paths, *others]}
    for number in range(passes):
        for system, path in paths.items():
            print(f"Pass {number + 1} of {passes}: {system}", flush=True)
            measured[system].append(one_pass(system, path, articles, sentences, words))
        for system, (path, _) in others.items():
            print(f"Pass {number + 1} of {passes}: {system}", flush=True)
            measured[system].append(other_pass(path))
    medians = {
        system: {key: statistics.median(row[key] for row in rows) for key in rows[0]}
        for system, rows in measured.items()
    }
    for system in OURS, PEER:
        tagged = load(system, paths[system]).pipe(articles)
        medians[system]["f1"] = score(prose, list(map(with_conll_labels, tagged)))["f1"]
    for system, (_, file) in others.items():
        scores = srsly.read_json(file)
        medians[system] |= {key: scores[key] for key in ("f1", "accuracy") if key in scores}

    ratio = medians[OURS]["one_core"] / medians[PEER]["one_core"]
    facts = {"machine": machine(), "words": words, "ratio": ratio}
    save(output, facts | {"medians": medians, "passes": measured})
    rows = [
        [system]
        + [format(row[key], form) if key in row else "" for key, (_, form) in COLUMNS.items()]
        for system, row in medians.items()
    ]
    print(markdown(["", *(title for title, _ in COLUMNS.values())], rows))
    print(f"{ratio:.1f} times the peer's speed on one core ({machine()})")
    points = [
        Point(title, medians[system]["one_core"], 100 * medians[system]["f1"], system != SPACY_RUN)
        for system, title in PLOTTED.items()
        if system in medians
    ]
    plot_tradeoff(points, output.with_suffix(".png"))


if __name__ == "__main__":
    run(app)
