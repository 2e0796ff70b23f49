from typer import echo

from .. import shell
from ..api import training as api
from .commands import Given, command
from .overrides import parse_overrides


@command(api.init)
def init(given: Given) -> None:
    from ..data.counts import describe_corpus

    written = api.init(**given)
    for role, docs in written["docs"].items():
        echo(f"{given[role]}: {describe_corpus(docs)}")
    place = shell.command_line(given["folder"])
    install = f"  pip install {place}/packages/*.whl"
    if shell.WINDOWS:  # where no shell expands *.whl
        install = "Then run the pip command that its last step prints."
    echo(
        f"Wrote the project. To build and install {written['name']}:\n"
        f"  python -m spacy project run all {place}\n{install}"
    )


@command(api.train_from_config, parse_rest=parse_overrides)
def train(given: Given) -> None:
    echo(f"Wrote {api.train_from_config(**given)}")


@command(api.prelabel)
def prelabel(given: Given) -> None:
    api.prelabel(**given)


@command(api.fill)
def fill(given: Given) -> None:
    api.fill(**given)


@command(api.choose)
def choose(given: Given) -> None:
    api.choose(**given)
