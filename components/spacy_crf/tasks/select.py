"""The work of `select`: each sentence's doubts, and the choice among the sentences."""

import heapq
from collections import Counter
from collections.abc import Container, Iterable, Iterator
from itertools import pairwise
from typing import Any, NamedTuple

import numpy as np
from spacy.language import Language
from spacy.tokens import Doc

from ..bulk.formats import listed
from ..bulk.records import ID, Record, text_in
from ..bulk.tagger import Task, Work
from ..choices import Offsets, Target
from ..data.corpus import Source
from ..data.options import Reading
from ..data.origins import set_fields, set_note
from ..entities import entities_of
from ..pipeline.candidates import likely_spans

_LONGEST = 100  # tokens
# Every passage costs the annotator as much as this many words more.
_OVERHEAD = 5
# What is left of the doubt about a word, each time that a chosen passage holds it.
_LEFT = 0.25
_CONTEXT = 400  # characters on each side of a passage
_POOL = 20  # times the words that are wanted


class Doubts(Task):
    key = "passages"

    def begin(self, record: Record, lang: str) -> Work:
        text = record.text
        return Work([text], lambda docs: (record.fields, _passages(docs[text], text)))


def _passages(doc: Doc, text: str) -> list[dict[str, Any]]:
    starts = doc.to_array("IDX").astype(np.int64)
    doubts = np.zeros(len(doc))
    for start, end, _, chance in likely_spans(doc):
        first, stop = starts.searchsorted([start, end])
        doubts[first:stop] += chance * (1 - chance) / (stop - first)
    entities, passages = listed(entities_of(doc), text)[::-1], []
    for first, stop in pairwise(_edges(doc)):
        if not (tokens := [token for token in doc[first:stop] if not token.is_space]):
            continue
        start, end, own = tokens[0].idx, tokens[-1].idx + len(tokens[-1]), []
        while entities and entities[-1]["start"] < end:
            own.append(entities.pop())
        words = {t.lower_: round(doubts[t.i], 4) for t in tokens if doubts[t.i]}
        found = {"words": len(tokens), "doubts": words, "entities": own}
        passages.append({"start": start, "end": end} | found)
    return passages


def _edges(doc: Doc) -> Iterator[int]:
    last, inside = 0, {at for span in entities_of(doc) for at in range(span.start + 1, span.end)}
    yield last
    for token in doc[1:]:
        if (token.is_sent_start or token.i - last >= _LONGEST) and token.i not in inside:
            yield (last := token.i)
    yield len(doc)


class SelectedPassage(NamedTuple):
    id: Any  # of its record
    start: int
    end: int
    text: str
    words: int
    entities: list[dict[str, Any]]  # with offsets in the passage
    doubts: dict[str, float]
    before: str  # its record's text on each side
    after: str

    def worth(self, seen: Counter[str]) -> float:
        left = sum(doubt * _LEFT ** seen[word] for word, doubt in self.doubts.items())
        return left / (self.words + _OVERHEAD)


def passages_of(record: dict[str, Any], text_field: str) -> Iterator[SelectedPassage]:
    """Those that `Doubts` has added to it."""
    text = text_in(record, text_field)
    for found in record[Doubts.key]:
        start, end = found["start"], found["end"]
        moved = [
            each | {"start": each["start"] - start, "end": min(each["end"], end) - start}
            for each in found["entities"]
        ]
        before = text[:start] if start <= _CONTEXT else f"…{text[start - _CONTEXT : start]}"
        after = text[end:] if len(text) - end <= _CONTEXT else f"{text[end : end + _CONTEXT]}…"
        own = text[start:end], found["words"], moved, found["doubts"]
        yield SelectedPassage(record[ID], start, end, *own, before.strip(), after.strip())


class Pool:
    """Keeps only the passages that could be chosen, so the input may be of any size."""

    def __init__(self, words: int, text_field: str):
        self._wanted, self._text_field = words, text_field
        self._passages: dict[str, SelectedPassage] = {}
        self._size = 0

    def add(self, record: dict[str, Any]) -> None:
        self.add_passages(passages_of(record, self._text_field))

    def add_passages(self, passages: Iterable[SelectedPassage]) -> None:
        for passage in (each for each in passages if each.doubts):
            if (key := "".join(filter(str.isalpha, passage.text.casefold()))) not in self._passages:
                self._passages[key] = passage
                self._size += passage.words
        if self._size > 2 * _POOL * self._wanted:
            kept = set(map(id, self._best(_POOL * self._wanted)))
            self._passages = {key: each for key, each in self._passages.items() if id(each) in kept}
            self._size = sum(each.words for each in self._passages.values())

    def choose(self) -> list[SelectedPassage]:
        return list(self._best(self._wanted))

    def _best(self, room: int) -> Iterator[SelectedPassage]:
        """A passage's worth only falls, so it is weighed again only when it comes to the top."""
        seen: Counter[str] = Counter()
        passages = list(self._passages.values())
        heapq.heapify(waiting := [(-each.worth(seen), at) for at, each in enumerate(passages)])
        while waiting and room > 0:
            _, at = heapq.heappop(waiting)
            passage, place = passages[at], (-passages[at].worth(seen), at)
            if waiting and place > waiting[0]:
                heapq.heappush(waiting, place)
            elif passage.words <= room:
                room -= passage.words
                seen.update(passage.doubts.keys())
                yield passage


def as_docs(
    passages: list[SelectedPassage], nlp: Language, target: Target, unmarked: Container[str] = ()
) -> list[Doc]:
    """With the model's entities, the text around each, and a note of where it stood.

    In Prodigy, only whole tokens of `nlp` can be marked.
    """
    records = ({"text": each.text, "entities": each.entities} for each in passages)
    source = Source(records, Reading(offsets=Offsets.characters))
    docs = source.read(nlp, scored=True, predicted_column=-1)
    for doc, each in zip(docs, passages, strict=True):
        advice = ". Nothing is marked for you in this one" if each.text in unmarked else ""
        set_note(doc, f"{each.id}, from character {each.start}{advice}")
        context = {"before": each.before, "after": each.after}
        if target == Target.prodigy:  # it shows only what is in "meta"
            set_fields(doc, {"meta": context})
        elif target in (Target.label_studio, Target.doccano):
            set_fields(doc, context)
    return docs
