"""Takes the steps of a project up to its training, and leaves no project behind."""

import shutil
from operator import itemgetter
from pathlib import Path
from typing import Any

import srsly
from spacy.language import Language
from spacy.tokens import Doc
from spacy.util import load_config

from ..bulk.on_cores import available_cores
from ..bulk.records import RunOptions
from ..bulk.texts import Texts
from ..choices import ModelKind
from ..data.corpus import write_parts
from ..data.options import Reading
from ..data.repeats import Passages, sentences_in
from ..errors import InputError
from ..evaluation.analysis import analyse
from ..evaluation.reading import Reader
from ..evaluation.tables import overlap_in_words
from ..layers.kinds import FROZEN, TABLE, TRANSFORMER, encoders_in
from ..outputs import atomic_output, say
from ..pipeline.loading import load
from ..pipeline.recognizer import recognizers_in
from ..shipping.card import laid_over
from ..shipping.credits import without_place
from ..shipping.projects.assets import TEXT, filler_of, write_configs
from ..shipping.projects.cards import project_card, student_card
from ..shipping.projects.options import ProjectOptions, TrainOptions
from ..shipping.projects.plan import TEACHER_FOLDS, Plan, make_plan
from ..training import run
from ..training.base_model import fill_corpus
from ..training.choice import FELL_BACK
from ..training.held_out import HELD_OUT_NAME
from .distill.first import CARD, Labellers, prelabel
from .distill.mixing import MIXED, mix
from .distill.run import PART_SIZE, label_texts, writer_for
from .distill.verdict import choose
from .evaluate import Contestant
from .workspace import steps_beside, workspace


def overrides_for(options: TrainOptions) -> dict[str, Any]:
    lengths = {"epochs": options.epochs, "min_steps": options.min_steps}
    overrides = {f"initialize.after_init.{key}": n for key, n in lengths.items() if n is not None}
    return overrides | {"system.seed": options.seed}


def train_pipeline(options: TrainOptions) -> Language:
    check_labellers(options)
    plan = make_plan(options, options.data, dev=options.dev)
    if options.held_out and not plan.trains_on_all:
        raise InputError("this model is not cross-validated; leave out `held_out`")
    useful = 2 if options.transformer or plan.trains_on_all else 1
    threads = options.threads or min(useful, available_cores())
    with workspace(options.resume_in) as folder:
        config, sources = prepare_training(plan, folder)
        output = folder / "training"
        card = {}
        if plan.is_taught:
            card = _teach(plan, options, folder, output, threads)
        elif options.prelabels:
            card = _train_first(plan, options, folder, output, threads)
        else:
            run.train(config, output, overrides_for(options), options.gpu_id, threads)
        nlp = load(output / "model-best")
        if options.held_out:
            with atomic_output(Path(options.held_out)) as draft:
                shutil.copyfile(output / HELD_OUT_NAME, draft)
    if plan.choice.fell_back:
        say(FELL_BACK)
    if options.dev is not None and (overlap := _overlap(nlp, plan.parts)):
        nlp.meta["overlap"] = overlap
        say(overlap_in_words(overlap))
    return _described(nlp, plan, laid_over(card, {"sources": sources}))


def check_labellers(options: ProjectOptions) -> None:
    if options.prelabels and options.text:
        with Labellers.of(options) as labellers:
            labellers.check(options.lang)


def _train_first(
    plan: Plan, options: TrainOptions, folder: Path, output: Path, threads: int
) -> dict[str, Any]:
    """The steps of a project from `init --names` or `--teacher`. Gives their card."""
    config, labelled = folder / "config.cfg", folder / "prelabelled"
    with Labellers.of(options) as labellers:
        prelabel(labellers, folder / TEXT, config, plan.prelabelled_words, threads, labelled)
    mix(labelled, plan.parts, plan.nlp.vocab, folder / MIXED)
    overrides = overrides_for(options) | {"paths.train": str(folder / MIXED)}
    run.train(config, output, overrides, options.gpu_id, threads)
    if not plan.parts["train"]:
        say("`api.select` chooses the passages that are most worth checking.")
    return srsly.read_json(labelled / CARD)


def _teach(
    plan: Plan, options: TrainOptions, folder: Path, output: Path, threads: int
) -> dict[str, Any]:
    """The steps of a project from `init --text`. Gives what they add to the meta."""
    config, overrides = folder / "config.cfg", overrides_for(options)
    steps = steps_beside(folder, overrides)
    teacher, labelled, student = (steps / name for name in ("teacher", "labelled", "student"))
    if not teacher.exists():
        run.train(config, teacher, overrides, options.gpu_id, threads, folds=TEACHER_FOLDS)
    train, dev = map(Path, itemgetter("train", "dev")(load_config(config)["paths"]))
    writer = writer_for(folder / "student.cfg", train, [dev], None)
    texts = Texts(folder / TEXT, RunOptions(part_size=PART_SIZE, workers=threads), labelled)
    label_texts(str(teacher / "model-best"), texts, writer, labelled)
    overrides = {"paths.model_labelled": str(labelled / "docs"), "system.seed": options.seed}
    if not student.exists():
        resumes = bool(options.resume_in)
        run.train(folder / "student.cfg", student, overrides, options.gpu_id, resume=resumes)
    srsly.write_json(card := folder / "student.json", student_card(plan))
    models, always = (
        [teacher / "model-best", student / "model-best"],
        options.model == ModelKind.fast,
    )
    found = choose(models, dev, labelled / "docs", [card, labelled / "card.json"], always, output)
    return srsly.read_json(output / "card.json") | {"comparison": found}


def _overlap(nlp: Language, parts: dict[str, list[Doc]]) -> dict[str, Any] | None:
    trained_on = Passages(map(sentences_in, parts["train"]))
    if not trained_on.share_of(list(map(sentences_in, parts["dev"]))):
        return None
    with nlp.memory_zone():  # or `nlp.to_disk` would save their words
        reader = Reader(Reading())
        seen = reader.corpus(parts["train"], "the training data")
        gold, system = Contestant(nlp, reader, raw_text=True).predict(parts["dev"])
        return analyse(gold, system, seen, 0).scores.get("overlap")


def prepare_training(plan: Plan, folder: Path) -> tuple[Path, list[dict[str, str]]]:
    """Gives the config's file, and the sources that filling adds to the card."""
    configs = write_configs(plan, folder, root=folder)
    write_parts(plan.parts, corpus := folder / "corpus")
    sources = []
    if plan.options.base:
        parts = {name: corpus / f"{name}.spacy" for name in plan.parts}
        corpus, filler = corpus / "filled", str(folder / filler_of(plan))
        sources = fill_corpus(filler, parts, corpus, plan.base_map, plan.options.fill)
    for file, config in configs.items():
        config["paths"].update({name: (corpus / f"{name}.spacy").as_posix() for name in plan.parts})
        config.to_disk(folder / file, interpolate=False)
    return folder / "config.cfg", sources


def _described(nlp: Language, plan: Plan, more: dict[str, Any]) -> Language:
    """Give it the project's card, and take out the paths that are gone."""
    nlp.meta.update(laid_over(project_card(plan), more), name=plan.name)
    config = nlp.config
    config["paths"] = dict.fromkeys(config["paths"])
    config["initialize"]["before_init"] = None
    for name, pipe in recognizers_in(nlp).items():
        sections = encoders_in(nlp.get_pipe_config(name), TRANSFORMER, FROZEN, TABLE)
        stored = (own for layer in pipe.model.walk() for own in layer.attrs.values())
        for settings in *sections, *stored:
            if isinstance(settings, dict) and settings.get("name"):
                settings["name"] = without_place(settings["name"])
    return nlp
