"""`quantize`, `cascade` and `package`."""

from collections.abc import Iterable
from pathlib import Path

from spacy.language import Language

from ..data.corpus import Data, read_as_it_is
from ..data.vectors import save_pipeline
from ..errors import InputError
from ..files import atomic_output, finished_entries
from .pipelines import Model, is_model, load, on_disk


def quantize(model: Model, dev: Data, output: str | Path | None = None) -> Language:
    """A copy of a transformer pipeline in 8 bits, with its confidence fitted again on `dev`."""
    from ..training.quantize import quantize_pipeline

    _check_output(output, model)
    nlp = _own_copy(model)
    return _saved(quantize_pipeline(nlp, read_as_it_is(dev, nlp)), output)


def cascade(
    fast: Model,
    transformer: Model,
    dev: Data,
    output: str | Path | None = None,
    *,
    ask_below: float | None = None,
) -> Language:
    """One pipeline in which `fast` asks `transformer` about its doubts.

    `nlp.meta["cascade"]` has its curve on `dev`, which also chooses `ask_below` unless it is given.
    """
    from ..training.cascade import build_cascade

    _check_output(output, fast, transformer)
    nlp = _own_copy(fast)
    docs = read_as_it_is(dev, nlp)
    return _saved(build_cascade(nlp, _own_copy(transformer), docs, ask_below), output)


def package(
    model: Model,
    out_dir: str | Path,
    *,
    name: str,
    version: str = "0.1.0",
    metrics: str | Path | None = None,
    meta: Iterable[str | Path] = (),
    light: str | Path | None = None,
    quantize: Data | None = None,
) -> list[Path]:
    """Build the model's wheel and the library's. `quantize` is the dev set, for 8 bits."""
    from ..wheels.model import write_wheels

    if quantize is not None:
        if metrics:
            raise InputError(
                "--metrics has the scores of another model than the one in 8 bits. Leave it out, "
                "or run `spacy-crf quantize`, and score and package its output"
            )
        model = _quantize(model, quantize)
    elif isinstance(model, str) and not Path(model).exists() and is_model(model):
        model = load(model)
    with on_disk(model) as folder:
        return write_wheels(
            Path(folder),
            Path(out_dir),
            name=name,
            version=version,
            cards=[Path(meta)] if isinstance(meta, str | Path) else list(map(Path, meta)),
            metrics=Path(metrics) if metrics else None,
            light=Path(light) if light else None,
        )


_quantize = quantize


def _own_copy(model: Model) -> Language:
    with on_disk(model) as folder:
        return load(folder)


def _check_output(output: str | Path | None, *inputs: Model) -> None:
    if output is None:
        return
    folder = Path(output).resolve()
    if any(isinstance(m, str | Path) and Path(m).resolve().is_relative_to(folder) for m in inputs):
        raise InputError("holds the model that is read; name another folder", output)
    is_pipeline = all((folder / name).exists() for name in ("config.cfg", "meta.json", "vocab"))
    if folder.is_file() or (finished_entries(folder) and not is_pipeline):
        raise InputError("exists and is no pipeline; name a new folder", output)


def _saved(nlp: Language, output: str | Path | None) -> Language:
    if output is not None:
        with atomic_output(Path(output)) as draft:
            save_pipeline(nlp, draft)
    return nlp
