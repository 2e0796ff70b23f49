"""Looks words up in `nlp.vocab.vectors`, and knows that table from any other."""

import hashlib
from typing import Any

import numpy as np
from spacy.strings import get_string_id
from spacy.vectors import Vectors
from thinc.api import to_numpy

from ..errors import InputError
from .key_table import KeyTable
from .stored import check_numbers

N_SLOTS = 3  # the word as written, lower-cased, and its part before a hyphen
N_FLAGS = 8  # for each of four casings, whether the table has it and how common it is
_SAMPLED_ROWS = 256
_MEND = "Copy, install or build it again."
# Saved models have learnt these two. The first is the log of about a million.
_LOG_OF_RAREST_RANK, _LOG_RANK_SCALE = 14, 3


class WrongVectors(ValueError):
    pass


def check_table(vectors: Vectors) -> None:
    check_numbers([vectors.data], f"The vector table {vectors.name!r}")


class VectorIndex:
    def __init__(self, vectors: Vectors):
        check_table(vectors)
        self.vectors = vectors
        count = len(vectors.key2row)
        self._listed_keys = np.fromiter(vectors.key2row, np.uint64, count)
        self._listed_rows = np.fromiter(vectors.key2row.values(), np.int64, count)
        if count and not 0 <= self._listed_rows.min() <= self._listed_rows.max() < vectors.shape[0]:
            raise InputError(
                f"The vector table {vectors.name!r} lacks rows that its keys name. {_MEND}"
            )
        self._table = KeyTable(self._listed_keys)

    def fingerprint(self, trained_on: dict[str, Any] | None = None) -> dict[str, Any]:
        """Identify the table. Words added since `trained_on` was taken do not count."""
        n_keys = trained_on["keys"] if trained_on else len(self._listed_keys)
        rows = self._listed_rows[:n_keys]
        digest = hashlib.sha256(self._listed_keys[:n_keys].astype("<u8").tobytes())
        digest.update(rows.astype("<i8").tobytes())
        if self.vectors.mode == "floret":
            rows = np.arange(self.vectors.shape[0])
        sample = self.vectors.data[rows[:: max(len(rows) // _SAMPLED_ROWS, 1)]]
        digest.update(to_numpy(sample).astype("<f4").tobytes())
        return {
            "name": self.vectors.name,
            "keys": n_keys,
            "width": self.vectors.shape[1],
            "sha256": digest.hexdigest(),
        }

    def check(self, trained_on: dict[str, Any]) -> None:
        if self.fingerprint(trained_on)["sha256"] != trained_on["sha256"]:
            here = _describe(self.fingerprint()) if self.vectors.size else "no vectors"
            raise WrongVectors(
                f"Wrong vectors: the model was trained with {_describe(trained_on)}, but this "
                f"pipeline has {here}. Use it in a pipeline with the vectors that it was trained "
                "with (in a config, set [initialize] vectors), or train it again with these."
            )

    def look_up(self, forms: list[str]) -> tuple[Any, np.ndarray, np.ndarray]:
        """A table, each form's rows in it (-1 for none), and the flags, as (flags, forms)."""
        hyphenated = [i for i, form in enumerate(forms) if "-" in form]
        heads = [forms[i].partition("-")[0] or forms[i] for i in hyphenated]
        tails = [forms[i].rpartition("-")[2] or forms[i] for i in hyphenated]
        casings = [*forms, *map(str.lower, forms), *map(str.title, forms), *map(str.upper, forms)]
        parts = [*heads, *map(str.title, heads), *tails, *map(str.lower, tails)]
        table, rows, commonness = self._find(casings + parts)

        whole = rows[: len(casings)].reshape(4, -1)
        written, lower, title, _ = whole
        of_parts = np.array([written, title, written, lower])
        if hyphenated:
            of_parts[:, hyphenated] = rows[len(casings) :].reshape(4, -1)
        head, head_title, tail, tail_lower = of_parts
        slots = [
            _first_known(written, lower, title, tail, tail_lower),
            _first_known(lower, tail_lower),
            _first_known(head_title, head),
        ]
        flags = np.concatenate([whole >= 0, commonness[: len(casings)].reshape(4, -1)])
        return table, np.array(slots).T.copy(), flags

    def _find(self, spellings: list[str]) -> tuple[Any, np.ndarray, np.ndarray]:
        if self.vectors.mode == "floret":
            # Built from character n-grams, so every spelling has a vector and none a rank.
            rows = np.arange(len(spellings))
            return self.vectors.get_batch(spellings), rows, np.zeros(len(rows))
        keys = np.fromiter(map(get_string_id, spellings), np.uint64, len(spellings))
        # fastText lists words by frequency, and spaCy keeps that order.
        ranks = self._table.places_of(keys)
        known = ranks >= 0
        rows = np.where(known, self._listed_rows[ranks], -1)
        return self.vectors.data, rows, _commonness(ranks * known) * known


def _commonness(ranks: np.ndarray) -> np.ndarray:
    """Falls with the log of the rank, from nearly 5 for the commonest word."""
    return (_LOG_OF_RAREST_RANK - np.log1p(ranks)) / _LOG_RANK_SCALE


def _first_known(*choices: np.ndarray) -> np.ndarray:
    rows = choices[0]
    for choice in choices[1:]:
        rows = np.where(rows >= 0, rows, choice)
    return rows


def _describe(fingerprint: dict[str, Any]) -> str:
    return (
        f"the table {fingerprint['name']!r} ({fingerprint['keys']} keys, "
        f"{fingerprint['width']} wide, fingerprint {fingerprint['sha256'][:8]})"
    )
