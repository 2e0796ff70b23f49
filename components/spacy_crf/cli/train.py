from pathlib import Path
from typing import Annotated

from typer import Argument, Context, Option

from .. import api


def train(
    context: Context,
    config: Annotated[Path, Argument(exists=True, dir_okay=False, help="A spaCy config.")],
    output: Annotated[Path, Option(help="The folder for model-best, model-last and the log.")],
    gpu_id: Annotated[int, Option(help="The GPU to train on, or -1 for the CPU.")] = -1,
    threads: Annotated[int, Option(min=1, help="The fast model gains little from more.")] = 1,
    resume: Annotated[
        bool, Option("--resume", help="Keep a checkpoint, and go on from one.")
    ] = False,
    folds: Annotated[
        int | None, Option(min=2, help="Of the accurate model.", show_default="5, or 3 if large")
    ] = None,
) -> None:
    """Run `spacy train`, with its overrides. A stopped run leaves the output as it was."""
    # Private, but only spaCy's own parser takes exactly the overrides that `spacy train` does.
    from spacy.cli._util import parse_config_overrides

    overrides = parse_config_overrides(context.args)
    best = api.train_from_config(
        config, output, overrides, gpu_id=gpu_id, threads=threads, resume=resume, folds=folds
    )
    print(f"Wrote {best}")
