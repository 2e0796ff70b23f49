"""Labels as a user renames, drops and misspells them."""

import logging
from collections.abc import Collection, Iterable, Mapping

from spacy.tokens import Doc, Span

from ..confidence import get_confidence, set_confidence
from ..entities import entities_of, replace_entities
from ..errors import InputError
from ..shell import command_line
from .notes import Place

NO_ENTITY = "O"
THE_REST = "*"

logger = logging.getLogger(__name__)


class LabelMap:
    """`pairs` is as in `PERSON=PER, MISC=O, *=O`. The rest is all that is not named or `kept`."""

    def __init__(self, pairs: str | Mapping[str, str] | None = None, kept: Collection[str] = ()):
        self.pairs = _parse(pairs) if isinstance(pairs, str) else dict(pairs or {})
        self._kept = {*kept, *self.pairs.values()}
        self._seen: set[str] = set()

    def __bool__(self) -> bool:
        return bool(self.pairs)

    def __str__(self) -> str:
        return ",".join(map("=".join, self.pairs.items()))

    def __call__(self, label: str) -> str:
        self._seen.add(label)
        rest = label if label in self._kept else self.pairs.get(THE_REST, label)
        return self.pairs.get(label, rest)

    def apply(self, docs: Iterable[Doc]) -> None:
        for doc in docs if self else ():
            renamed: dict[Span, float | None] = {}
            for entity in entities_of(doc):
                if (label := self(entity.label_)) != NO_ENTITY:
                    span = Span(doc, entity.start, entity.end, label, kb_id=entity.kb_id)
                    renamed.setdefault(span, get_confidence(entity))
            for span, confidence in renamed.items():
                if confidence is not None:
                    set_confidence(span, confidence)
            replace_entities(doc, renamed)

    def note_unused(self) -> None:
        if unused := sorted(self.pairs.keys() - {*self._seen, THE_REST}):
            note = "--map names %s, but the labels are %s"
            logger.warning(note, ", ".join(unused), ", ".join(sorted(self._seen)) or "none")

    def check_spellings(self, first_places: Mapping[str, Place], renamed: bool = False) -> None:
        """Refuse `per` beside `PER`, which would train as two types."""
        spellings: dict[str, str] = {}
        new = str if renamed else self
        for label, place in first_places.items():
            other = spellings.setdefault(new(label).casefold(), label)
            if new(other) != new(label):
                where = first_places[other].seen_from(place.path) or "another place"
                where = f"{'on' if where.startswith('line') else 'in'} {where}"
                advice = command_line("--map", str(LabelMap(self.pairs | {label: new(other)})))
                raise place.error(
                    f"the label {label!r} is {other!r} {where}; use one spelling, or pass {advice}"
                )


def _parse(text: str) -> dict[str, str]:
    pairs: dict[str, str] = {}
    for pair in filter(str.strip, text.split(",")):
        theirs, _, ours = map(str.strip, pair.partition("="))
        if not (theirs and ours):
            raise InputError(f"--map takes pairs such as PERSON=PER,DATE=O, not {pair!r}")
        if pairs.setdefault(theirs, ours) != ours:
            raise InputError(f"--map gives {theirs} two meanings")
    return pairs
