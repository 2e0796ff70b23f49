"""`init` and `train`."""

import tempfile
from collections.abc import Mapping
from contextlib import ExitStack
from pathlib import Path
from typing import Any

import spacy
from spacy.language import Language
from spacy.tokens import Doc

from ..data.corpus import Data
from ..data.options import Reading
from ..extras import require_extra
from .pipelines import Model, on_disk


def init(
    folder: str | Path,
    data: Data,
    *,
    lang: str | None = None,
    dev: Data | None = None,
    test: Data | None = None,
    vectors: Model | None = None,
    base: Model | None = None,
    transformer: str | Path | None = None,
    name: str = "ner",
    markup: bool = True,
    **reading: Any,
) -> dict[str, Any]:
    """Write a spaCy project. Gives its package's "name", and the "docs" that were read."""
    require_extra("torch", "A project trains a model, so `init`")
    from ..scaffold.project import check_empty, write_project

    check_empty(Path(folder))
    given = {"data": data, "dev": dev, "test": test}
    plan = _plan(given, reading, vectors, base, transformer, lang=lang, name=name, markup=markup)
    write_project(plan, Path(folder))
    docs: dict[str, list[Doc]] = plan.docs
    return {"name": f"{plan.nlp.lang}_{plan.name}", "docs": docs}


def train(
    data: Data,
    *,
    lang: str | None = None,
    dev: Data | None = None,
    vectors: Model | None = None,
    base: Model | None = None,
    transformer: str | Path | None = None,
    name: str = "ner",
    markup: bool = True,
    seed: int = 0,
    epochs: int | None = None,
    min_steps: int | None = None,
    threads: int | None = None,
    gpu_id: int = -1,
    **reading: Any,
) -> Language:
    """Train the pipeline that `init` and `run all` would, and give it."""
    require_extra("torch", "Training")
    from ..scaffold.direct import describe, prepare_training

    given = {"data": data, "dev": dev}
    plan = _plan(given, reading, vectors, base, transformer, lang=lang, name=name, markup=markup)
    lengths = {"epochs": epochs, "min_steps": min_steps}
    overrides = {f"initialize.after_init.{key}": n for key, n in lengths.items() if n is not None}
    with tempfile.TemporaryDirectory() as scratch:
        config, sources = prepare_training(plan, Path(scratch))
        threads = threads or (2 if transformer else 1)
        output, overrides = Path(scratch, "training"), overrides | {"system.seed": seed}
        nlp = spacy.load(
            train_from_config(config, output, overrides, threads=threads, gpu_id=gpu_id)
        )
    return describe(nlp, plan, sources)


def train_from_config(
    config: str | Path,
    output: str | Path,
    overrides: Mapping[str, Any] | None = None,
    *,
    gpu_id: int = -1,
    threads: int = 1,
    resume: bool = False,
) -> Path:
    """The command `train`. Gives the folder of the best pipeline."""
    require_extra("torch", "Training")
    from ..training import run

    run.train(Path(config), Path(output), dict(overrides or {}), gpu_id, threads, resume)
    return Path(output, "model-best")


def _plan(
    given: dict[str, Data | None],
    reading: dict[str, Any],
    vectors: Model | None,
    base: Model | None,
    transformer: str | Path | None,
    **options: Any,
) -> Any:
    from ..scaffold.plan import make_plan

    data: Any = {role: each for role, each in given.items() if each is not None or role == "data"}
    with ExitStack() as stack:  # the plan loads them, and changes its own copies
        for key, model in ("vectors", vectors), ("base", base):
            options[key] = stack.enter_context(on_disk(model)) if model else None
        options["transformer"] = transformer and str(transformer)
        return make_plan(data, Reading(**reading), **options)
