"""Train the default teacher if it is asked for and is not there. project.yml has no conditions.

One that is there is kept, so another `seed` gives another student of the same teacher.
"""

import subprocess
import sys
from pathlib import Path

import typer

from spacy_crf.cli import run

DEFAULT_TEACHER = Path("training/nl_ner_trf/model-best")

app = typer.Typer(add_completion=False, pretty_exceptions_enable=False)


@app.command(
    help=__doc__, context_settings={"allow_extra_args": True, "ignore_unknown_options": True}
)
def main(context: typer.Context, teacher: Path) -> None:
    if teacher == DEFAULT_TEACHER and not teacher.exists():
        step = [sys.executable, "-m", "spacy", "project", "run", "transformer-train", "."]
        # spaCy reads a backslash in a variable as an escape.
        variables = [word.replace("\\", "\\\\") for word in context.args]
        raise typer.Exit(subprocess.call([*step, *variables]))


if __name__ == "__main__":
    run(app)
