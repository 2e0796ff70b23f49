from typer import echo

from ..api import rounds as api
from .commands import Given, command
from .output import print_tables


@command(api.gather)
def gather(given: Given) -> None:
    api.gather(**given)


@command(api.offer)
def offer(given: Given) -> None:
    echo(
        "Wrote {file}: {passages:,} passages, {words:,} words. {test_passages:,} of them are drawn "
        "at random, to test on.\nAnnotate them, put the export in the folder annotations, and run "
        "`all` again.".format_map(api.offer(**given))
    )


@command(api.progress)
def progress(given: Given) -> None:
    from ..evaluation.rounds import rounds_notes, rounds_table
    from ..tasks.rounds.progress import MISTAKES, PAGE

    if scores := api.progress(**given):
        print_tables([rounds_table(scores)], rounds_notes(scores))
        echo(f"\nWrote the plots to {PAGE}, and the mistakes to {MISTAKES}")
    else:
        echo("To check the model, run the workflow `round`. It writes passages to annotate.")
