import functools
import random
from collections.abc import Callable, Iterator

import numpy as np
from spacy.language import Language
from spacy.training import Example

from ..pipeline.constraints import OUTSIDE, same_tokens
from ..text.layout import IGNORABLE, Layout
from ..text.words import Kind
from .copies import Column, from_rows, recase, to_rows
from .corpus import make_example
from .names import Names

Augmenter = Callable[[Language, Example], Iterator[Example]]

_STOPS_DROPPED = 0.2  # in an example whose sentences run together
_PAIRED = 0.05  # of the names in an example that is followed by a list


def create_casing_augmenter(lower: float = 0.15, upper: float = 0.05) -> Augmenter:
    """Lower-case one share of the examples and upper-case another."""
    if min(lower, upper) < 0 or lower + upper > 1:
        raise ValueError("`lower` and `upper` are shares: at least 0, and at most 1 together.")

    def augment(nlp: Language, example: Example) -> Iterator[Example]:
        draw = random.random()
        if draw < lower + upper:
            change = str.lower if draw < lower else str.upper
            example = Example(recase(example.predicted, change), recase(example.reference, change))
        yield example

    return augment


def create_variation_augmenter(
    lower: float = 0.15,
    upper: float = 0.05,
    joined: float = 0.3,
    listed: float = 0.5,
    swapped: float = 0.15,
) -> Augmenter:
    """docs/configuration.md describes each setting."""
    if not all(0 <= share <= 1 for share in (joined, listed, swapped)):
        raise ValueError("`joined`, `listed` and `swapped` are shares, from 0 to 1.")
    change_case = create_casing_augmenter(lower, upper)
    # Model-labelled text has a vocab of its own, and its names must stay out of the pipeline's.
    names_in = functools.cache(lambda vocab: Names(vocab.strings))

    def augment(nlp: Language, example: Example) -> Iterator[Example]:
        reference = example.reference
        if not len(example) or reference.spans or not same_tokens(example):
            yield from change_case(nlp, example)
            return
        names, rows = names_in(reference.vocab), to_rows(reference)
        names.collect(rows)
        listing = names.listing(rows) if random.random() < listed else None
        if random.random() < joined:
            rows = _run_together(rows, Layout([example.predicted], IGNORABLE))
        rows = names.vary(rows, swapped, paired=0 if listing is None else _PAIRED)
        for varied in [rows] if listing is None else [rows, listing]:
            yield from change_case(nlp, make_example(from_rows(reference, varied)))

    return augment


def _run_together(rows: np.ndarray, layout: Layout) -> np.ndarray:
    """Join each sentence with no full stop to the next, as a headline runs into its text."""
    marks, kept = rows[:, Column.SENT_START].view(np.int64), np.ones(len(rows), dtype=bool)
    for word in layout.starts.nonzero()[0][1:].tolist():
        last, first = layout.last_token[word - 1], layout.first_token[word]
        if layout.kinds[last] == Kind.STOP:
            if rows[last, Column.ENT_IOB] != OUTSIDE or random.random() > _STOPS_DROPPED:
                continue
            kept[last] = False
        kept[last + 1 : first] = rows[last + 1 : first, Column.ENT_IOB] > OUTSIDE
        marks[first] = -1
    return rows[kept]
