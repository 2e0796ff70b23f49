"""A labelled corpus as one string, so that any two tokenisations of it can be compared."""

import unicodedata
from bisect import bisect_right
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import pairwise
from typing import NamedTuple

import numpy as np
from spacy.tokens import Doc

from ..data.origins import origin_of, place_in
from ..entities import entities_of, group_of, outermost, unknown_tokens
from ..text.units import trimmed


class Entity(NamedTuple):
    """Characters `start` to `end` of a corpus's text."""

    start: int
    end: int
    label: str
    confidence: float | None = None

    @property
    def key(self) -> tuple[int, int, str]:
        return self[:3]


@dataclass(frozen=True)
class Corpus:
    name: str
    text: str
    starts: np.ndarray  # each token's first character; whitespace is not a token
    ends: np.ndarray
    sentences: np.ndarray  # each sentence's first token
    documents: np.ndarray  # each document's first token
    entities: list[Entity]  # by their starts, and each before those inside it
    unknown: np.ndarray  # marks the tokens that nobody labelled
    # For each document, its first character and where in a file it came from, if that is known.
    origins: Sequence[tuple[int, dict | None]] = ()
    numbers: np.ndarray | None = None  # each token's, in its Doc
    # What only a column file has:
    lines: np.ndarray | None = None
    tags: list[str] | None = None
    scheme: str | None = None
    malformed: frozenset[Entity] = frozenset()  # entities whose tags break the scheme

    @classmethod
    def from_docs(cls, docs: Iterable[Doc], name: str) -> "Corpus":
        texts, ends, unknown, sentences, documents = [], [], [], [], []
        starts: list[int] = []
        entities: list[Entity] = []
        offset, origins, numbers = 0, [], []
        for doc in docs:
            documents.append(len(starts))
            origins.append((offset, origin_of(doc)))
            is_unknown = unknown_tokens(doc).tolist()
            for token in doc:
                if token.is_sent_start:
                    sentences.append(len(starts))
                if not token.text.isspace():
                    starts.append(offset + token.idx)
                    ends.append(offset + token.idx + len(token))
                    numbers.append(token.i)
                    unknown.append(is_unknown[token.i])
            entities.extend(_entities_of(doc, offset))
            texts.append(doc.text)
            offset += len(texts[-1]) + 1
        return cls(
            name,
            "\n".join(texts),
            np.array(starts, dtype=np.int64),
            np.array(ends, dtype=np.int64),
            _non_empty(sentences + documents, len(starts)),
            _non_empty(documents, len(starts)),
            entities,
            np.array(unknown, dtype=bool),
            origins,
            np.array(numbers, dtype=np.int64),
        )

    def __len__(self) -> int:
        return len(self.starts)

    @property
    def has_chunks(self) -> bool:
        """False for tags such as parts of speech, which make each token an entity of its own."""
        return self.tags is None or self.scheme is not None

    @cached_property
    def words(self) -> list[str]:
        bounds = zip(self.starts.tolist(), self.ends.tolist(), strict=True)
        return [self.text[start:end] for start, end in bounds]

    def strict(self) -> "Corpus":
        """The corpus without its malformed entities."""
        return replace(self, entities=[e for e in self.entities if e not in self.malformed])

    def token_spans(self, entities: list[Entity]) -> tuple[np.ndarray, np.ndarray]:
        """The first token that each entity touches, and the one after its last."""
        first = np.searchsorted(self.ends, [entity.start for entity in entities], side="right")
        return first, np.searchsorted(self.starts, [entity.end for entity in entities])

    def part_of(self, entities: list[Entity], parts: np.ndarray) -> np.ndarray:
        """The index in `parts` (sentences or documents) where each entity starts."""
        return np.searchsorted(parts, self.token_spans(entities)[0], side="right") - 1

    def sizes(self, parts: np.ndarray) -> np.ndarray:
        return np.diff(parts, append=len(self))

    def quote(self, entity: Entity) -> str:
        return " ".join(self.text[entity.start : entity.end].split())

    def spelling(self, entity: Entity) -> str:
        return spelling(self.text[entity.start : entity.end])

    def place(self, offset: int) -> str:
        """Where a user finds the character at `offset`."""
        token = min(int(np.searchsorted(self.ends, offset, side="right")), len(self) - 1)
        if self.lines is not None:
            return f"line {self.lines[token]}"
        at = bisect_right(self.origins, self.starts[token], key=lambda pair: pair[0]) - 1
        if self.numbers is not None and (origin := self.origins[at][1]):
            return place_in(origin, int(self.numbers[token]))
        document = int(np.searchsorted(self.documents, token, side="right"))
        return f"document {document}, token {token - self.documents[document - 1] + 1}"


def is_flat(entities: list[Entity]) -> bool:
    return all(one.end <= other.start for one, other in pairwise(entities))


def outer_ones(entities: list[Entity]) -> list[Entity]:
    return entities if is_flat(entities) else outermost(entities)


def spelling(text: str) -> str:
    """What stays the same under any tokenisation and Unicode form."""
    return unicodedata.normalize("NFC", "".join(text.split()))


def _entities_of(doc: Doc, offset: int) -> Iterator[Entity]:
    group = group_of(doc)  # that of spancat has its scores beside it
    scores = {} if group is None else dict(zip(group, group.attrs.get("scores", ()), strict=False))
    for span in entities_of(doc):
        start, end = trimmed(text := span.text, 0, len(text))
        if start < end:
            first = offset + span.start_char
            confidence = getattr(span._, "confidence", None)
            confidence = scores.get(span) if confidence is None else confidence
            confidence = None if confidence is None else float(confidence)
            yield Entity(first + start, first + end, span.label_, confidence)


def _non_empty(first_tokens: list[int], n_tokens: int) -> np.ndarray:
    parts = np.unique(np.array(first_tokens, dtype=np.int64))
    return parts[parts < n_tokens]
