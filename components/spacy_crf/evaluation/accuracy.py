"""Parts of speech: each token is an entity of its own, and their recall is the accuracy."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace

import numpy as np
from spacy.tokens import Doc

from .corpus import Corpus, Entity
from .scores import Scores
from .tables import Table, between, overlap_in_words, percent

_CONFUSIONS = 10


def tagged_corpus(docs: Sequence[Doc], name: str, attribute: str) -> Corpus:
    corpus = Corpus.from_docs(docs, name)
    tags = [getattr(t, f"{attribute}_") for doc in docs for t in doc if not t.text.isspace()]
    tokens = map(Entity, corpus.starts.tolist(), corpus.ends.tolist(), tags)
    return replace(
        corpus,
        entities=[token for token in tokens if token.label],
        unknown=np.array([not tag for tag in tags], dtype=bool),
        tags=tags,
    )


def accuracy_scores(scores: Scores, attribute: str) -> Scores:
    """From the analysis of two tagged corpora."""
    confusions = [
        {"gold": gold, "predicted": predicted, "count": count}
        for gold, row in scores["confusion"].items()
        for predicted, count in row.items()
        if count and gold != predicted and {gold, predicted} <= scores["per_type"].keys()
    ]
    interval = scores["interval"]
    result = _accuracy(scores) | {
        "attribute": attribute,
        "interval": {"accuracy": interval["recall"], "over": interval["over"]},
        "per_tag": {tag: _accuracy(row) for tag, row in scores["per_type"].items()},
        "confusions": sorted(confusions, key=lambda row: -row["count"]),
        **{key: scores[key] for key in ("system", "data", "notes")},
    }
    if overlap := scores.get("overlap"):
        result["overlap"] = overlap | {"without": _accuracy(overlap["without"])}
    if "by_seen" in scores:
        result["by_seen"] = {name: _accuracy(row) for name, row in scores["by_seen"].items()}
    return result


def _accuracy(row: Scores) -> Scores:
    return {"accuracy": row["recall"], "precision": row["precision"], "support": row["support"]}


def accuracy_tables(scores: Scores) -> Iterator[Table]:
    interval = scores["interval"]
    caption = f"95% interval of accuracy, over {interval['over']}: {between(interval['accuracy'])}."
    caption += f"\n{overlap_in_words(scores['overlap'])}" if "overlap" in scores else ""
    rows = [*scores["per_tag"].items(), ("all", scores)]
    yield _table(f"Accuracy of {scores['attribute']}_", "Tag", rows, caption)
    if "by_seen" in scores:
        caption = "A word is seen if the training data has it in the same letter case."
        yield _table("Seen in training", "Words", scores["by_seen"].items(), caption)
    confusions = [[r["gold"], r["predicted"], f"{r['count']:,}"] for r in scores["confusions"]]
    header = ["Gold", "Predicted", "Count"]
    yield Table("Commonest errors", header, confusions[:_CONFUSIONS], text_columns=2)


def _table(title: str, column: str, groups: Iterable[tuple[str, Scores]], caption: str) -> Table:
    rows = [
        [name, percent(row["accuracy"]), percent(row["precision"]), f"{row['support']:,}"]
        for name, row in groups
    ]
    return Table(title, [column, "Accuracy", "Precision", "Gold"], rows, caption)
