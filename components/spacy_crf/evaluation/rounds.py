"""The score after each round of annotation, as a table and as a page with plots."""

from collections.abc import Iterator
from typing import Any

from ..outputs.pages import render_page
from . import report
from .report.plots import Axis, LinePlot
from .scores import Scores
from .tables import Table, overlap_in_words, percent, summarise_data

_FEW = 200  # entities. On fewer, the interval is wider than a round's gain


def row_of(stage: dict[str, Any], scores: Scores) -> dict[str, Any]:
    by_label = {label: row["f1"] for label, row in scores["per_type"].items() if row["support"]}
    return stage | {"f1": scores["f1"], "interval": scores["interval"]["f1"], "labels": by_label}


def rounds_table(scores: Scores) -> Table:
    labels = list(scores["rounds"][-1]["labels"])
    rows = [
        [
            str(row["round"]),
            f"{row['words']:,}",
            f"{100 * row['f1']:.1f}",
            " to ".join(f"{100 * bound:.0f}" for bound in row["interval"]),
            *(f"{100 * row['labels'][label]:.1f}" for label in labels),
        ]
        for row in scores["rounds"]
    ]
    counts = (str(scores["per_type"][label]["support"]) for label in labels)
    rows.append(["Entities", "", str(scores["support"]), "", *counts])
    header = ["After round", "Words trained on", "F1", "95% interval", *labels]
    caption = "Every model is scored on all the random passages that are annotated by now."
    return Table("F1 after each round", header, rows, caption)


def rounds_notes(scores: Scores) -> Iterator[str]:
    if scores["support"] < _FEW:
        yield f"With {scores['support']} entities to test on, a change of a few F1 may be chance."
    if "overlap" in scores:
        yield overlap_in_words(scores["overlap"])


def render_rounds(scores: Scores) -> str:
    values = {
        "data": summarise_data(scores["data"]),
        "notes": list(rounds_notes(scores)),
        "table": rounds_table(scores),
        "plots": list(_plots(scores)),
    }
    return render_page(report.__name__, "rounds", values, percent=percent)


def _plots(scores: Scores) -> Iterator[LinePlot]:
    rows = scores["rounds"]
    curves = [("All labels", scores["support"], [row["f1"] for row in rows])]
    for label in rows[-1]["labels"]:
        support = scores["per_type"][label]["support"]
        curves.append((label, support, [row["labels"][label] for row in rows]))
    x = Axis.covering("Annotated words trained on", [0, *(row["words"] for row in rows)])
    # One scale for all, so that a flat curve looks flat.
    y = Axis.covering("F1", [100, *(100 * f1 for _, _, values in curves for f1 in values)])
    for title, support, values in curves:
        pairs = zip(rows, values, strict=True)
        points = [(row["words"], 100 * f1, f"after round {row['round']}") for row, f1 in pairs]
        yield LinePlot(title, f"On {support:,} entities.", x, y, points)
