"""What the report plots. The template draws it as SVG."""

import json
import math
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import NamedTuple

from ...errors import InputError
from ..scores import Scores

Point = tuple[float, float]
_TICKS = 5


class Axis(NamedTuple):
    title: str
    ticks: list[float]

    @classmethod
    def covering(cls, title: str, values: Iterable[float]) -> "Axis":
        """An axis with round ticks that holds every value."""
        values = list(values)
        low, high = min(values), max(values)
        if high - low < 1:
            low = max(high - 1, 0) if high > 0 else low
            high = low + 1
        rough = (high - low) / _TICKS
        power = 10 ** math.floor(math.log10(rough))
        step = next(size * power for size in (1, 2, 5, 10) if size * power >= rough)
        steps = range(math.floor(low / step + 1e-9), math.ceil(high / step - 1e-9) + 1)
        return cls(title, [round(i * step, 9) for i in steps])

    def share(self, value: float) -> float:
        return (value - self.ticks[0]) / (self.ticks[-1] - self.ticks[0])


class LinePlot(NamedTuple):
    title: str
    caption: str
    x: Axis
    y: Axis
    points: list[tuple[float, float, str]]  # each with its tooltip
    diagonal: bool = False


class BarPlot(NamedTuple):
    title: str
    caption: str
    bars: dict[str, float]  # from 0 to 1


def plots(scores: Scores, learning_curve: list[Point] | None) -> Iterator[BarPlot | LinePlot]:
    types = sorted(scores["per_type"].items(), key=lambda item: -item[1]["support"])
    if types:
        bars = {label: row["f1"] for label, row in types}
        yield BarPlot("F1 by type", "Every type, the commonest in the gold first.", bars)
    if learning_curve:
        points = [(step, 100 * score, f"step {step:g}") for step, score in learning_curve]
        yield _line(
            "Learning curve",
            "The score on the dev set after each epoch.",
            "Training step",
            "Dev score",
            points,
        )
    if "calibration" not in scores:
        by_length = scores["by_length"].items()
        if bars := {size: row["f1"] for size, row in by_length if row["support"]}:
            yield BarPlot("F1 by length", "Entities by their number of tokens.", bars)
        return
    points = [
        (row["confidence"], 100 * row["precision"], f"{row['count']:,} predicted")
        for row in scores["calibration"]["bins"]
        if row["count"]
    ]
    x, y = Axis.covering("Confidence", (0, 1)), Axis.covering("Precision", (0, 100))
    caption = "How many predictions of each confidence are right. Below the dashes, it is too high."
    yield LinePlot("Calibration", caption, x, y, points, diagonal=True)
    points = [
        (100 * row["recall"], 100 * row["precision"], f"threshold {row['threshold']}")
        for row in scores["thresholds"]
        if row["predicted"]
    ]
    caption = (
        "Each point keeps only the predictions above a confidence, which is highest at the left."
    )
    yield _line("Precision against recall", caption, "Recall", "Precision", points)


def _line(
    title: str, caption: str, x: str, y: str, points: list[tuple[float, float, str]]
) -> LinePlot:
    xs, ys, _ = zip(*points, strict=True)
    return LinePlot(title, caption, Axis.covering(x, xs), Axis.covering(y, ys), points)


def read_learning_curve(path: Path) -> list[Point]:
    """The dev score at each step, from the JSONL that spaCy's ConsoleLogger writes."""
    curve = []
    for number, line in enumerate(path.read_bytes().splitlines(), 1):
        if not line.strip():
            continue
        try:
            row = json.loads(line)
            point = float(row["step"]), float(row["score"])
        except (ValueError, KeyError, TypeError):
            raise InputError('expected JSON with a "step" and a "score"', path, number) from None
        if all(map(math.isfinite, point)):
            curve.append(point)
    return curve
