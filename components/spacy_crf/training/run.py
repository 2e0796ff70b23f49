import sys
from pathlib import Path
from typing import IO, Any, cast

import torch
from spacy.cli._util import setup_gpu, show_validation_error
from spacy.training.initialize import init_nlp
from spacy.training.loop import train as train_loop
from spacy.util import load_config
from threadpoolctl import threadpool_limits

from ..core.errors import InputError
from ..core.files import atomic_output
from .logger import LOG_NAME

_OUTPUTS = {"model-best", "model-last", LOG_NAME}


def train(
    config_path: Path, output: Path, overrides: dict[str, Any], gpu_id: int = -1, threads: int = 1
) -> None:
    """`spacy train`, but `output` appears only once training has finished."""
    if output.exists() and not {path.name for path in output.iterdir()} <= _OUTPUTS:
        raise InputError("holds other files than a training run's; choose another folder", output)
    torch.set_num_threads(threads)
    setup_gpu(gpu_id, silent=True)
    with show_validation_error(config_path):
        nlp = init_nlp(load_config(config_path, overrides=overrides), use_gpu=gpu_id)
    with atomic_output(output) as draft, threadpool_limits(threads):
        draft.mkdir()
        train_loop(
            nlp, draft, use_gpu=gpu_id, stdout=cast(IO, _Progress(draft, output)), stderr=sys.stderr
        )


class _Progress:
    """Standard output, on which spaCy names the output and not its draft."""

    def __init__(self, draft: Path, output: Path):
        self._paths = str(draft), str(output)

    def write(self, text: str) -> None:
        print(text.replace(*self._paths), end="", flush=True)

    def __getattr__(self, name: str) -> Any:
        return getattr(sys.stdout, name)
