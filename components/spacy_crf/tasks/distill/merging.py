"""Makes one set of labels, with unknown stretches, of a list's matches and a model's spans."""

from collections import defaultdict
from collections.abc import Sequence

from spacy.tokens import Doc

from ...data.labels import NO_ENTITY
from ...pipeline.candidates import Candidate
from ...pipeline.teacher_spans import TEACHER_SPANS
from ...text.cutting import cut_tokens
from .matching import DOUBTFUL
from .targets import SURE, write_targets

# A model that was told that unlisted names are no entities gives such names too low odds.
_ODDS = 2


def raised(spans: Sequence[Candidate]) -> list[Candidate]:
    return [(a, b, label, _ODDS * p / (1 + (_ODDS - 1) * p)) for a, b, label, p in spans]


def merged(first: Sequence[Candidate], second: Sequence[Candidate]) -> list[Candidate]:
    """What the first are sure of wins, unless it may be a part of a longer entity."""
    sure = [span for span in first if span[3] >= SURE]
    owners = {at: number for number, span in enumerate(sure) for at in range(*span[:2])}
    chances: dict[tuple[int, int, str], float] = defaultdict(float)
    longer = [0.0] * len(sure)
    for start, end, label, p in second:
        touched = {owners[at] for at in range(start, end) if at in owners}
        extents = [sure[number][:2] for number in touched]
        is_longer = all(start <= a and b <= end and b - a < end - start for a, b in extents)
        if label != NO_ENTITY and is_longer:
            chances[start, end, label] += p
            for number in touched:
                longer[number] += p
    for start, end, label, p in (span for span in first if span[3] < SURE):
        chances[start, end, label] = max(chances[start, end, label], p)
    kept = [
        (*span[:3], DOUBTFUL if doubt > 1 - SURE else span[3])
        for span, doubt in zip(sure, longer, strict=True)
    ]
    return kept + [(*key, min(p, 1.0)) for key, p in chances.items()]


def labelled(doc: Doc, spans: Sequence[Candidate]) -> Doc:
    """The likeliest of the sure spans are its entities. Where others may lie, it is unknown."""
    spans = [span for span in spans if span[2] != NO_ENTITY]
    entities, taken = [], set[int]()
    for span in sorted((span for span in spans if span[3] >= SURE), key=lambda span: -span[3]):
        if taken.isdisjoint(range(*span[:2])):
            entities.append(span)
            taken.update(range(*span[:2]))
    doc = cut_tokens(doc, (edge for span in entities for edge in span[:2]))
    write_targets(doc, entities, spans, str)
    doc.spans.pop(TEACHER_SPANS, None)  # with them, all that is unlikely would be learnt as O
    return doc
