"""The plot of accuracy against speed."""

from pathlib import Path
from typing import NamedTuple

from spacy_crf.files import atomic_output


class Point(NamedTuple):
    title: str
    words_a_second: float
    f1: float  # in percent
    is_ours: bool


def plot_tradeoff(points: list[Point], path: Path) -> None:
    from matplotlib.figure import Figure

    figure = Figure(figsize=(8, 4), layout="constrained")
    axes = figure.subplots()
    for title, speed, f1, is_ours in points:
        colour = "#0b5cad" if is_ours else "#6b7078"
        axes.scatter(speed, f1, 70, colour)
        place = {"xytext": (9, 0), "textcoords": "offset points", "va": "center"}
        axes.annotate(f"{title}, {f1:.1f}", (speed, f1), color=colour, **place)  # type: ignore[arg-type]
    speeds = [point.words_a_second for point in points]
    axes.set(xscale="log", xlim=(min(speeds) / 2, max(speeds) * 6), ymargin=0.12)
    axes.set(xlabel="Words a second on one core", ylabel="Entity F1 on ned.testb")
    axes.xaxis.set_major_formatter("{x:,.0f}")
    axes.set_axisbelow(True)
    axes.grid(color="#e6e8eb")
    axes.spines[["top", "right"]].set_visible(False)
    with atomic_output(path) as draft:
        figure.savefig(draft, dpi=110)
