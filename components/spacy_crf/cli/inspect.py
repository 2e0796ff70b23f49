from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from .. import api
from ..data.alignment import BadSpans
from ..evaluation.profile_tables import profile_tables
from . import corpus_options
from . import evaluation_options as options
from .output import check_outputs, print_tables, save_json


def inspect(
    corpora: Annotated[list[Path], Argument(help=".spacy, columns or JSONL; training data first.")],
    vectors: Annotated[
        str | None, Option(help="A pipeline or .vec file, to measure its vectors' coverage.")
    ] = None,
    json_path: options.Json = None,
    show: options.Show = 10,
    scheme: options.TagScheme = None,
    encoding: corpus_options.Encoding = None,
    word_column: corpus_options.WordColumn = None,
    tag_column: corpus_options.TagColumn = -1,
    bad_spans: corpus_options.OnBadSpans = BadSpans.stop,
) -> None:
    """Describe corpora, and find bad tags, conflicting labels and leaks between splits."""
    check_outputs([json_path], [*corpora, vectors])
    result = api.inspect(
        *corpora,
        vectors=vectors,
        scheme=scheme,
        encoding=encoding,
        word_column=word_column,
        tag_column=tag_column,
        bad_spans=bad_spans,
    )
    save_json(result, json_path)
    print_tables(profile_tables(result, show))
