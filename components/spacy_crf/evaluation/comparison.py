"""Two systems on the same gold data."""

from collections.abc import Iterator

from . import resampling
from .alignment import align, judged
from .analysis import by_depth, describe, gold_notes, prediction_notes
from .corpus import Corpus, Entity, is_flat
from .scores import MEASURES, Scores, entity_scores, from_counts, without
from .tables import Table, between, percent

_NO_SCORES = from_counts(0, 0, 0)


def compare_systems(gold: Corpus, a: Corpus, b: Corpus, seed: int = 0) -> Scores:
    """Every difference is B minus A."""
    in_a, in_b = (judged(align(system, gold), gold) for system in (a, b))
    scores_a, scores_b = (
        entity_scores(gold.entities, found, gold.has_chunks) for found in (in_a, in_b)
    )
    if not all(map(is_flat, (gold.entities, in_a, in_b))):
        scores_a["by_depth"], scores_b["by_depth"] = (
            by_depth(gold.entities, f) for f in (in_a, in_b)
        )
    counts_a, counts_b = (resampling.count_by_unit(gold, found) for found in (in_a, in_b))
    return {
        "a": {"system": a.name} | scores_a,
        "b": {"system": b.name} | scores_b,
        "data": describe(gold),
        "difference": {measure: scores_b[measure] - scores_a[measure] for measure in MEASURES},
        "interval": resampling.difference_interval(counts_a, counts_b, seed)
        | {"over": resampling.units_of(gold)[0], "seed": seed},
        "p_value": resampling.paired_p_value(counts_a, counts_b, seed),
        "only_a_right": _wins(gold, in_a, in_b),
        "only_b_right": _wins(gold, in_b, in_a),
        "notes": [
            *gold_notes(gold),
            *prediction_notes(gold, in_a, a.name),
            *prediction_notes(gold, in_b, b.name),
        ],
    }


def _wins(gold: Corpus, winner: list[Entity], loser: list[Entity]) -> Scores:
    """The gold entities that only `winner` finds, and the false ones that only it avoids."""
    found = without(without(gold.entities, loser), without(gold.entities, winner))
    avoided = without(loser, gold.entities + winner)
    return {
        name: [
            {"text": gold.quote(entity), "label": entity.label, "place": gold.place(entity.start)}
            for entity in entities
        ]
        for name, entities in (("found", found), ("avoided", avoided))
    }


def comparison_tables(result: Scores, show: int) -> Iterator[Table]:
    a, b, bounds = result["a"], result["b"], result["interval"]
    rows = [
        [*_gap(measure.capitalize(), a[measure], b[measure]), between(bounds[measure])]
        for measure in MEASURES
    ]
    caption = f"Paired permutation test of F1, over {bounds['over']}: p = {result['p_value']:.4f}."
    yield Table("Entities", ["Measure", "A", "B", "B - A", "95% interval"], rows, caption)
    rows = [
        _gap(label, *(side["per_type"].get(label, _NO_SCORES)["f1"] for side in (a, b)))
        for label in sorted(a["per_type"] | b["per_type"])
    ]
    yield Table("F1 by type", ["Type", "A", "B", "B - A"], rows)
    if "by_depth" in a:
        rows = [
            _gap(key, *(side["by_depth"][key]["f1"] for side in (a, b))) for key in a["by_depth"]
        ]
        yield Table("F1 of outer and inner entities", ["Entities", "A", "B", "B - A"], rows)
    for side in "ab":
        for name, title in (("found", "Entities found"), ("avoided", "False entities avoided")):
            entities = result[f"only_{side}_right"][name]
            rows = [[row["text"], row["label"], row["place"]] for row in entities]
            title = f"{title} only by {side.upper()}"
            yield Table.listing(title, ["Text", "Label", "Place"], rows, show)


def _gap(name: str, a: float, b: float) -> list[str]:
    return [name, percent(a), percent(b), f"{100 * (b - a):+.2f}"]
