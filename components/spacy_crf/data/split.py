"""Divides a corpus by document, so that no article is on two sides."""

import logging
import random
import unicodedata
from collections.abc import Mapping, Sequence

from spacy.tokens import Doc

from ..entities import entities_of
from ..errors import InputError

logger = logging.getLogger(__name__)


def text_key(doc: Doc) -> str:
    """Docs whose texts differ only in case, spacing or Unicode form are one document."""
    return "".join(unicodedata.normalize("NFKC", doc.text).casefold().split())


def split_docs(
    docs: Sequence[Doc],
    shares: Mapping[str, float],
    seed: int,
    advice: str | None = "try another --seed",
) -> dict[str, list[Doc]]:
    """Give each named part its share of the distinct documents, and "train" the rest."""
    if sum(shares.values()) >= 1:
        raise InputError(f"the shares of {' and '.join(shares)} leave nothing to train on")
    keys = list(map(text_key, docs))
    # Sorted, so that the order of the file plays no part.
    distinct = sorted(set(keys) - {""})
    if len(distinct) <= len(shares):
        raise InputError(
            f"{len(distinct)} distinct document(s) are too few for train and "
            f"{' and '.join(shares)}, as a document is never cut. Add documents or, in a "
            "file of sentences with no articles, lower --n-sents"
        )
    random.Random(seed).shuffle(distinct)

    total, sides = len(distinct), {}
    for i, (name, share) in enumerate(shares.items()):
        most = len(distinct) - (len(shares) - i)  # leaves one for each later part, and train
        for _ in range(min(max(round(share * total), 1), most)):
            sides[distinct.pop()] = name
    parts: dict[str, list[Doc]] = {name: [] for name in ("train", *shares)}
    for doc, key in zip(docs, keys, strict=True):
        parts[sides.get(key, "train")].append(doc)
    if advice:
        _note_absent_labels(parts, advice)
    return parts


def _note_absent_labels(parts: Mapping[str, Sequence[Doc]], advice: str) -> None:
    labels = {
        name: {e.label_ for doc in docs for e in entities_of(doc)} for name, docs in parts.items()
    }
    for name, present in labels.items():
        if absent := sorted(set().union(*labels.values()) - present):
            note = "%s has no %s entity; add documents or %s"
            logger.warning(note, name, ", ".join(absent), advice)
