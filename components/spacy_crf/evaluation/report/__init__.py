"""One self-contained HTML page with the tables, the plots and every error."""

from ..analysis import Analysis
from ..mistakes import KINDS
from ..tables import between, percent, score_tables, summarise_data
from .excerpts import error_data
from .plots import Point, plots


def render_report(analysis: Analysis, learning_curve: list[Point] | None = None) -> str:
    from jinja2 import Environment, PackageLoader, StrictUndefined

    environment = Environment(
        loader=PackageLoader(__name__, "."),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.policies["json.dumps_kwargs"] = {"separators": (",", ":"), "ensure_ascii": False}
    environment.filters.update(percent=percent, between=between)
    scores = analysis.scores
    return environment.get_template("page.html.jinja").render(
        scores=scores,
        data=summarise_data(scores["data"]),
        tables=list(score_tables(scores)),
        plots=list(plots(scores, learning_curve)),
        kinds=KINDS,
        errors=error_data(analysis),
    )
