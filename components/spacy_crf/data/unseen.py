"""Tells texts that nobody annotated from those with no entities, which some tools write alike."""

import re
from itertools import groupby

from ..choices import Unfinished
from .annotations import Annotation
from .notes import Notes

# A run is suspect if it is this long, this large a share, and this unlikely among the other texts.
_SHORTEST, _LEAST_SHARE, _CHANCE = 5, 0.05, 0.01


def without_unseen(
    annotations: list[Annotation], unfinished: Unfinished | None, notes: Notes
) -> list[Annotation]:
    """Scattered texts with no spans are negative examples. A long unbroken run is in doubt."""
    own = sorted((each for each in annotations if each.may_be_unseen), key=_as_a_tool_lists)
    if unfinished == Unfinished.keep or len(own) < _SHORTEST:
        return annotations
    runs = [list(run) for is_empty, run in groupby(own, _looks_unseen) if is_empty]
    n_empty, dropped = sum(map(len, runs)), set[int]()
    n_marked = len(own) - n_empty
    for run in sorted(runs, key=len, reverse=True):
        # Of the texts outside this run and the longer ones.
        n_empty -= len(run)
        chance = len(own) * ((n_empty + 1) / (n_empty + n_marked + 2)) ** len(run)
        if len(run) < max(_SHORTEST, _LEAST_SHARE * len(own)) or chance > _CHANCE:
            break
        if unfinished is None:
            has_spans = any(each.marks for each in run)
            state = "with no spans but the model's" if has_spans else "with no spans"
            raise run[0].place.error(
                f"starts a run of {len(run):,} texts {state}, so nobody may have annotated them. "
                "To leave them out, pass --unfinished drop. If they "
                f"{'are right' if has_spans else 'have no entities'}, pass --unfinished keep"
            )
        notes.add("left out {} text(s) that nobody annotated", run[0].place, len(run))
        dropped.update(map(id, run))
    return [each for each in annotations if id(each) not in dropped]


def _looks_unseen(annotation: Annotation) -> bool:
    return annotation.is_unchanged or not annotation.marks


def _as_a_tool_lists(annotation: Annotation) -> list[str | int]:
    """So 2.txt comes before 10.txt."""
    parts = re.split(r"([0-9]{1,18})", str(annotation.place.path))
    return [int(part) if at % 2 else part for at, part in enumerate(parts)]
