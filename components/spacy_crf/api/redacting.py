"""`redact`."""

import sys
from collections.abc import Iterable
from dataclasses import replace
from pathlib import Path
from typing import Any

from ..bulk.formats import OutputFormat
from ..bulk.records import ReadOptions
from ..bulk.run import Run
from ..data.corpus import Data, is_path, read_as_it_is
from ..errors import InputError
from ..files import atomic_output, finished_entries
from ..redact.task import LOWEST_THRESHOLD, Redaction
from ..redact.text_files import text_writer
from ..redact.threshold import CONFIDENCE, Trial
from .pipelines import Model, load, on_disk
from .progress import counts_of, run_and_report, say
from .tagging import STANDARD_STREAM, Inputs, paths_of, sources_of

TEXT = "text"
_EXPECTED = (
    "At the threshold {threshold:g}, the dev set has {recall:.1%} of its mentions covered, and "
    "{precision:.1%} of the hidden words are names. {leaking_documents:,} of its {documents:,} "
    "documents still leak a name."
)
_BOUND = "With {:.0%} confidence, at least {:.1%} of the names are covered in text like that."


def redact(
    model: Model,
    inputs: Inputs,
    output: str | Path | None = None,
    *,
    labels: str | Iterable[str] = "PER",
    recall: float | None = None,
    dev: Data | None = None,
    threshold: float | None = None,
    pseudonyms: bool = False,
    format: str = "jsonl",
    input_format: str | None = None,
    workers: int | None = None,
    ray: str | None = None,
    **options: Any,
) -> dict[str, Any]:
    """Hide names in the input of `tag`. Gives its counts, and under "dev" what to expect."""
    _check_target(recall, threshold, dev)
    folder = None if output is None or Path(output) == STANDARD_STREAM else Path(output)
    sources, reading = sources_of(paths_of(inputs), input_format, folder), ReadOptions(**options)
    named = labels.split(",") if isinstance(labels, str) else labels
    wanted = tuple(sorted({label.strip() for label in named} - {""}))
    if format == TEXT and folder and (folder.is_file() or finished_entries(folder)):
        raise InputError("exists and is not an empty folder; name a new --output", folder)
    with on_disk(model) as name:
        expected = _try_on_dev(name, wanted, recall, threshold, dev)
        task = Redaction(wanted, expected["threshold"], pseudonyms)
        run = Run(
            name, sources, replace(reading, quotes=False), workers=workers, ray=ray, task=task
        )
        if format != TEXT:
            done = run_and_report(replace(run, format=OutputFormat(format)), folder)
        elif folder is None:
            done = run_and_report(run, lambda record: _print(record[reading.text_field]))
        else:
            with atomic_output(folder) as draft:
                done = run_and_report(run, text_writer(sources, reading.text_field, draft))
    return (
        counts_of(done) | {"threshold": task.threshold} | ({} if dev is None else {"dev": expected})
    )


def _check_target(recall: float | None, threshold: float | None, dev: Data | None) -> None:
    if (recall is None) == (threshold is None) or (threshold is None and dev is None):
        raise InputError("pass --recall with --dev, or else --threshold")
    if recall is not None and not 0 < recall < 1:
        raise InputError("--recall must lie between 0 and 1, as in 0.98")
    if threshold is not None and not LOWEST_THRESHOLD <= threshold <= 1:
        raise InputError(f"--threshold must lie between {LOWEST_THRESHOLD} and 1")


def _try_on_dev(
    model: str, labels: tuple[str, ...], recall: float | None, threshold: float | None, dev: Any
) -> dict[str, Any]:
    nlp = load(model)
    known = {label for own in nlp.pipe_labels.values() for label in own}
    if not labels or not known.issuperset(labels):
        raise InputError(f"--labels takes the model's labels: {', '.join(sorted(known))}")
    if dev is None:
        return {"threshold": threshold}
    trial = Trial(nlp, read_as_it_is(dev, nlp), labels, str(dev) if is_path(dev) else "the dev set")
    found = trial.at(threshold or 0) if recall is None else trial.choose(recall)
    say(_EXPECTED.format(**found))
    if recall is not None:
        say(_BOUND.format(CONFIDENCE, recall))
    return found


def _print(text: str) -> None:
    sys.stdout.buffer.write(f"{text.removesuffix(chr(10))}\n".encode())
