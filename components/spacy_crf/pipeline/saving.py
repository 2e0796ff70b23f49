"""Saves a pipeline without the words that it has met, which spaCy would save with it."""

import errno
from pathlib import Path

import numpy as np
import srsly
from spacy.language import Language
from spacy.strings import get_string_id
from spacy.symbols import IDS
from spacy.util import load_config

from ..errors import NoRoomError

# These know a word by its hash alone. Another component may look up a vector's word.
_OURS = "crf_ner", "crf_cascade", "crf_spans", "crf_tagger", "crf_sentencizer"
_NEED_NO_STRINGS = {*_OURS, "sentencizer", "tok2vec"}


def save_pipeline(nlp: Language, folder: str | Path) -> None:
    Language.to_disk(nlp, folder)  # `nlp.to_disk` may be this very function
    if (table := Path(folder, "vocab", "vectors")).exists():
        try:  # NumPy says nothing when room runs out in a table's last few kilobytes
            np.load(table, mmap_mode="r")
        except (ValueError, EOFError):
            raise NoRoomError(errno.ENOSPC, "only a part was written", str(table)) from None
    forget_words(Path(folder))


def forget_words(pipeline: Path, *, of_vectors_too: bool = False) -> None:
    """Leave in a saved pipeline's strings only its labels, and the words of its vectors.

    Those stay only if all are there. Some of them would be the ones that the pipeline has met.
    """
    file, key2row = pipeline / "vocab" / "strings.json", pipeline / "vocab" / "key2row"
    labels = srsly.read_json(pipeline / "meta.json").get("labels") or {}
    kept = {label for listed in labels.values() for label in listed}
    if not of_vectors_too and key2row.exists() and file.exists():
        keys = srsly.read_msgpack(key2row).keys() - {*IDS.values()}  # which are never saved
        words = [word for word in srsly.read_json(file) if get_string_id(word) in keys]
        kept.update(words if len(words) == len(keys) else ())
    if needed := _strings_of_lemmatizers(pipeline):
        kept.update(word for word in srsly.read_json(file) if get_string_id(word) in needed)
    srsly.write_json(file, sorted(kept))


def _strings_of_lemmatizers(pipeline: Path) -> set[int]:
    """spaCy's `trainable_lemmatizer` stores the endings that it swaps by their hashes alone."""
    trees = (
        tree for file in pipeline.glob("*/trees") for tree in srsly.read_msgpack(file)["trees"]
    )
    return {tree[side] for tree in trees for side in ("orig", "subst") if side in tree}


def needs_no_spellings(pipeline: Path) -> bool:
    """spaCy saves the spelling of every vector's word, which takes half of a model's memory."""
    components = load_config(pipeline / "config.cfg", interpolate=True)["components"]
    return {settings.get("factory") for settings in components.values()} <= _NEED_NO_STRINGS
