"""Scores the model of each round on the whole of today's test set, so that the scores compare."""

from pathlib import Path

from spacy.tokens import Doc
from spacy.vocab import Vocab

from ...data.formats.docbin import read_docbin, write_docbin
from ...entities import entities_of
from ...evaluation.analysis import analyse
from ...evaluation.corpus import Corpus
from ...evaluation.report import render_report
from ...evaluation.rounds import render_rounds, row_of
from ...evaluation.scored_on import ON_RANDOM_PASSAGES
from ...evaluation.scores import Scores
from ...outputs import write_json, write_text
from ...pipeline.loading import load
from ...shipping.card import read_object
from .ledger import MODELS, RANDOM, ROUNDS, Stage, numbered_in, read_offers, read_part

STAGE, _FOUND = "stage.json", "found.spacy"
SCORES, PAGE, MISTAKES = "metrics/rounds.json", "metrics/rounds.html", "metrics/random.html"


def score_rounds(project: Path, model: Path) -> Scores:
    """The scores of `model`, with a row for each round under "rounds". None with no test set."""
    test = read_part(project, RANDOM, Vocab())
    if not any(map(entities_of, test)):
        for page in PAGE, MISTAKES:
            (project / page).unlink(missing_ok=True)
        write_json(project / SCORES, {})
        return {}
    train, texts = read_part(project, "train", Vocab()), [doc.text for doc in test]
    gold, now = (
        Corpus.from_docs(test, "the random passages"),
        Stage.of(read_offers(project), train, test),
    )
    rows = []
    for number, folder in numbered_in(project / ROUNDS / MODELS).items():
        if number < now.round:
            scores = analyse(gold, Corpus.from_docs(_found_by(folder, texts), str(folder))).scores
            rows.append(row_of(read_object(folder / STAGE), scores))
    seen = Corpus.from_docs(train, "the training data") if train else None
    analysis = analyse(gold, Corpus.from_docs(load(model).pipe(texts), str(model)), seen)
    rows.append(row_of(now._asdict(), analysis.scores))
    scores = analysis.scores | {"scored_on": ON_RANDOM_PASSAGES, "rounds": rows}
    write_text(project / MISTAKES, render_report(analysis))
    write_text(project / PAGE, render_rounds(scores))
    write_json(project / SCORES, scores)
    return scores


def _found_by(folder: Path, texts: list[str]) -> list[Doc]:
    """An earlier model reads each passage only once."""
    saved = folder / _FOUND
    found = {doc.text: doc for doc in read_docbin(saved, Vocab())} if saved.exists() else {}
    if new := [text for text in texts if text not in found]:
        found |= zip(new, load(folder / "model").pipe(new), strict=True)
        write_docbin(found.values(), saved)
    return [found[text] for text in texts]
