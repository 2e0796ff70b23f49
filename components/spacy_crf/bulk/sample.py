"""Draws passages from raw text of any size."""

import heapq
import random
import re
from collections.abc import Iterator, Sequence

from ..outputs import say
from .chunks import read_chunks
from .records import ReadOptions, Reject
from .sources import TextSource

_PASSAGE = 5000  # characters
_ENCODING_ADVICE = re.compile(r"(set|pass|it needs) --encoding.*")


def sample_passages(
    sources: Sequence[TextSource], options: ReadOptions, most_bytes: int
) -> tuple[list[str], bool]:
    """Distinct ones, in the order of the files, and whether they are all. Bytes are counted since
    they cost a model about as much in any script."""
    kept: list[tuple[float, int, str]] = []
    chance, known, size, is_all = random.Random(0), set(), 0, True
    for number, passage in enumerate(_passages_of(sources, options)):
        if passage not in known:
            known.add(passage)
            heapq.heappush(kept, (chance.random(), number, passage))
            size += len(passage.encode())
        while size > most_bytes:
            known.remove(dropped := heapq.heappop(kept)[2])
            size, is_all = size - len(dropped.encode()), False
    return [passage for _, _, passage in sorted(kept, key=lambda each: each[1])], is_all


def _passages_of(sources: Sequence[TextSource], options: ReadOptions) -> Iterator[str]:
    first: Reject | None = None
    count = 0
    for chunk in read_chunks(sources, options):
        first, count = first or next(iter(chunk.rejects), None), count + len(chunk.rejects)
        for record in chunk.records:
            yield from filter(str.strip, _cut(record.text))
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
