from pathlib import Path
from typing import Annotated

from typer import Argument

from .. import api
from ..data.alignment import BadSpans
from ..data.corpus import N_SENTS
from ..evaluation.comparison import comparison_tables
from ..evaluation.tables import summarise_data
from . import corpus_options
from . import evaluation_options as options
from .output import check_outputs, print_lines, print_tables, save_json


def compare(
    a: Annotated[str, Argument(help="A pipeline or a file of predictions.")],
    b: Annotated[str, Argument(help="Another pipeline or file of predictions.")],
    data: Annotated[Path | None, Argument(help="Gold data, unless both files hold it.")] = None,
    json_path: options.Json = None,
    show: options.Show = 10,
    raw_text: options.RawText = False,
    seed: options.Seed = 0,
    encoding: corpus_options.Encoding = None,
    n_sents: corpus_options.NSents = N_SENTS,
    word_column: corpus_options.WordColumn = None,
    gold_column: options.GoldColumn = None,
    predicted_column: options.PredictedColumn = -1,
    bad_spans: corpus_options.OnBadSpans = BadSpans.stop,
) -> None:
    """Test whether B beats A on the same data, and list where they differ."""
    check_outputs([json_path], [a, b, data])
    result = api.compare(
        a,
        b,
        data,
        raw_text=raw_text,
        seed=seed,
        encoding=encoding,
        n_sents=n_sents,
        word_column=word_column,
        gold_column=gold_column,
        predicted_column=predicted_column,
        bad_spans=bad_spans,
    )
    save_json(result, json_path)
    print_lines([f"A: {a}", f"B: {b}", f"Gold: {summarise_data(result['data'])}"])
    print_tables(comparison_tables(result, show), result["notes"])
