"""The plot of accuracy against speed."""

from pathlib import Path
from typing import NamedTuple

from spacy_crf.outputs import atomic_output


class Point(NamedTuple):
    title: str
    speed: float  # times the peer's
    f1: float  # in percent


def plot_tradeoff(curve: list[Point], others: list[Point], path: Path) -> None:
    from matplotlib.figure import Figure

    figure = Figure(figsize=(8, 4), layout="constrained")
    axes = figure.subplots()
    ours, grey = "#0b5cad", "#6b7078"
    axes.plot([point.speed for point in curve], [point.f1 for point in curve], "o-", color=ours)
    axes.plot([point.speed for point in others], [point.f1 for point in others], "s", color=grey)
    for points, colour, shift in (curve, ours, (4, 9)), (others, grey, (-6, -17)):
        for title, speed, f1 in (point for point in points if point.title):
            place = {"xytext": shift, "textcoords": "offset points"}
            axes.annotate(f"{title}, {f1:.1f}", (speed, f1), color=colour, **place)  # type: ignore[arg-type]
    speeds = [point.speed for point in curve + others]
    axes.set(xscale="log", xlim=(min(speeds) / 1.5, max(speeds) * 9), ymargin=0.14)
    axes.set(xlabel="Speed on one core, times that of spaCy's ner", ylabel="Entity F1 on ned.testb")
    axes.xaxis.set_major_formatter("{x:g}")
    axes.set_axisbelow(True)
    axes.grid(color="#e6e8eb")
    axes.spines[["top", "right"]].set_visible(False)
    with atomic_output(path) as draft:
        figure.savefig(draft, dpi=110)
