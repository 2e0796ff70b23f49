from pathlib import Path
from typing import Annotated, Any

from typer import Argument

from .. import api
from ..evaluation.comparison import comparison_tables
from ..evaluation.tables import summarise_data
from . import evaluation_options as options
from .corpus_options import reads_data
from .output import print_lines, print_tables


@reads_data("partial", "tag_column", "pos_column")
def compare(
    a: Annotated[str, Argument(help="A pipeline or a file of predictions.")],
    b: Annotated[str, Argument(help="Another pipeline or file of predictions.")],
    data: Annotated[Path | None, Argument(help="Gold data, unless both files hold it.")] = None,
    json_path: options.Json = None,
    show: options.Show = 10,
    raw_text: options.RawText = False,
    seed: options.Seed = 0,
    gold_column: options.GoldColumn = None,
    predicted_column: options.PredictedColumn = -1,
    **reading: Any,
) -> None:
    """Test whether B beats A on the same data, and list where they differ."""
    result = api.compare(
        a,
        b,
        data,
        raw_text=raw_text,
        seed=seed,
        gold_column=gold_column,
        predicted_column=predicted_column,
        json=json_path,
        **reading,
    )
    print_lines([f"A: {a}", f"B: {b}", f"Gold: {summarise_data(result['data'])}"])
    print_tables(comparison_tables(result, show), result["notes"])
