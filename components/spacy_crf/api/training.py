"""`init`, `train`, `train_from_config`, and the steps `prelabel`, `fill` and `choose`."""

from collections.abc import Mapping
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

from ..errors import InputError
from ..extras import require_extra
from ..options import Argument, Option
from ..shipping.projects.options import Fill, GpuId, InitOptions, Names, TrainOptions
from .declaring import takes, takes_fields_of

if TYPE_CHECKING:
    from spacy.language import Language

    from ..data.corpus import Data


@takes_fields_of(InitOptions)
def init(folder: str | Path, data: "Data | None" = None, **keywords: Any) -> dict[str, Any]:
    """Write a spaCy project that turns your data into a wheel.

    Returns the package's `name`, and the `docs` that were read.
    """
    options = InitOptions(folder=folder, data=data, **keywords)
    require_extra("torch", "A project trains a model, so `init`")
    from ..data.destinations import destinations_for
    from ..shipping.projects.plan import make_plan
    from ..shipping.projects.project import PROJECT_ENTRIES, write_project
    from ..tasks.train import check_labellers

    if any(Path(folder).glob("[!.]*")):  # hidden entries, such as .git and .venv, are left alone
        raise InputError("is not empty; name a new folder", folder)
    read = data, options.dev, options.test, options.vectors, options.base, options.teacher
    destinations_for(*read, files=[options.text, options.names]).entries_in(folder, PROJECT_ENTRIES)
    check_labellers(options)
    plan = make_plan(options, data, dev=options.dev, test=options.test)
    write_project(plan, Path(folder))
    return {"name": f"{plan.nlp.lang}_{plan.name}", "docs": plan.docs}


@takes_fields_of(TrainOptions)
def train(data: "Data | None" = None, **keywords: Any) -> "Language":
    """Train the pipeline that `init` and `run all` would, with no folder.

    Returns that pipeline.
    """
    options = TrainOptions(data=data, **keywords)
    require_extra("torch", "Training")
    from ..data.destinations import destinations_for
    from ..tasks.train import train_pipeline
    from ..tasks.workspace import MARK, WORK

    if options.resume_in is not None:
        if options.prelabels or not options.text:
            raise InputError("only teaching on `text` can be resumed; leave out `resume_in`")
        read = data, options.dev, options.vectors, options.base, options.text
        destinations_for(*read).entries_in(options.resume_in, [WORK], mark=MARK)
    if options.held_out:
        destinations_for(data, options.vectors, options.base).file(options.held_out)
        if options.dev is not None or Path(options.held_out).suffix != ".spacy":
            raise InputError("`held_out` takes the place of `dev`, and must be named NAME.spacy")
        if options.prelabels:
            raise InputError(
                "`names` and `teacher` may leave nothing to score; leave out `held_out`"
            )
        if options.text:
            raise InputError("a taught model is scored on a dev set; leave out `held_out`")
    return train_pipeline(options)


@takes()
def train_from_config(
    config: Annotated[str | Path, Argument("A spaCy config.", is_file=True)],
    output: Annotated[str | Path, Option("The folder for `model-best`, `model-last` and the log.")],
    overrides: Mapping[str, Any] | None = None,
    *,
    gpu_id: GpuId = -1,
    threads: Annotated[
        int, Option("With a dev set, the fast model gains little from more.", min=1)
    ] = 1,
    resume: Annotated[bool, Option("Keep a checkpoint, and go on from one.")] = False,
    folds: Annotated[
        int | None,
        Option("Of cross-validation. 1 skips it.", min=1, shown="5, or 3 if large or fast"),
    ] = None,
) -> Path:
    """Train from a config, as `spacy train` does. It takes overrides such as `--system.seed 1`,
    also from `SPACY_CONFIG_OVERRIDES`. A stopped run leaves the output as it was.

    Returns the folder `model-best`. Its overrides are one dict, such as `{"system.seed": 1}`.
    """
    require_extra("torch", "Training")
    from ..data.destinations import destinations_for
    from ..training import run

    if not Path(config).is_file():
        raise InputError("is not a config's file", config)
    read = [config, *run.paths_in(Path(config), dict(overrides or {}))]
    destinations_for(files=read).folder(output, "a training run's", run.OUTPUTS.issuperset)
    run.train(Path(config), Path(output), dict(overrides or {}), gpu_id, threads, resume, folds)
    return Path(output, "model-best")


@takes()
def prelabel(
    text: Annotated[Path, Argument("Raw text.")],
    output_dir: Annotated[Path, Argument("The folder for the labelled sample and its card.")],
    *,
    config: Annotated[Path, Option("The training config.", is_file=True)],
    words: Annotated[int, Option("The size of the sample.", min=1)],
    threads: Annotated[int, Option("How many models train at once.", min=1)] = 1,
    names: Names = None,
    teacher: Annotated[str | None, Option("A spaCy pipeline or a token classifier.")] = None,
    map: Annotated[str, Option("What becomes of its labels, or else of the list's.")] = "",
) -> None:
    """A step of `init --names` and `--teacher` projects: label a sample of the text."""
    require_extra("torch", "Labelling text for a first model")
    from ..data.destinations import destinations_for
    from ..data.labels import LabelMap
    from ..tasks.distill import first

    if not (names or teacher):
        raise InputError("give --names or --teacher")
    destinations = destinations_for(teacher, files=[text, config, names])
    destinations.folder(output_dir, "labelled text", {first.DOCS, first.CARD}.issuperset)
    labellers = first.Labellers(Path(names) if names else None, teacher, LabelMap(map))
    first.prelabel(labellers, text, config, words, threads, output_dir)


@takes()
def fill(
    base: Annotated[str, Argument("The trained pipeline.")],
    output_dir: Annotated[Path, Argument("The folder for the filled `.spacy` files.")],
    *,
    train: Annotated[Path, Option("Labels that this set lacks are filled in.")],
    dev: Annotated[Path | None, Option("A dev set to fill likewise.")] = None,
    test: Annotated[Path | None, Option("A test set to fill likewise.")] = None,
    map: Annotated[str, Option("What becomes of the base's labels.")] = "",
    fill: Fill = None,
) -> None:
    """A step of `init --base` projects: add a model's predictions for labels the data lacks."""
    require_extra("torch", "Going on from a trained model")
    from ..data.destinations import destinations_for
    from ..data.labels import LabelMap
    from ..training.base_model import fill_corpus

    parts = {name: path for name, path in (("train", train), ("dev", dev), ("test", test)) if path}
    written = [*(f"{name}.spacy" for name in parts), "card.json"]
    destinations_for(base, *parts.values()).entries_in(output_dir, written)
    fill_corpus(base, parts, output_dir, LabelMap(map), fill)


@takes()
def choose(
    teacher: Annotated[str, Argument("The teacher's folder or name.")],
    student: Annotated[str, Argument("The student's.")],
    output_dir: Annotated[Path, Argument("The folder for the one that is kept.")],
    *,
    dev: Annotated[Path, Option("Data that neither was trained on.")],
    text: Annotated[Path, Option("The `docs` of `label`, on which both are timed.")],
    meta: Annotated[list[Path], Option("JSON for the student's card. Repeatable.", list[Path])],
    always: Annotated[bool, Option("Keep the student, however far it is behind.")] = False,
) -> None:
    """A step of `init --text` projects: keep the student if it comes close to its teacher."""
    from ..data.destinations import destinations_for
    from ..tasks.distill import verdict

    destinations = destinations_for(teacher, student, dev, text, files=meta)
    destinations.folder(output_dir, "a chosen model's", verdict.OUTPUTS.issuperset)
    verdict.choose([teacher, student], dev, text, meta, always, output_dir)
