"""`convert`, `split` and `vectors`."""

import logging
from collections.abc import Iterable
from pathlib import Path
from typing import Any

from spacy.language import Language
from spacy.tokens import Doc

from ..data.corpus import Data, Source, is_path, write_parts
from ..data.language import blank_pipeline
from ..data.options import Reading
from ..data.split import split_docs
from ..data.vectors import MAX_ROWS, load_vectors, write_vectors
from ..data.write import choose_target, write_corpus
from ..errors import InputError

logger = logging.getLogger(__name__)


def convert(
    source: Data,
    output: str | Path | None = None,
    *,
    to: str | None = None,
    lang: str | None = None,
    config: str | Path | None = None,
    **reading: Any,
) -> list[Doc]:
    """Read annotated data as Docs, and write them if there is an `output`."""
    if output is None:
        return _read(source, lang, config, reading)
    check_apart(source, [Path(output)], "file")
    target = choose_target(Path(output), to)
    docs = _read(source, lang, config, reading)
    write_corpus(docs, Path(output), target)
    return docs


def split(
    source: Data,
    output_dir: str | Path | None = None,
    *,
    dev: float = 0.2,
    test: float = 0.0,
    seed: int = 0,
    lang: str | None = None,
    config: str | Path | None = None,
    **reading: Any,
) -> dict[str, list[Doc]]:
    """The Docs of "train", "dev" and, if it has a share, "test"."""
    shares = {name: share for name, share in (("dev", dev), ("test", test)) if share > 0}
    if output_dir is None:
        return split_docs(_read(source, lang, config, reading), shares, seed)
    paths = {name: Path(output_dir, f"{name}.spacy") for name in ("train", "dev", "test")}
    check_apart(source, (paths[name] for name in ("train", *shares)), "folder")
    parts = split_docs(_read(source, lang, config, reading), shares, seed)
    write_parts(parts, Path(output_dir))
    for name, older in paths.items():
        if name not in parts and older.exists():
            logger.warning("%s is not from this split, and may overlap with it", older)
    return parts


def vectors(
    source: str | Path,
    output_dir: str | Path | None = None,
    *,
    lang: str,
    max_rows: int = MAX_ROWS,
    encoding: str = "utf-8",
) -> Language:
    """A blank pipeline that holds only a table of word vectors."""
    nlp = blank_pipeline(lang)
    load_vectors(nlp, source, max_rows, encoding)
    if output_dir is not None:
        write_vectors(nlp, Path(output_dir))
    return nlp


def _read(source: Data, lang: str | None, config: Any, options: dict[str, Any]) -> list[Doc]:
    reading = Reading(**options)
    docs = Source(source, reading).read(blank_pipeline(lang, config and Path(config)))
    reading.labels.note_unused()
    return docs


def check_apart(source: Any, outputs: Iterable[Path], kind: str) -> None:
    if is_path(source) and any(o.resolve().is_relative_to(Path(source).resolve()) for o in outputs):
        raise InputError(f"the output would overwrite or join it; name another {kind}", source)
