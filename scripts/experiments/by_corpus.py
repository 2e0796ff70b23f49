"""Takes one measurement on several small corpora, and prints a column for each."""

import statistics
from collections.abc import Callable
from pathlib import Path
from typing import Annotated

from typer import Option

from .results import machine, markdown, save
from .small_corpora import SmallCorpus, small_corpora

ASSETS = Path("assets")
Corpora = Annotated[str, Option(help="A folder with the files, in place of downloads.")]
Only = Annotated[str, Option(help="Names of corpora.")]
Dev = Annotated[int, Option(help="Score so many dev sentences, and no test set.")]
# It is given the corpus, the name of the set to score, and that set's size if not the usual one.
Measure = Callable[[SmallCorpus, str, int | None], dict[str, float]]


def measure_each(measure: Measure, output: Path, corpora: str, only: str, dev: int) -> None:
    listed, scored = [small_corpora()[name] for name in only.split(",")], "dev" if dev else "test"
    for corpus in listed:
        corpus.fetch(ASSETS, Path(corpora) if corpora else None, print)
    results = {corpus.name: measure(corpus, scored, dev or None) for corpus in listed}
    save(output, {"machine": machine(), "scored_on": scored, "results": results})
    rows = []
    for figure in results[listed[0].name]:
        values = [each[figure] for each in results.values()]
        shown = (f"{round(v, 3 if v < 1 else 1):,}" for v in (*values, statistics.mean(values)))
        rows.append([figure, *shown])
    print(markdown(["", *results, "Mean"], rows), machine(), sep="\n\n")
