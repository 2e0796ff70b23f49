"""Train on a list of names and raw text alone, as `api.train(None, names=..., text=...)` does.

The list has the names of each corpus's 500 training sentences. The raw text is the rest of its
whole training file, without its labels, so no sentence is known to have all its names listed.
A model is not trained again. After a change to the code, delete training/first.
"""

import csv
from collections import Counter
from pathlib import Path

import spacy
import srsly
import typer
from spacy.language import Language

from experiments.by_corpus import ASSETS, Corpora, Dev, Only, measure_each
from experiments.small_corpora import SmallCorpus
from spacy_crf import api
from spacy_crf.cli import run

FOLDER = Path("training/first")
SENTENCES_A_TEXT = 10

app = typer.Typer(add_completion=False, pretty_exceptions_enable=False)


def write_inputs(corpus: SmallCorpus, folder: Path) -> Counter[tuple[str, str]]:
    """Gives how often each name has each label."""
    docs = api.convert(corpus.cut(ASSETS, "train", folder / "train.conll"), lang=corpus.lang)
    names = Counter((entity.text, entity.label_) for doc in docs for entity in doc.ents)
    with (folder / "names.csv").open("w", encoding="utf-8", newline="") as file:
        csv.writer(file).writerows([("name", "label"), *names])
    used = {"".join(sentence.text.split()) for doc in docs for sentence in doc.sents}
    rows = (sentence.splitlines() for sentence in corpus.sentences(ASSETS, "train"))
    words = ([row.partition("\t")[0] for row in own if "\t" in row] for own in rows)
    rest = [" ".join(own) for own in words if "".join(own) not in used]
    firsts = range(0, len(rest), SENTENCES_A_TEXT)
    texts = ({"text": "\n\n".join(rest[at : at + SENTENCES_A_TEXT])} for at in firsts)
    srsly.write_jsonl(folder / "text.jsonl", texts)
    return names


def list_alone(lang: str, names: Counter[tuple[str, str]]) -> Language:
    """spaCy's `entity_ruler`, with each name's commonest label."""
    labels = dict(pair for pair, _ in reversed(names.most_common()))
    nlp = spacy.blank(lang)
    ruler = nlp.add_pipe("entity_ruler")
    ruler.add_patterns([{"pattern": name, "label": label} for name, label in labels.items()])  # type: ignore[attr-defined]
    return nlp


def measured(corpus: SmallCorpus, scored: str, size: int | None) -> dict[str, float]:
    names = write_inputs(corpus, folder := FOLDER / corpus.name)
    if not (model := folder / "model").exists():
        listed, text = folder / "names.csv", folder / "text.jsonl"
        api.train(None, lang=corpus.lang, names=listed, text=text).to_disk(model)
    data = corpus.cut(ASSETS, scored, folder / f"{scored}.conll", size)
    ruler = api.evaluate(list_alone(corpus.lang, names), data, raw_text=True)
    ours = api.evaluate(model, data, raw_text=True, train=folder / "train.conll")
    return {
        "names": len({name for name, _ in names}),
        "the list's F1": 100 * ruler["f1"],
        "the model's F1": 100 * ours["f1"],
        "its recall of names that the list lacks": 100 * ours["by_seen"]["unseen"]["recall"],
    }


@app.command(help=__doc__)
def main(
    output: Path, corpora: Corpora = "", only: Only = "en-disease,nl-news,hr-news", dev: Dev = 0
) -> None:
    measure_each(measured, output, corpora, only, dev)


if __name__ == "__main__":
    run(app)
