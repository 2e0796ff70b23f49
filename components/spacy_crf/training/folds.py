"""Divides a corpus into folds, so that every text can be judged by a model that has not seen it."""

import random
from collections.abc import Iterator
from itertools import accumulate
from typing import NamedTuple

import numpy as np
from spacy.training import Example

from ..data.repeats import Sentence, groups_of, misplaced, sentences_in, sides_of_tokens
from ..data.split import text_key
from ..errors import InputError
from ..pipeline.constraints import same_tokens
from .batcher import cut_runs
from .copies import pieces

# In a large corpus each fold takes minutes, and a third more data changes a model little.
_FOLDS, _FOLDS_IF_LARGE, _LARGE = 5, 3, 60_000


class Stretch(NamedTuple):
    """A whole document, or a part of one that is too long for a fold or repeats another."""

    example: Example
    document: int
    first_char: int
    fold: int


def make_folds(examples: list[Example], n_folds: int | None, seed: int) -> list[Stretch]:
    """In the corpus's order. Copies of a passage share a fold. Few documents give fewer folds."""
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
    sentences = [sentences_in(stretch.example.reference) for stretch in stretches]
    # They are sorted, so that the order of the file plays no part.
    groups = groups_of(dict(zip(keys, sentences, strict=True)), len(sizes) // (2 * n_folds))
    random.Random(seed).shuffle(groups)
    filled, fold_of = [0] * min(n_folds, len(groups)), dict[str, int]()
    sized = [(sum(sizes[key] for key in group), group) for group in groups]
    # The long ones first, or the last of them would tip a fold over.
    for size, group in sorted(sized, key=lambda pair: 2 * n_folds * pair[0] < total):
        fold_of |= dict.fromkeys(group, fold := filled.index(min(filled)))
        filled[fold] += size
    folds = [fold_of[key] for key in keys]
    moved = misplaced(sentences, folds, range(len(filled)))
    stretches = [part for each in zip(stretches, folds, moved, strict=True) for part in _cut(*each)]
    if len(used := sorted({stretch.fold for stretch in stretches})) < 2:
        raise InputError("the documents repeat each other, so none can be held out; add others")
    return [stretch._replace(fold=used.index(stretch.fold)) for stretch in stretches]


def _cut(stretch: Stretch, fold: int, moved: dict[Sentence, int]) -> Iterator[Stretch]:
    """A repeated passage goes to the fold of its other copies."""
    predicted, reference = stretch.example.predicted, stretch.example.reference
    if not (moved and same_tokens(stretch.example)):
        yield stretch._replace(fold=fold)
        return
    folds = sides_of_tokens(reference, moved, fold)
    edges = np.array([0, *(np.flatnonzero(np.diff(folds)) + 1), len(folds)])
    parts = map(Example, pieces(predicted, edges), pieces(reference, edges))
    for part, first in zip(parts, edges.tolist(), strict=False):
        first_char = stretch.first_char + reference[first].idx
        yield Stretch(part, stretch.document, first_char, int(folds[first]))
