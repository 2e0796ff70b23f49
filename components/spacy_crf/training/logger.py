import sys
from collections.abc import Callable
from pathlib import Path
from typing import IO, Any

import srsly
from spacy.language import Language
from spacy.training.loggers import console_logger_v3

from ..outputs import atomic_output

LOG_NAME = "log.jsonl"


def create_logger(progress_bar: str | None = "train") -> Callable:
    """spaCy's console logger, which also writes the learning curve beside the saved models."""

    def set_up(
        nlp: Language, stdout: IO = sys.stdout, stderr: IO = sys.stderr
    ) -> tuple[Callable, Callable]:
        show, finalize = console_logger_v3(progress_bar)(nlp, stdout, stderr)
        rows = []

        def log_step(info: dict[str, Any] | None) -> None:
            show(info)
            if info is not None and "output_path" in info:
                losses = {name: float(loss) for name, loss in info["losses"].items()}
                row = {key: info[key] for key in ("epoch", "step", "seconds", "score")}
                rows.append(row | {"losses": losses})
                with atomic_output(Path(info["output_path"]).with_name(LOG_NAME)) as draft:
                    srsly.write_jsonl(draft, rows)

        return log_step, finalize

    return set_up
