from pathlib import Path
from typing import Annotated

import typer

from ..data.alignment import BadSpans
from ..data.corpus import N_SENTS, read_corpus, write_docbin
from ..data.counts import describe_corpus
from ..data.language import blank_pipeline
from ..errors import InputError
from . import corpus_options as options


def convert(
    source: options.Source,
    output: Annotated[Path, typer.Argument(help="The .spacy file to write.")],
    lang: options.Lang = None,
    config: options.Config = None,
    encoding: options.Encoding = None,
    n_sents: options.NSents = N_SENTS,
    word_column: options.WordColumn = None,
    tag_column: options.TagColumn = -1,
    pos_column: options.PosColumn = None,
    partial: options.Partial = False,
    bad_spans: options.OnBadSpans = BadSpans.stop,
) -> None:
    """Convert an annotated corpus to spaCy's DocBin format."""
    if output.resolve().is_relative_to(source.resolve()):
        raise InputError("the output would overwrite or join it; name another file", source)
    docs = read_corpus(
        source,
        blank_pipeline(lang, config),
        encoding=encoding,
        n_sents=n_sents,
        word_column=word_column,
        tag_column=tag_column,
        pos_column=pos_column,
        partial=partial,
        bad_spans=bad_spans,
    )
    write_docbin(docs, output)
    typer.echo(f"{output}: {describe_corpus(docs)}")
