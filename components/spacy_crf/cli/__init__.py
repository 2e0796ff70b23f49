"""The `spacy-crf` command. Each module parses, calls and prints."""

import io
import sys

import typer

from ..errors import InputError
from ..shell import unquoted
from . import compare, evaluate, inspect, score
from .convert import convert
from .init import fill, init
from .label import label
from .package import package
from .redact import redact
from .review import audit, select
from .shrink import cascade, quantize
from .split import split
from .tag import tag
from .train import train
from .vectors import vectors

app = typer.Typer(no_args_is_help=True, add_completion=False, pretty_exceptions_enable=False)
app.command()(init)
app.command(hidden=True)(fill)
app.command()(convert)
app.command()(split)
app.command()(vectors)
app.command(context_settings={"allow_extra_args": True, "ignore_unknown_options": True})(train)
app.command()(quantize)
app.command()(cascade)
app.command()(package)
app.command()(tag)
app.command()(label)
app.command()(redact)
app.command()(audit)
app.command()(select)
app.command()(evaluate.evaluate)
app.command()(score.score)
app.command()(compare.compare)
app.command()(inspect.inspect)


@app.callback()
def _overview() -> None:
    """Train, score and run CRF taggers for spaCy."""


def run(command: typer.Typer) -> None:
    """Run a typer program, reporting the user's faults as one message."""
    sys.argv[1:] = map(unquoted, sys.argv[1:])
    # On Windows a pipe or file gets a legacy encoding, which may lack a label's letters.
    if isinstance(sys.stdout, io.TextIOWrapper):
        if isinstance(raw := sys.stdout.buffer, io.FileIO):  # it may write a part, unnoticed
            buffered = io.BufferedWriter(io.FileIO(raw.fileno(), "w", closefd=False))
            sys.stdout = io.TextIOWrapper(buffered, sys.stdout.encoding, line_buffering=True)
        sys.stdout.reconfigure(errors="backslashreplace")
    try:
        command()
    except (InputError, OSError) as error:
        sys.exit(f"Error: {error}")


def main() -> None:
    run(app)
