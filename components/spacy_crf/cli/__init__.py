"""The `spacy-crf` command. Each module calls the api's module of the same name, and prints."""

import io
import sys

import typer

from ..errors import InputError
from ..installs import __version__
from ..shell import unquoted
from . import corpora, redacting, reviewing, rounds, scoring, shipping, tagging, training
from .commands import GroupedCommands

JOBS = {
    "Train a model": [training.init, training.train, tagging.label],
    "Use a model": [tagging.tag, redacting.redact],
    "Score a model": [scoring.evaluate, scoring.score, scoring.compare],
    "Prepare data": [corpora.convert, corpora.split, corpora.vectors],
    "Improve data": [scoring.inspect, reviewing.audit, reviewing.select],
    "Ship a model": [shipping.package, shipping.quantize, shipping.cascade],
}

app = typer.Typer(
    cls=GroupedCommands,
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
)
for job, listed in JOBS.items():
    for each in listed:
        each.add_to(app, job)
STEPS = [training.prelabel, training.fill, training.choose]
STEPS += [rounds.gather, rounds.offer, rounds.progress]
for step in STEPS:
    step.add_to(app)


def _answer(context: typer.Context, flag: typer.CallbackParam, is_given: bool) -> None:
    if is_given:
        typer.echo(context.get_help() if flag.name == "help" else f"spacy-crf {__version__}")
        raise typer.Exit


# Before any command, typer's own --help would import pydantic, and double the wait.
@app.callback(add_help_option=False)
def _overview(
    version: bool = typer.Option(False, "--version", help="Show the version.", callback=_answer),
    help: bool = typer.Option(False, "--help", help="Show this message.", callback=_answer),
) -> None:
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
