"""An experiment's rows as one table and one plot."""

from pathlib import Path
from statistics import mean
from typing import Any

from spacy_crf.outputs import atomic_output

from .results import markdown

MEASURES = {"f1": "Entity F1", "token_f1": "Token F1", "token_accuracy": "Token accuracy"}


def summarise(row: dict[str, Any], runs: list[dict[str, Any]]) -> dict[str, Any]:
    """Means over the seeds, in percent."""
    labels = sorted({label for run in runs for label in run["per_type"]})
    return {
        "title": row["title"],
        "published": row.get("published"),
        "f1": 100 * mean(run["f1"] for run in runs),
        "f1_by_seed": [100 * run["f1"] for run in runs],
        "f1_by_type": {
            label: 100 * mean(run["per_type"][label]["f1"] for run in runs) for label in labels
        },
        "token_f1": 100 * mean(run["tokens"]["f1"] for run in runs),
        "token_accuracy": 100 * mean(run["tokens"]["accuracy"] for run in runs),
        "dev_f1": 100 * mean(run["dev_f1"] for run in runs),
        "training_seconds": mean(run["training_seconds"] for run in runs),
    }


def table(rows: list[dict[str, Any]]) -> str:
    labels = list(rows[0]["f1_by_type"])
    header = ["", "Published", "Range", *MEASURES.values(), *labels, "Dev F1"]
    cells = []
    for row in rows:
        seeds = row["f1_by_seed"]
        spread = f"{min(seeds):.1f} to {max(seeds):.1f}" if len(seeds) > 1 else ""
        figures = [*map(row.get, MEASURES), *map(row["f1_by_type"].get, labels), row["dev_f1"]]
        cells.append([row["title"], _figure(row["published"]), spread, *map(_figure, figures)])
    used = [i for i in range(len(header)) if any(line[i] for line in cells)]
    return markdown([header[i] for i in used], [[line[i] for i in used] for line in cells])


def _figure(value: float | None) -> str:
    return "" if value is None else f"{value:.1f}"


def plot(rows: list[dict[str, Any]], path: Path) -> None:
    from matplotlib.figure import Figure

    figure = Figure(figsize=(9, 1.4 + 0.36 * len(rows)), layout="constrained")
    axes = figure.subplots()
    places = range(len(rows))
    styles = ("o", "#0b5cad", 60), ("s", "#d98c1f", 24), ("D", "#8a8f98", 20)
    for (key, title), (marker, colour, size) in zip(MEASURES.items(), styles, strict=True):
        axes.scatter([row[key] for row in rows], places, size, colour, marker=marker, label=title)
    published = [(row["published"], i) for i, row in enumerate(rows) if row["published"]]
    if published:
        xs, ys = zip(*published, strict=True)
        axes.scatter(xs, ys, 50, "black", marker="x", label="Published entity F1")
    for place, row in enumerate(rows):
        axes.hlines(place, min(row["f1_by_seed"]), max(row["f1_by_seed"]), styles[0][1])
        label = {"xytext": (0, 6), "textcoords": "offset points", "ha": "center", "fontsize": 8}
        axes.annotate(f"{row['f1']:.1f}", (row["f1"], place), color=styles[0][1], **label)  # type: ignore[arg-type]
    axes.set_yticks(places, [row["title"] for row in rows])
    axes.set(ylim=(len(rows) - 0.5, -0.8), xlabel="Test score, %")
    axes.set_axisbelow(True)
    axes.grid(color="#e6e8eb")
    axes.spines[["top", "right"]].set_visible(False)
    figure.legend(loc="outside upper center", ncols=4, frameon=False)
    with atomic_output(path) as draft:
        figure.savefig(draft, dpi=110)
