"""One self-contained HTML page with every error, and for `evaluate` the tables and the plots."""

from collections.abc import Iterable
from pathlib import Path
from typing import Any

from ...outputs import write_json, write_text
from ...outputs.pages import render_page
from ..analysis import Analysis, describe
from ..corpus import Corpus, Entity
from ..mistakes import KINDS, Mistake
from ..scores import Scores
from ..tables import EXPLAINED, between, percent, score_tables, summarise_data
from .excerpts import error_data
from .plots import Point, plots


def render_report(analysis: Analysis, learning_curve: list[Point] | None = None) -> str:
    scores = analysis.scores
    rated = [(each.predicted and each.predicted.confidence, each) for each in analysis.mistakes]
    errors = error_data(analysis.gold, analysis.predicted, rated)
    return _render(
        "page",
        scores=scores,
        data=summarise_data(scores["data"]),
        tables=list(score_tables(scores)),
        plots=list(plots(scores, learning_curve)),
        heading="Every error",
        explanation=EXPLAINED,
        labels=list(scores["per_type"]),
        is_rated="calibration" in scores,
        errors=errors | {"sides": ["gold", "predicted"], "measure": "confidence"},
    )


def render_audit(
    corpus: Corpus, suggested: list[Entity], suspects: Iterable[tuple[float, Mistake]]
) -> str:
    in_order = sorted(suspects, key=lambda suspect: suspect[1].entities[0].start)
    errors = error_data(corpus, suggested, in_order)
    return _render(
        "audit",
        data=summarise_data(describe(corpus)),
        heading="Every suspect",
        explanation="Missed: the model finds an entity where none is annotated. Spurious: it finds "
        "none where one is. Split: it finds one where several are. Merged: several where one is.",
        labels=sorted({entity.label for entity in corpus.entities + suggested}),
        is_rated=True,
        errors=errors | {"sides": ["annotated", "suggested"], "measure": "score"},
    )


def _render(page: str, **values: Any) -> str:
    values |= {"kinds": KINDS, "embedded": values["errors"]}
    return render_page(__name__, page, values, percent=percent, between=between)


def write_reports(
    analysis: Analysis,
    json: str | Path | None,
    html: str | Path | None,
    curve: list[Point] | None = None,
) -> Scores:
    if html:
        write_text(Path(html), render_report(analysis, curve))
    return saved(analysis.scores, json)


def saved(scores: Scores, json: str | Path | None) -> Scores:
    if json:
        write_json(Path(json), scores)
    return scores
