"""How the tokenizer tells the components that a token is markup: by its `norm_`.

spaCy keeps that attribute when it copies, saves or sends a Doc.
"""

from typing import NamedTuple

import numpy as np
from spacy.strings import get_string_id
from spacy.tokens import Doc

INLINE = "\u200b"  # a zero-width space: the text reads on as if the token were not there
BORDER = "\u2029"  # a paragraph separator: the token also ends the sentence
SEAM = "\u200c"  # a non-joiner, for markup in a word that the model is to read as two
SEAM_KEY = np.uint64(get_string_id(SEAM))
INLINE_KEY, BORDER_KEY = np.uint64(get_string_id(INLINE)), np.uint64(get_string_id(BORDER))
_INLINE_BYTES, _BORDER_BYTES, _SEAM_BYTES = (
    k.tobytes() for k in (INLINE_KEY, BORDER_KEY, SEAM_KEY)
)


class Mark(NamedTuple):
    """A stretch of characters that is markup."""

    start: int
    end: int
    norm: str


def is_markup(norms: np.ndarray) -> np.ndarray:
    return (norms == INLINE_KEY) | (norms == BORDER_KEY) | (norms == SEAM_KEY)


def may_have_markup(norms: np.ndarray) -> bool:
    """On one sentence, this is several times as quick as `is_markup`."""
    data = norms.tobytes()
    return _INLINE_BYTES in data or _BORDER_BYTES in data or _SEAM_BYTES in data


def marks_of(doc: Doc) -> list[Mark]:
    tokens = (doc[i] for i in is_markup(doc.to_array("NORM")).nonzero()[0].tolist())
    return [Mark(token.idx, token.idx + len(token), token.norm_) for token in tokens]


def set_marks(doc: Doc, marks: list[Mark]) -> Doc:
    """Mark the tokens that start in these stretches."""
    if marks:
        edges = doc.to_array("IDX").astype(np.int64).searchsorted([mark[:2] for mark in marks])
        for mark, (first, stop) in zip(marks, edges.tolist(), strict=True):
            for place in range(first, stop):
                doc[place].norm_ = mark.norm
    return doc
