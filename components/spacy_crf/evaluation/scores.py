"""Precision, recall and F1 of entities, of groups of entities, and of tokens."""

from collections import Counter
from collections.abc import Sequence
from typing import Any

import numpy as np

from .corpus import Corpus, Entity, is_flat, outer_ones

Scores = dict[str, Any]
MEASURES = ("precision", "recall", "f1")


def ratio(part: float, whole: float) -> float:
    return float(part / whole) if whole else 0.0


def from_counts(correct: int, predicted: int, support: int) -> Scores:
    return {
        "precision": ratio(correct, predicted),
        "recall": ratio(correct, support),
        "f1": ratio(2 * correct, predicted + support),
        "support": support,
        "predicted": predicted,
        "correct": correct,
    }


def as_performance(scores: Scores, prefix: str) -> dict[str, Any]:
    """Under the names that a pipeline's meta gives them."""
    per_type = {
        label: {name[0]: float(row[name]) for name in MEASURES} | {"support": int(row["support"])}
        for label, row in scores.get("per_type", {}).items()
    }
    overall = {f"{prefix}_{name[0]}": float(scores[name]) for name in MEASURES}
    return overall | {f"{prefix}_per_type": per_type}


def correctness(predicted: list[Entity], gold: list[Entity]) -> np.ndarray:
    """Mark the entities of `predicted` that are in `gold`."""
    keys = {entity.key for entity in gold}
    return np.array([entity.key in keys for entity in predicted], dtype=bool)


def without(entities: list[Entity], others: list[Entity]) -> list[Entity]:
    shared = correctness(entities, others)
    return [entity for entity, drop in zip(entities, shared, strict=True) if not drop]


def entity_scores(gold: list[Entity], predicted: list[Entity], chunks: bool = True) -> Scores:
    """Micro scores at the top level, with `macro` and `per_type`. Those of chunks are seqeval's."""
    hits = correctness(predicted, gold)
    labels = sorted({entity.label for entity in gold + predicted})
    per_type = by_group(labels, [e.label for e in gold], [e.label for e in predicted], hits)
    # seqeval gives NaN for no entities, and its tags cannot nest.
    if chunks and labels and is_flat(gold) and is_flat(predicted):
        from seqeval.metrics.sequence_labeling import precision_recall_fscore_support as seqeval

        by_label = seqeval(*_as_tags(gold, predicted, labels), average=None, zero_division=0)
        for measure, values in zip(MEASURES, by_label, strict=False):
            for label, value in zip(labels, values.tolist(), strict=True):
                per_type[label][measure] = value
    macro = {m: ratio(sum(row[m] for row in per_type.values()), len(labels)) for m in MEASURES}
    micro = from_counts(int(hits.sum()), len(predicted), len(gold))
    return micro | {"macro": macro, "per_type": per_type}


def _as_tags(
    gold: list[Entity], predicted: list[Entity], labels: list[str]
) -> list[list[list[str]]]:
    """BIO tags for the stretches between entity edges, which fit any tokenisation.

    seqeval misreads BILOU and some labels, so it sees only BIO, and numbers that sort as they do.
    """
    edges = sorted({edge for entity in gold + predicted for edge in (entity.start, entity.end)})
    stretch = {edge: i for i, edge in enumerate(edges)}
    names = {label: (f"B-{i:09}", f"I-{i:09}") for i, label in enumerate(labels)}
    sides = []
    for entities in (gold, predicted):
        tags = ["O"] * len(edges)
        for entity in entities:
            first, after = stretch[entity.start], stretch[entity.end]
            begin, inside = names[entity.label]
            tags[first:after] = [begin] + [inside] * (after - first - 1)
        sides.append([tags])
    return sides


def by_group(
    groups: Sequence[str], gold: Sequence[str], predicted: Sequence[str], hits: np.ndarray
) -> dict[str, Scores]:
    """Scores for each group, given the group of every gold and every predicted entity."""
    support, found = Counter(gold), Counter(predicted)
    correct = Counter(group for group, hit in zip(predicted, hits, strict=True) if hit)
    return {group: from_counts(correct[group], found[group], support[group]) for group in groups}


def bio_tags(corpus: Corpus, entities: list[Entity]) -> list[str]:
    tags, entities = ["O"] * len(corpus), outer_ones(entities)
    for entity, first, after in zip(entities, *corpus.token_spans(entities), strict=True):
        tags[first:after] = [f"B-{entity.label}"] + [f"I-{entity.label}"] * (after - first - 1)
    return tags


def token_scores(gold: list[str], predicted: list[str], unknown: np.ndarray) -> Scores:
    """Accuracy, micro scores over every tag but `O`, and the accuracy of saying `O` throughout."""
    gold_tags = np.array(gold, dtype=object)[~unknown]
    predicted_tags = np.array(predicted, dtype=object)[~unknown]
    same, inside = gold_tags == predicted_tags, gold_tags != "O"
    counts = (same & inside).sum(), (predicted_tags != "O").sum(), inside.sum()
    return {
        "accuracy": ratio(same.sum(), len(same)),
        **from_counts(*map(int, counts)),
        "all_o_accuracy": ratio((~inside).sum(), len(same)),
    }
