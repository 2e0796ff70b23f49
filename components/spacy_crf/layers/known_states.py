"""A frozen encoder's states, which a Doc carries in training: a row for each token."""

from collections.abc import Sequence

import numpy as np
from spacy.tokens import Doc

_STATES = "spacy_crf.states"


def attach_states(doc: Doc, key: str, rows: np.ndarray) -> None:
    doc.user_data.setdefault(_STATES, {})[key] = rows


def carry_states(doc: Doc, piece: Doc, start: int) -> None:
    """To a copy of its tokens from `start` on."""
    for key, rows in doc.user_data.get(_STATES, {}).items():
        attach_states(piece, key, rows[start : start + len(piece)])


def mark_as_read(doc: Doc) -> None:
    """It has all the states that it needs, which are none for a model with no frozen encoder."""
    doc.user_data.setdefault(_STATES, {})


def has_states(doc: Doc) -> bool:
    """If so, its tokens are those that the model is to read."""
    return _STATES in doc.user_data


def known_states(docs: Sequence[Doc], key: str) -> np.ndarray | None:
    found = [doc.user_data.get(_STATES, {}).get(key) for doc in docs]
    return None if any(rows is None for rows in found) else np.concatenate(found)


def forget_states(doc: Doc) -> None:
    doc.user_data.pop(_STATES, None)
