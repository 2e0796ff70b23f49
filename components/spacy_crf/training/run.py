import shutil
from pathlib import Path
from typing import Any

import torch
from filelock import FileLock, Timeout
from spacy.cli._util import setup_gpu, show_validation_error
from spacy.language import Language
from spacy.training.initialize import init_nlp
from spacy.util import load_config
from threadpoolctl import threadpool_limits

from ..errors import InputError
from ..files import atomic_output, move_entries
from .checkpoint import Checkpoint
from .logger import LOG_NAME
from .loop import train_loop

_OUTPUTS = {"model-best", "model-last", LOG_NAME}


def train(
    config_path: Path,
    output: Path,
    overrides: dict[str, Any],
    gpu_id: int = -1,
    threads: int = 1,
    resume: bool = False,
) -> None:
    """`spacy train`, but `output` appears only once training has finished."""
    if output.exists() and not {path.name for path in output.iterdir()} <= _OUTPUTS:
        raise InputError("holds other files than a training run's; choose another folder", output)
    torch.set_num_threads(threads)
    setup_gpu(gpu_id, silent=True)
    with show_validation_error(config_path):
        nlp = init_nlp(load_config(config_path, overrides=overrides), use_gpu=gpu_id)
    with threadpool_limits(threads):
        if resume:
            _train_with_checkpoints(nlp, output)
            return
        with atomic_output(output) as draft:
            draft.mkdir()
            train_loop(nlp, draft)


def _train_with_checkpoints(nlp: Language, output: Path) -> None:
    folder = output.resolve().with_name(f"{output.resolve().name}.checkpoint")
    checkpoint = Checkpoint(folder, nlp.config)
    try:
        lock = FileLock(folder / "lock").acquire(blocking=False)
    except Timeout:
        raise InputError("is in use by another run; stop that one first", folder) from None
    with lock:
        train_loop(nlp, checkpoint.outputs, checkpoint)
        with atomic_output(output) as draft:
            draft.mkdir()
            checkpoint.forget_state()
            move_entries(checkpoint.outputs, draft)
    shutil.rmtree(folder)
