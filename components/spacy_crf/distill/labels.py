"""From a teacher's labels to the gold corpus's."""

from collections.abc import Collection

from ..errors import InputError

NO_ENTITY = "O"
_THE_REST = "*"


class LabelMap:
    """`text` is as in `PERSON=PER, GPE=LOC, *=O`."""

    def __init__(self, text: str, gold: Collection[str]):
        self._gold = set(gold)
        self._pairs: dict[str, str] = {}
        for pair in filter(str.strip, text.split(",")):
            theirs, _, ours = map(str.strip, pair.partition("="))
            if not (theirs and ours):
                raise InputError(f"--map takes pairs such as PERSON=PER,DATE=O, not {pair!r}")
            if ours not in {*gold, NO_ENTITY}:
                raise InputError(f"--map names {ours}, but the gold corpus has {_list(gold)}")
            if self._pairs.setdefault(theirs, ours) != ours:
                raise InputError(f"--map gives {theirs} two meanings")

    def __call__(self, label: str) -> str:
        if label in self._gold:
            return self._pairs.get(label, label)
        return self._pairs.get(label, self._pairs.get(_THE_REST, label))

    def check(self, labels: Collection[str], teacher: str, *, declared: bool) -> None:
        """`declared`: the teacher's files list these, so it has no others."""
        faults = []
        if declared and (unknown := self._pairs.keys() - {*labels, _THE_REST}):
            faults.append(f"--map names {_list(unknown)}, which it does not have")
        mapped = set(map(self, labels))
        if extra := mapped - self._gold - {NO_ENTITY}:
            faults.append(f"the gold corpus has no {_list(extra)}")
        if lacking := self._gold - mapped:
            faults.append(f"it has no {_list(lacking)}, so the student would unlearn that")
        if faults:
            raise InputError(
                f"its labels are {_list(labels)}, and the gold corpus's are {_list(self._gold)}: "
                f"{'; '.join(faults)}. Map its labels with --map (in a project, the variable "
                "label_map), as in PERSON=PER,GPE=LOC,*=O, where O is no entity and * is the "
                "rest. Or train a teacher on this corpus.",
                teacher,
            )


def _list(labels: Collection[str]) -> str:
    return ", ".join(sorted(labels))
