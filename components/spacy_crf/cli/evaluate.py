from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from .. import api
from ..api.models import Task
from ..data.alignment import BadSpans
from ..data.corpus import N_SENTS
from . import corpus_options
from . import evaluation_options as options
from .output import check_outputs, print_scores, save_json


def evaluate(
    model: Annotated[str, Argument(help="Any spaCy pipeline: its folder or its name.")],
    data: Annotated[Path, Argument(help="Gold data: .spacy, columns, CoNLL-U or JSONL.")],
    task: Annotated[
        Task | None, Option(help="What to score.", show_default="ents, if the model finds any")
    ] = None,
    json_path: options.Json = None,
    html: options.Html = None,
    log: Annotated[
        Path | None, Option(help="A log.jsonl, for the report's learning curve.")
    ] = None,
    train: options.Train = None,
    raw_text: options.RawText = False,
    seed: options.Seed = 0,
    encoding: corpus_options.Encoding = None,
    n_sents: corpus_options.NSents = N_SENTS,
    word_column: corpus_options.WordColumn = None,
    tag_column: corpus_options.TagColumn = -1,
    pos_column: corpus_options.PosColumn = None,
    bad_spans: corpus_options.OnBadSpans = BadSpans.stop,
) -> None:
    """Score a pipeline's entities or parts of speech, and explain its errors."""
    check_outputs([json_path, html], [data, train, log])
    scores = api.evaluate(
        model,
        data,
        task=task,
        train=train,
        raw_text=raw_text,
        html=html,
        log=log,
        seed=seed,
        encoding=encoding,
        n_sents=n_sents,
        word_column=word_column,
        tag_column=tag_column,
        pos_column=pos_column,
        bad_spans=bad_spans,
    )
    save_json(scores, json_path)
    print_scores(scores)
