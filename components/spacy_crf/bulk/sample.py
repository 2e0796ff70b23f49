"""Draws passages from raw text of any size."""

import heapq
import random
import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from ..outputs import say
from .chunks import read_chunks
from .records import ID, ReadOptions, Reject
from .sources import TextSource

_PASSAGE = 5000  # characters
_ENCODING_ADVICE = re.compile(r"(set|pass|it needs) --encoding.*")


class Excerpt(NamedTuple):
    """Saved as a record, it keeps its place when it is drawn again."""

    id: str  # of its record
    excerpt_from: int  # its first character there
    text: str


def sample_passages(
    sources: Sequence[TextSource], options: ReadOptions, most_bytes: int, seed: int = 0
) -> tuple[list[Excerpt], bool]:
    """Distinct ones, in the order of the files, and whether they are all. Bytes are counted since
    they cost a model about as much in any script."""
    kept: list[tuple[float, int, Excerpt]] = []
    chance, known, size, is_all = random.Random(seed), set(), 0, True
    for number, passage in enumerate(_passages_of(sources, options)):
        if passage.text not in known:
            known.add(passage.text)
            heapq.heappush(kept, (chance.random(), number, passage))
            size += len(passage.text.encode())
        while size > most_bytes:
            known.remove(dropped := heapq.heappop(kept)[2].text)
            size, is_all = size - len(dropped.encode()), False
    return [passage for _, _, passage in sorted(kept, key=lambda each: each[1])], is_all


def _passages_of(sources: Sequence[TextSource], options: ReadOptions) -> Iterator[Excerpt]:
    first: Reject | None = None
    count = 0
    for chunk in read_chunks(sources, options):
        first, count = first or next(iter(chunk.rejects), None), count + len(chunk.rejects)
        for record in chunk.records:
            start = at if isinstance(at := record.fields.get("excerpt_from"), int) else 0
            for text in _cut(record.text):
                if text.strip():
                    yield Excerpt(str(record.fields[ID]), start, text)
                start += len(text)
    if first:
        # The commands that draw a sample have that option for their annotated data.
        first = first._replace(cause=_ENCODING_ADVICE.sub("save the file as UTF-8", first.cause))
        say(f"Records of the text that are left out: {count:,}. The first: {first}")


def _cut(text: str) -> Iterator[str]:
    start = 0
    while len(text) - start > _PASSAGE:
        ends = (
            text.rfind(mark, start + _PASSAGE // 2, start + _PASSAGE) + len(mark)
            for mark in ("\n\n", ". ", "。", "\n", " ")
        )
        end = next((end for end in ends if end > start + 1), start + _PASSAGE)
        yield text[start:end]
        start = end
    yield text[start:]
