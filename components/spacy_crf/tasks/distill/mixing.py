"""Joins annotated data and prelabelled text in one corpus, in which the annotated data wins."""

import logging
from collections.abc import Mapping
from pathlib import Path

from spacy.tokens import Doc
from spacy.vocab import Vocab

from ...data.formats.docbin import read_docbin, write_docbin
from ...training.base_model import labels_of
from ...training.copies import reordered
from ...training.model_labelled import mark_prelabelled
from .docs import unseen_sentences
from .duplicates import HeldOut
from .first import DOCS

MIXED = "mixed.spacy"

logger = logging.getLogger(__name__)


def mix(prelabelled: Path, parts: Mapping[str, list[Doc]], vocab: Vocab, output: Path) -> None:
    """No sentence of any of the `parts` is also prelabelled. Only "train" is written."""
    annotated = HeldOut(doc.copy() for part in parts.values() for doc in part)
    kept = [
        mark_prelabelled(reordered(doc, sentences))
        for doc in read_docbin(prelabelled / DOCS, vocab)
        if (sentences := unseen_sentences(doc, annotated)[0])
    ]
    theirs, ours = labels_of(kept), labels_of(parts["train"])
    if theirs and ours and theirs != ours:
        logger.warning(
            "The annotated data has %s, and the list or teacher has %s. Each teaches that a label "
            "which it lacks is no entity. If they only differ in name, use one name, or --map",
            ", ".join(sorted(ours)),
            ", ".join(sorted(theirs)),
        )
    write_docbin([*kept, *parts["train"]], output)
