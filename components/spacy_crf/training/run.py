import shutil
from collections.abc import Iterator
from configparser import InterpolationError
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from spacy.language import Language
from spacy.training.initialize import init_nlp
from spacy.util import get_sourced_components, load_config
from thinc.api import ConfigValidationError, require_gpu
from threadpoolctl import threadpool_limits

from ..data.vectors import check_saved_vectors
from ..errors import InputError
from ..outputs import atomic_output, locked, move_entries
from ..processes import torch_threads
from .checkpoint import Checkpoint
from .cross_validation import cross_validate, train_on_all, trains_on_all
from .dev_set import check_dev_set
from .divergence import DivergedError
from .held_out import HELD_OUT_NAME, Opinion
from .logger import LOG_NAME
from .loop import train_loop

OUTPUTS = {"model-best", "model-last", LOG_NAME, HELD_OUT_NAME}


def train(
    config_path: Path,
    output: Path,
    overrides: dict[str, Any],
    gpu_id: int = -1,
    threads: int = 1,
    resume: bool = False,
    folds: int | None = None,
) -> None:
    """`spacy train`, but `output` appears only once training has finished."""
    if gpu_id >= 0:
        try:
            require_gpu(gpu_id)
        except ValueError as error:
            raise InputError(f"{error}. Leave out --gpu-id to train on the CPU.") from None
    with torch_threads(threads):
        nlp = _initialize(config_path, overrides, gpu_id)
        if trains_on_all(nlp):
            sourced = list(get_sourced_components(load_config(config_path, overrides=overrides)))
            workers = threads if gpu_id < 0 else 1
            with atomic_output(output) as draft:
                draft.mkdir()
                train_on_all(nlp, draft, n_folds=folds, workers=workers, sourced=sourced)
            return
        check_dev_set(nlp)
        with threadpool_limits(threads):
            if resume:
                _train_with_checkpoints(nlp, output)
                return
            with atomic_output(output) as draft:
                draft.mkdir()
                train_loop(nlp, draft)


def held_out_opinions(
    config_path: Path, overrides: dict[str, Any], threads: int, folds: int
) -> list[Opinion]:
    """Those of an accurate model's folds, with no model of the whole corpus."""
    with torch_threads(threads):
        nlp = _initialize(config_path, overrides, -1)
        return cross_validate(nlp, n_folds=folds, workers=threads)


def paths_in(config_path: Path, overrides: dict[str, Any]) -> list[Any]:
    """What a run reads, but for the components that it goes on from, which it may replace."""
    with _faults_of(config_path):
        paths = load_config(config_path, overrides=overrides).interpolate().get("paths", {})
    return [paths.get(name) for name in ("train", "dev", "model_labelled")]


def _initialize(config_path: Path, overrides: dict[str, Any], gpu_id: int) -> Language:
    with _faults_of(config_path):
        config = load_config(config_path, overrides=overrides)
        if vectors := config.interpolate().get("initialize", {}).get("vectors"):
            check_saved_vectors(vectors)
        return init_nlp(config, use_gpu=gpu_id)


@contextmanager
def _faults_of(config_path: Path) -> Iterator[None]:
    try:
        yield
    except ConfigValidationError as error:
        brief = ConfigValidationError.from_error(error, show_config=False)
        raise InputError(brief.text.strip(), config_path) from None
    except InterpolationError as error:
        raise InputError(str(error), config_path) from None


def _train_with_checkpoints(nlp: Language, output: Path) -> None:
    folder = output.resolve().with_name(f"{output.resolve().name}.checkpoint")
    checkpoint = Checkpoint(folder, nlp.config)
    try:
        with locked(folder):
            train_loop(nlp, checkpoint.outputs, checkpoint)
            with atomic_output(output) as draft:
                draft.mkdir()
                checkpoint.forget_state()
                move_entries(checkpoint.outputs, draft)
    except DivergedError:
        shutil.rmtree(folder)  # this config would diverge again, and a lower rate cannot use it
        raise
    shutil.rmtree(folder)
