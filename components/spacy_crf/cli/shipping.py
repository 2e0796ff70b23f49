from pathlib import Path

from typer import echo

from ..api import shipping as api
from ..shell import command_line
from .commands import Given, command
from .output import print_lines, print_tables

_NO_KERNELS = (
    "Note: spacy-crf was installed without GCC or Clang, so these wheels tag with NumPy alone, "
    "which is slower."
)


@command(api.quantize)
def quantize(given: Given) -> None:
    from ..evaluation.tables import percent

    scores = api.quantize(**given).meta["performance"]
    score = next((scores[key] for key in ("ents_f", "spans_sc_f", "tag_acc") if scores.get(key)), 0)
    echo(f"Wrote {given['output']}. It scores {percent(score)} on {given['dev']}.")


@command(api.cascade)
def cascade(given: Given) -> None:
    from ..evaluation.tables import Table, percent

    found = api.cascade(**given).meta["cascade"]
    marks = {found["ask_below"]: " (default)"}
    rows = [
        [
            f"{point['ask_below']:g}{marks.get(point['ask_below'], '')}",
            f"{point['share']:.0%}",
            percent(point["f1"]),
            f"{point['words_a_second']:,.0f}",
        ]
        for point in found["curve"]
    ]
    header = ["ask_below", "The second model reads", "F1", "Words/s"]
    print_tables([Table(f"The curve on {given['dev']}", header, rows)])
    echo(f"\nWrote {given['output']}")


@command(api.package)
def package(given: Given) -> None:
    from .. import kernels
    from ..shipping.card import read_card

    wheels = api.package(**given)
    for wheel in wheels:
        echo(f"Wrote {wheel}")
    if len(kernels.AVAILABLE) == 1:
        echo(_NO_KERNELS)
    # In full: on Windows no shell expands *.whl, and a project's steps run in its own folder.
    for title, pair in ("To install", wheels[:2]), ("Or, to tag without torch", wheels[2:]):
        if pair:
            echo(f"{title}:\n  {command_line('pip', 'install', *map(Path.absolute, pair))}")
    for notes in filter(None, (read_card(path).get("notes") for path in given["meta"] or ())):
        print_lines([f"On its card: {notes}"])
