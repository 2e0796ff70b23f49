"""Divides a corpus into folds, so that every text can be judged by a model that has not seen it."""

import random
from itertools import accumulate
from typing import NamedTuple

from spacy.training import Example

from ..data.split import text_key
from ..errors import InputError
from .batcher import cut_runs

# In a large corpus each fold takes minutes, and a third more data changes a model little.
_FOLDS, _FOLDS_IF_LARGE, _LARGE = 5, 3, 60_000


class Stretch(NamedTuple):
    """A whole document, or a part of one that is too long for a fold."""

    example: Example
    document: int
    first_char: int
    fold: int


def make_folds(examples: list[Example], n_folds: int | None, seed: int) -> list[Stretch]:
    """In the corpus's order. Duplicates share a fold, and few documents give fewer folds."""
    total = sum({text_key(example.reference): len(example) for example in examples}.values())
    n_folds = n_folds or (_FOLDS if total < _LARGE else _FOLDS_IF_LARGE)
    stretches = []
    for number, example in enumerate(examples):
        parts = [example]
        if 2 * len(example) > total:  # without it, too little would be left to learn from
            parts = cut_runs(example, max(total // n_folds, 1), random.Random(seed))
        firsts = accumulate((len(part.reference.text) for part in parts), initial=0)
        stretches += [Stretch(p, number, at, 0) for p, at in zip(parts, firsts, strict=False)]

    keys = [text_key(stretch.example.reference) for stretch in stretches]
    sizes = {key: len(stretch.example) for key, stretch in zip(keys, stretches, strict=True)}
    if len(sizes) < 2:
        raise InputError("the data is too short to hold any of it out; add sentences")
    order = sorted(sizes)  # so that the order of the file plays no part
    random.Random(seed).shuffle(order)
    filled, fold_of = [0] * min(n_folds, len(order)), {}
    # The long ones first, or the last of them would tip a fold over.
    for key in sorted(order, key=lambda key: 2 * n_folds * sizes[key] < total):
        fold_of[key] = fold = filled.index(min(filled))
        filled[fold] += sizes[key]
    return [s._replace(fold=fold_of[key]) for s, key in zip(stretches, keys, strict=True)]
