from pathlib import Path
from typing import Annotated

import typer

from ..data.alignment import BadSpans
from ..data.corpus import N_SENTS, read_corpus, write_parts
from ..data.counts import describe_corpus
from ..data.language import blank_pipeline
from ..data.split import split_docs
from ..errors import InputError
from . import corpus_options as options


def split(
    source: options.Source,
    output_dir: Annotated[Path, typer.Argument(help="Folder for train.spacy and dev.spacy.")],
    dev: Annotated[float, typer.Option(min=0, max=1, help="Share of documents for dev.")] = 0.2,
    test: Annotated[float, typer.Option(min=0, max=1, help="Share for a test.spacy.")] = 0.0,
    seed: Annotated[int, typer.Option(help="The same seed gives the same split.")] = 0,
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
    """Divide a corpus by document into train, dev and, optionally, test."""
    shares = {name: share for name, share in (("dev", dev), ("test", test)) if share > 0}
    paths = {name: output_dir / f"{name}.spacy" for name in ("train", *shares)}
    if any(path.resolve().is_relative_to(source.resolve()) for path in paths.values()):
        raise InputError("the output would overwrite or join it; name another folder", source)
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
    parts = split_docs(docs, shares, seed)
    write_parts(parts, output_dir)
    for name, part in parts.items():
        typer.echo(f"{paths[name]}: {describe_corpus(part)}")
    for older in {output_dir / "dev.spacy", output_dir / "test.spacy"} - set(paths.values()):
        if older.exists():
            typer.echo(f"{older} is not from this split, and may overlap with it", err=True)
