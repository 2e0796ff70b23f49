"""spaCy's training steps, with outputs that are written whole and with checkpoints."""

import math
import shutil
import sys
import time
from collections.abc import Callable, Iterable, Iterator
from inspect import signature
from itertools import chain
from pathlib import Path
from typing import Any

import numpy as np
from spacy.language import Language
from spacy.schemas import ConfigSchemaTraining
from spacy.training import loop
from spacy.util import fix_random_seed, registry, resolve_dot_names

from ..evaluation.scored_on import ON_DEV
from ..outputs import atomic_output
from ..pipeline.saving import save_pipeline
from .checkpoint import Checkpoint, TrainingProgress
from .divergence import check_step
from .model_labelled import is_student

CHECKPOINT_SECONDS = 600
_LOGGED = "epoch", "step", "score", "other_scores", "losses", "seconds", "words"


def training_settings(nlp: Language) -> dict[str, Any]:
    return registry.resolve(nlp.config.interpolate()["training"], schema=ConfigSchemaTraining)  # type: ignore[arg-type]


def checked_steps(
    nlp: Language, settings: dict[str, Any], batches: Iterable, evaluate: Callable
) -> Iterator[tuple[dict[str, Any], bool | None]]:
    """spaCy's, up to one that diverges. Each has its report and, if scored, whether it is best."""
    taken = signature(loop.train_while_improving).parameters.keys() & settings
    steps = loop.train_while_improving(
        nlp,
        train_data=batches,
        evaluate=evaluate,
        exclude=settings["frozen_components"],
        **{key: settings[key] for key in taken},
    )
    summed: dict[str, float] = {}  # spaCy sums the losses from one evaluation to the next
    for batch, info, is_best in steps:
        losses = {name: loss - summed.get(name, 0) for name, loss in info["losses"].items()}
        if batch:
            check_step(nlp, info["step"], losses, sum(map(len, batch)))
        yield info, is_best
        summed = dict(info["losses"]) if is_best is None else {}


@np.errstate(over="ignore", invalid="ignore", divide="ignore")  # `check_step` reports these
def train_loop(nlp: Language, output: Path, checkpoint: Checkpoint | None = None) -> None:
    """Steps that a checkpoint has behind it are replayed with empty batches and recorded scores.

    That brings the order of the data, the schedules and the patience to where they were.
    """
    config = nlp.config.interpolate()
    if config["training"]["seed"] is not None:
        fix_random_seed(config["training"]["seed"])
    settings = training_settings(nlp)
    train, dev = resolve_dot_names(config, [settings["train_corpus"], settings["dev_corpus"]])
    progress = checkpoint.restore(nlp) if checkpoint else TrainingProgress()
    done, seconds_before, recorded = progress.step, progress.seconds, list(progress.evaluations)
    if done >= 0:
        print(f"Going on after step {done}", flush=True)

    batches = loop.create_train_batches(nlp, train, settings["batcher"], settings["max_epochs"])
    evaluate = loop.create_evaluation_callback(nlp, dev, settings["score_weights"])
    # spaCy also scores step 0. That tells nothing, and takes a transformer minutes.
    skips_first = settings["eval_frequency"] <= settings["max_steps"]
    known_scores: Iterator[tuple[float, dict[str, Any]]] = chain(
        [(-math.inf, {})] * skips_first, ((row["score"], row["other_scores"]) for row in recorded)
    )
    to_take = ((epoch, batch if step > done else []) for step, (epoch, batch) in enumerate(batches))
    steps = checked_steps(nlp, settings, to_take, lambda: next(known_scores, None) or evaluate())
    with nlp.select_pipes(disable=settings["frozen_components"]):
        log_step, finish_log = settings["logger"](nlp, sys.stdout, sys.stderr)
    old_rows, saved_at, is_saved = iter(recorded), time.monotonic(), False
    # A student ends on the annotated data, and a small dev set would often pick an early epoch.
    keeps_last = is_student(config) and not settings["patience"]
    if keeps_last:
        nlp.meta["validation"] = {"scored_on": ON_DEV}
    try:
        for info, is_best in steps:
            if skips_first and info["step"] == 0:
                is_best = None
            is_new, is_saved = info["step"] > done, is_best is not None
            if info["step"] == done and is_best is None:
                info["losses"].update(progress.losses)
            info["seconds"] += seconds_before
            if is_best is None:
                log_step(None)
            else:
                row = {key: info[key] for key in _LOGGED} if is_new else next(old_rows)
                with nlp.select_pipes(disable=settings["frozen_components"]):
                    loop.update_meta(settings, nlp, row)
                if is_new:
                    progress.evaluations.append(row)
                    _save(nlp, settings, output, is_best or keeps_last)
                log_step(info | row | {"output_path": str(output / loop.DIR_MODEL_LAST)})
            is_due = is_saved or time.monotonic() - saved_at > CHECKPOINT_SECONDS
            if checkpoint and is_new and is_due:
                progress.step, progress.seconds = info["step"], info["seconds"]
                progress.losses = info["losses"]
                checkpoint.save(nlp, progress)
                saved_at = time.monotonic()
    finally:
        finish_log()
    if not is_saved:
        _save(nlp, settings, output, is_best=keeps_last or not progress.evaluations)


def _save(nlp: Language, settings: dict[str, Any], output: Path, is_best: bool) -> None:
    before_to_disk = loop.create_before_to_disk_callback(settings["before_to_disk"])
    last = output / loop.DIR_MODEL_LAST
    with nlp.use_params(settings["optimizer"].averages), atomic_output(last) as draft:
        save_pipeline(before_to_disk(nlp), draft)
    if is_best:
        with atomic_output(output / loop.DIR_MODEL_BEST) as draft:
            shutil.copytree(last, draft)
