from pathlib import Path

import typer

from .. import shell
from ..data.alignment import BadSpans
from ..data.corpus import N_SENTS
from ..data.counts import describe_corpus
from ..extras import require_extra
from . import corpus_options as options


def init(
    folder: Path = typer.Argument(help="A new or empty folder for the project."),
    data: Path = typer.Option(help="The corpus: columns, CoNLL-U, JSONL or DocBin."),
    lang: str | None = typer.Option(None, help="A spaCy language code. Needed without --base."),
    dev: Path | None = typer.Option(None, help="A dev set. Else a fifth of --data is set aside."),
    test: Path | None = typer.Option(None, help="A held-out set for the final scores."),
    vectors: str | None = typer.Option(None, help="A .vec or .vec.gz file, or a spaCy pipeline."),
    base: str | None = typer.Option(None, help="A trained crf_ner pipeline to go on from."),
    transformer: str | None = typer.Option(None, help="A Hugging Face encoder's name or folder."),
    name: str = typer.Option("ner", help="The package is called LANG_NAME."),
    markup: bool = typer.Option(True, help="Read past HTML and Markdown."),
    encoding: options.Encoding = None,
    n_sents: options.NSents = N_SENTS,
    word_column: options.WordColumn = None,
    tag_column: options.TagColumn = -1,
    partial: options.Partial = False,
    bad_spans: options.OnBadSpans = BadSpans.stop,
) -> None:
    """Write a spaCy project that turns your own corpus into a wheel."""
    require_extra("torch", "A project trains a model, so `init`")
    from ..scaffold.plan import Reading, make_plan
    from ..scaffold.project import check_empty, write_project

    check_empty(folder)
    files = {role: path for role, path in (("data", data), ("dev", dev), ("test", test)) if path}
    reading = Reading(encoding, n_sents, word_column, tag_column, partial, bad_spans)
    sources = {"vectors": vectors, "base": base, "transformer": transformer}
    plan = make_plan(files, reading, lang=lang, name=name, markup=markup, **sources)
    write_project(plan, folder)
    for role, path in files.items():
        typer.echo(f"{path}: {describe_corpus(plan.docs[role])}")
    place = shell.command_line(folder)
    install = f"  pip install {place}/packages/*.whl"
    if shell.WINDOWS:  # where no shell expands *.whl
        install = "Then run the pip command that its last step prints."
    typer.echo(
        f"Wrote the project. To build and install {plan.nlp.lang}_{plan.name}:\n"
        f"  python -m spacy project run all {place}\n{install}"
    )


def fill(
    base: str = typer.Argument(help="The trained crf_ner pipeline."),
    output_dir: Path = typer.Argument(help="Folder for the filled .spacy files."),
    train: Path = typer.Option(help="Labels that this set lacks are filled in."),
    dev: Path = typer.Option(),
    test: Path | None = typer.Option(None),
) -> None:
    """A step of `init --base` projects: add a model's predictions for labels the data lacks."""
    require_extra("torch", "Going on from a trained model")
    from ..scaffold.base import fill_corpus

    parts = {"train": train, "dev": dev} | ({"test": test} if test else {})
    fill_corpus(base, parts, output_dir)
