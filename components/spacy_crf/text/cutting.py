"""The same text in other tokens."""

from collections.abc import Iterable
from itertools import pairwise

import numpy as np
from spacy.tokens import Doc

from .marks import marks_of, set_marks


def token_edges(doc: Doc) -> tuple[np.ndarray, np.ndarray]:
    """Each token's first character, and the one after its last."""
    starts, lengths = doc.to_array(["IDX", "LENGTH"]).astype(np.int64).reshape(-1, 2).T
    return starts, starts + lengths


def inside_tokens(doc: Doc, offsets: Iterable[int]) -> dict[int, list[int]]:
    """By a token's number, those of the offsets that lie between two of its characters."""
    places, (starts, ends) = np.unique(np.fromiter(offsets, np.int64)), token_edges(doc)
    tokens = starts.searchsorted(places) - 1
    is_inside = places < np.append(ends, 0)[tokens]
    found: dict[int, list[int]] = {}
    for token, place in zip(tokens[is_inside].tolist(), places[is_inside].tolist(), strict=True):
        found.setdefault(token, []).append(place)
    return found


def cut_tokens(doc: Doc, offsets: Iterable[int]) -> Doc:
    """A Doc with a token boundary at each offset. If it is a new one, it has only the markup."""
    if not (inner := inside_tokens(doc, offsets)):
        return doc
    words: list[str] = []
    spaces: list[bool] = []
    for token in doc:
        text, cuts = token.text, [cut - token.idx for cut in inner.get(token.i, ())]
        words += [text[start:end] for start, end in pairwise([0, *cuts, len(text)])]
        spaces += [False] * len(cuts) + [bool(token.whitespace_)]
    return set_marks(Doc(doc.vocab, words, spaces), marks_of(doc))
