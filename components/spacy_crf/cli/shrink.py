"""`quantize` and `cascade`."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option, echo

from .. import api
from ..evaluation.tables import Table, percent
from .output import print_tables

Dev = Annotated[Path, Option(help="Annotated data that neither model was trained on.")]
Output = Annotated[Path, Argument(help="The folder for the new pipeline.")]
Transformer = Annotated[str, Argument(help="A trained transformer pipeline: its folder or name.")]


def quantize(model: Transformer, output: Output, dev: Dev) -> None:
    """Write a transformer pipeline in 8 bits, which is faster and tags without torch."""
    scores = api.quantize(model, dev, output).meta["performance"]
    score = next((scores[key] for key in ("ents_f", "spans_sc_f", "tag_acc") if scores.get(key)), 0)
    echo(f"Wrote {output}. It scores {percent(score)} on {dev}.")


def cascade(
    fast: Annotated[str, Argument(help="A trained crf_ner pipeline: its folder or name.")],
    transformer: Transformer,
    output: Output,
    dev: Dev,
    ask_below: Annotated[
        float | None, Option(min=0, max=1, help="The default setting.", show_default="from --dev")
    ] = None,
) -> None:
    """Join a fast model and a transformer, which is asked only about the doubts."""
    nlp = api.cascade(fast, transformer, dev, output, ask_below=ask_below)
    found = nlp.meta["cascade"]
    rows = [
        [
            f"{point['ask_below']:g}" + " (default)" * (point["ask_below"] == found["ask_below"]),
            f"{point['share']:.0%}",
            percent(point["f1"]),
            f"{point['words_a_second']:,.0f}",
        ]
        for point in found["curve"]
    ]
    header = ["ask_below", "The transformer reads", "F1", "Words/s"]
    print_tables([Table(f"The curve on {dev}", header, rows)])
    echo(f"\nWrote {output}")
