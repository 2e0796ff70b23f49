"""Makes a pipeline that holds only a vector table, as `--paths.vectors` takes it."""

from pathlib import Path

import srsly
from spacy import util
from spacy.language import Language
from spacy.vectors import Vectors

from ..errors import InputError
from ..files import atomic_output
from .fasttext import read_vec

MAX_ROWS = 200_000

_PIPELINE_FILES = {"config.cfg", "meta.json", "tokenizer", "vocab"}


def load_vectors(
    nlp: Language, source: str | Path, max_rows: int = MAX_ROWS, encoding: str = "utf-8"
) -> None:
    """Give `nlp` the table of a .vec file, a pipeline or a pipeline's vocab folder.

    The keys keep their order, from which the model learns how common a word is.
    """
    path = Path(source)
    if path.is_file():
        nlp.vocab.vectors = _from_text(nlp, path, max_rows, encoding)
    elif path.is_dir():
        nlp.vocab.vectors = _from_folder(nlp, path)
    elif str(source).isidentifier() and util.is_package(str(source)):
        nlp.vocab.vectors = _from_folder(nlp, util.get_package_path(str(source)))
    else:
        raise InputError("no such file, folder or installed pipeline", source)


def write_vectors(nlp: Language, folder: Path) -> None:
    # The folder is replaced whole, so it must hold nothing but an earlier table.
    if folder.is_file() or {entry.name for entry in folder.glob("*")} - _PIPELINE_FILES:
        raise InputError("exists and is not a folder of vectors; name a new folder", folder)
    with atomic_output(folder.resolve()) as draft:
        nlp.to_disk(draft)


def _from_text(nlp: Language, path: Path, max_rows: int, encoding: str) -> Vectors:
    words, data = read_vec(path, max_rows, encoding)
    name = path.name.removesuffix(".gz").removesuffix(".vec")
    vectors = Vectors(strings=nlp.vocab.strings, data=data, name=name)
    for row, word in enumerate(words):
        # A word that is listed twice keeps its first, more frequent, row.
        vectors.key2row.setdefault(nlp.vocab.strings.add(word), row)
    return vectors


def _from_folder(nlp: Language, folder: Path) -> Vectors:
    # The files are read directly, so none of the pipeline's components has to be installed.
    places = [folder, folder / "vocab", *sorted(folder.glob(f"{folder.name}-*/vocab"))]
    vocab = next((place for place in places if (place / "key2row").is_file()), None)
    if vocab is None:
        raise InputError("is not a spaCy pipeline or the vocab folder of one", folder)
    vectors = Vectors(strings=nlp.vocab.strings)
    try:
        vectors.from_disk(vocab)
        meta = vocab.parent / "meta.json"
        described = srsly.read_json(meta).get("vectors", {}) if meta.is_file() else {}
    except (ValueError, EOFError, TypeError, AttributeError):
        raise InputError("its vector files are damaged; fetch them again", vocab) from None
    if not vectors.size:
        raise InputError("holds no vectors; spaCy's md and lg pipelines do", folder)
    if max(vectors.key2row.values(), default=0) >= vectors.shape[0]:
        raise InputError("its files key2row and vectors are from different tables", vocab)
    vectors.name = described.get("name") or f"{nlp.lang}_vectors"
    return vectors
