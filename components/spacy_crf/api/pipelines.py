"""A model as a caller gives it: loaded, as a folder, or by its package's name."""

import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import spacy
from spacy.language import Language

from ..data.saving import save_pipeline
from ..errors import InputError

Model = str | Path | Language


def is_model(system: object) -> bool:
    if isinstance(system, str | Path):
        return Path(system, "config.cfg").is_file() or spacy.util.is_package(str(system))
    return isinstance(system, Language)


def load(model: Model) -> Language:
    if isinstance(model, Language):
        return model
    if not is_model(model):
        raise InputError("is neither a pipeline's folder nor an installed pipeline", model)
    try:
        return spacy.load(model if Path(model).is_dir() else str(model))
    except (ValueError, ImportError, AttributeError, KeyError, TypeError, EOFError) as error:
        raise InputError(f"cannot be loaded: {str(error).strip()}", model) from error


@contextmanager
def on_disk(model: Model) -> Iterator[str]:
    """The folder or name of a pipeline, which is saved for a while if it has neither."""
    if not isinstance(model, Language):
        yield str(model)
        return
    with tempfile.TemporaryDirectory() as scratch:
        save_pipeline(model, folder := Path(scratch, "pipeline"))
        yield str(folder)
