"""Simulate rounds of annotation, in which a corpus's own labels stand in for the corrections.

The first passages are drawn at random, and a project's `round` chooses those of each later one.
The last model stands beside one of 500 random sentences, and one of as many random words as its
own. No passages are set aside to test on, since the corpus has a test set. A model is not trained
again: to start anew, delete training/rounds.
"""

import random
from pathlib import Path
from typing import Any

import srsly
import typer
from spacy.tokens import Doc, Span

from experiments.by_corpus import ASSETS, Corpora, Dev, Only, measure_each
from experiments.small_corpora import SmallCorpus
from experiments.small_systems import train_unfolded
from spacy_crf import api
from spacy_crf.bulk.sample import Excerpt
from spacy_crf.cli import run
from spacy_crf.data.repeats import letters_of
from spacy_crf.tasks.rounds.offer import choose, unseen_passages

FOLDER = Path("training/rounds")
SEARCHED_SENTENCES, CALIBRATING_SENTENCES = 1800, 60
SHARES = 0.1, 0.35, 0.6  # of the words of the 500 sentences, that are annotated after each round

app = typer.Typer(add_completion=False, pretty_exceptions_enable=False)


def corrected(doc: Doc, start: int, end: int) -> dict[str, Any]:
    """Of an entity that crosses its edge, a passage has the part that it shows."""
    inside = (each for each in doc.ents if each.start_char < end and each.end_char > start)
    spans = [
        [max(each.start_char, start) - start, min(each.end_char, end) - start, each.label_]
        for each in inside
    ]
    words = len(doc.char_span(start, end, alignment_mode="expand") or ())
    return {"text": doc.text[start:end], "label": spans, "words": words}


def drawn(sentences: list[Span], room: float) -> list[dict[str, Any]]:
    found = []
    for sentence in reversed(sentences):
        if room <= 0:
            break
        found.append(corrected(sentence.doc, sentence.start_char, sentence.end_char))
        room -= len(sentence)
    return found


def trained(data: Path, dev: Path, lang: str) -> Path:
    if not (model := data.with_suffix("") / "training" / "model-best").exists():
        docbin = data.with_suffix(".spacy")
        api.convert(data, docbin, lang=lang, bad_spans="keep", unfinished="keep")
        train_unfolded(str(docbin), str(dev), lang, data.with_suffix(""))
    return model


def measured(corpus: SmallCorpus, scored: str, size: int | None) -> dict[str, float]:
    folder, lang = FOLDER / corpus.name, corpus.lang
    dev = corpus.cut(ASSETS, "dev", folder / "calibration.conll", CALIBRATING_SENTENCES)
    baseline = corpus.cut(ASSETS, "train", folder / "random.conll")
    total = sum(map(len, api.convert(baseline, lang=lang)))
    text = corpus.cut(ASSETS, "train", folder / "text.conll", SEARCHED_SENTENCES)
    docs = api.convert(text, lang=lang)
    excerpts = [Excerpt(str(number), 0, doc.text) for number, doc in enumerate(docs)]

    sentences = [sentence for doc in docs for sentence in doc.sents]
    (chance := random.Random(0)).shuffle(sentences)
    annotated = drawn(sentences, round(SHARES[0] * total))
    srsly.write_jsonl(as_many := folder / "as_many.jsonl", drawn(sentences, SHARES[-1] * total))
    for number, share in enumerate(SHARES):
        if number:
            room = round(share * total) - sum(each["words"] for each in annotated)
            known = {letters_of(each["text"]) for each in annotated}
            last = trained(folder / f"round{number - 1}.jsonl", dev, lang)
            chosen, _ = choose(unseen_passages(str(last), excerpts, known), room, 0, chance)
            annotated += [corrected(docs[int(each.id)], each.start, each.end) for each in chosen]
        srsly.write_jsonl(selected := folder / f"round{number}.jsonl", annotated)

    data = corpus.cut(ASSETS, scored, folder / f"{scored}.conll", size)
    f1 = [
        100 * api.evaluate(trained(each, dev, lang), data, raw_text=True)["f1"]
        for each in (baseline, selected, as_many)
    ]
    return {
        "words of 500 random sentences": total,
        "their F1": f1[0],
        "selected words": sum(each["words"] for each in annotated),
        "their model's F1": f1[1],
        "F1 of as many random words": f1[2],
    }


@app.command(help=__doc__)
def main(
    output: Path, corpora: Corpora = "", only: Only = "en-disease,hr-news", dev: Dev = 0
) -> None:
    measure_each(measured, output, corpora, only, dev)


if __name__ == "__main__":
    run(app)
