"""The steps of a project's rounds of annotation: `gather`, `offer` and `progress`."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Annotated, Any

from ..choices import InputFormat, Target
from ..data.options import Reading
from ..errors import InputError
from ..options import Argument, Option
from .declaring import takes

Project = Annotated[Path, Argument("The project's folder.")]
Trained = Annotated[Path, Option("The folder of the project's model.")]


@contextmanager
def _options_go_in(variable: str) -> Iterator[None]:
    """`spacy project run` passes no option on to its steps."""
    try:
        yield
    except InputError as error:
        if " --" not in error.cause:
            raise
        cause = f"{error.cause}\nWrite such an option in project.yml, as the value of {variable}."
        raise InputError(cause, error.path, error.line) from None


@takes(Reading)
def gather(
    project: Project,
    *,
    parts: Annotated[
        str, Option("The sets in `corpus` that were converted, as in train,dev.")
    ] = "",
    prelabelled: Annotated[Path | None, Option("The output of `prelabel`.")] = None,
    **reading: Any,
) -> None:
    """A step of projects: add the exports in the folder `annotations` to the corpus."""
    from ..tasks.rounds.gather import gather

    with _options_go_in("annotation_options"):
        gather(project, list(filter(None, parts.split(","))), prelabelled, Reading(**reading))


@takes()
def offer(
    project: Project,
    text: Annotated[Path, Argument("Raw text.")],
    *,
    model: Trained,
    words: Annotated[int, Option("The size of the round.", min=1)],
    test_share: Annotated[float, Option("Of those, the share to test on.", min=0, max=1)],
    searched_words: Annotated[int, Option("About how much of the text the model reads.", min=1000)],
    to: Annotated[str, Option("The annotation tool.", Target)] = Target.label_studio,
    text_field: Annotated[str, Option("The field or column to read.")] = "text",
    input_format: Annotated[str | None, Option("The text's format.", InputFormat)] = None,
) -> dict[str, Any]:
    """A step of projects: write the next passages to annotate."""
    from ..tasks.rounds import offer as task

    if to not in task.FILES:
        raise InputError(f"a round is written for {', '.join(task.FILES)}, and not for {to}")
    if not text.exists():
        advice = "put your documents there, or name them with --vars.text"
        raise InputError(f"no such file or folder; {advice}", text)
    wanted = task.Wanted(words, test_share, searched_words, Target(to))
    how = {"text_field": text_field, "input_format": input_format}
    with _options_go_in("round_options"):
        return task.offer(project, model, text, wanted, **how)


@takes()
def progress(project: Project, *, model: Trained) -> dict[str, Any]:
    """A step of projects: score the model of each round on the random passages."""
    from ..tasks.rounds.progress import score_rounds

    return score_rounds(project, model)
