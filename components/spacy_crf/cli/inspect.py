from pathlib import Path
from typing import Annotated, Any

from typer import Argument, Option

from .. import api
from ..evaluation.profile_tables import profile_tables
from . import evaluation_options as options
from .corpus_options import reads_data
from .output import print_tables


@reads_data("partial", "n_sents", "pos_column")
def inspect(
    corpora: Annotated[list[Path], Argument(help="In any format; training data first.")],
    vectors: Annotated[
        str | None, Option(help="A pipeline or .vec file, to measure its vectors' coverage.")
    ] = None,
    json_path: options.Json = None,
    show: options.Show = 10,
    scheme: options.TagScheme = None,
    **reading: Any,
) -> None:
    """Describe corpora, and find bad tags, conflicting labels and leaks between splits."""
    result = api.inspect(
        *corpora,
        vectors=vectors,
        scheme=scheme,
        json=json_path,
        **reading,
    )
    print_tables(profile_tables(result, show))
