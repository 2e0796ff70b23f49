"""Makes one annotation of several that a text has had."""

from collections import Counter
from collections.abc import Hashable
from dataclasses import replace

import numpy as np

from .annotations import Annotation, Mark
from .notes import Notes

_CONFLICTS = (
    "annotators differ on {} span(s). What most of them marked is kept, and where they are "
    "divided the tokens are unknown"
)


def merge_repeats(annotations: list[Annotation], notes: Notes) -> list[Annotation]:
    groups: dict[Hashable, list[Annotation]] = {}
    for number, each in enumerate(annotations):
        groups.setdefault(number if each.key is None else (each.key, each.text), []).append(each)
    return [group[0] if len(group) == 1 else _merged(group, notes) for group in groups.values()]


def _merged(group: list[Annotation], notes: Notes) -> Annotation:
    notes.add("{} text(s) are annotated more than once, and give one Doc each", group[1].place)
    # doccano exports every text for every annotator, also those that they never saw.
    voters = [each for each in group if each.marks or not each.from_doccano] or group
    marks = {mark[:3]: mark for each in voters for mark in each.marks}
    votes = Counter(key for each in voters for key in {mark[:3] for mark in each.marks})
    covered = np.zeros((len(voters), len(group[0].text)), dtype=bool)
    for row, each in zip(covered, voters, strict=True):
        for mark in each.marks:
            row[mark.start : mark.end] |= bool(mark.label)
    is_whole = np.array([not each.partial for each in voters])

    kept: list[Mark] = []
    for key, mark in marks.items():
        touched = covered[:, mark.start : mark.end].any(axis=1)
        asked = int((touched | is_whole).sum())  # a partial one says nothing of the rest
        notes.add(_CONFLICTS, group[1].place, bool(mark.label) and votes[key] < asked)
        if not mark.label or 2 * votes[key] > asked:
            kept.append(mark)
        elif 2 * np.count_nonzero(touched) >= asked:
            kept.append(mark._replace(label=""))
    edges = {edge for each in group for edge in each.token_edges}
    return replace(group[0], marks=kept, partial=not is_whole.any(), token_edges=edges)
