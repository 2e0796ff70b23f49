"""Chooses what a cascade's second model reads: each doubtful name once a Doc, in its context."""

from typing import NamedTuple

import numpy as np

from ..crf.packing import lengths_of
from .layout import Layout

# A word outside an entity may yet belong to the name beside it, unless it is surer than this.
_SURELY_OUTSIDE = 0.9
# By its distance from a name, the share of the layers that a word goes through. The lower layers
# take in the context, and the upper ones lose little without it.
_DEPTHS = np.array([12, 11, 9, 9, 6, 6, 6, 6, 6]) / 12


class Questions(NamedTuple):
    """Each has an entry for every word."""

    depths: np.ndarray  # 1 where an answer is wanted, and 0 where the word is not read
    sources: np.ndarray  # the word whose answer it takes, or -1


def find_questions(
    layout: Layout, in_entity: np.ndarray, sureness: np.ndarray, ask_below: float
) -> Questions:
    if ask_below >= 1:
        return Questions(np.ones(len(layout)), np.arange(len(layout)))
    depths, sources = np.zeros(len(layout)), np.full(len(layout), -1)
    lengths = lengths_of(layout.starts)
    stops = lengths.cumsum().repeat(lengths)
    firsts = stops - lengths.repeat(lengths)
    for mentions in _doubtful_names(layout, in_entity, sureness, ask_below):
        start, end = mentions[0]
        reach = len(_DEPTHS) - 1
        near = np.arange(max(start - reach, firsts[start]), min(end + reach, stops[start]))
        distances = np.maximum(start - near, near - end + 1).clip(0)
        depths[near] = np.maximum(depths[near], _DEPTHS[distances])
        for other, other_end in mentions:
            sources[other:other_end] = np.arange(start, end)
    return Questions(depths, sources)


def _doubtful_names(
    layout: Layout, in_entity: np.ndarray, sureness: np.ndarray, ask_below: float
) -> list[list[tuple[int, int]]]:
    """The mentions of each: runs of the same words in one Doc that may lie in an entity."""
    if not (is_doubtful := sureness < ask_below).any():
        return []
    is_name = in_entity | (sureness < _SURELY_OUTSIDE) | is_doubtful
    joined = np.append(is_name[:-1] & is_name[1:] & ~layout.starts[1:], False)
    starts, ends = np.flatnonzero(is_name & ~np.roll(joined, 1)), np.flatnonzero(is_name & ~joined)
    has_doubt = np.logical_or.reduceat(is_doubtful, starts)
    names: dict[tuple[int, bytes], list[tuple[int, int]]] = {}
    doubted = {}
    for start, end, doubt in zip(starts.tolist(), (ends + 1).tolist(), has_doubt, strict=True):
        key = layout.doc_of[start], layout.form_of[start:end].tobytes()
        names.setdefault(key, []).append((start, end))
        if doubt:
            doubted[key] = names[key]
    return list(doubted.values())
