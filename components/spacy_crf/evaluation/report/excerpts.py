"""Each error in its sentence, as the data that the page's script draws."""

from bisect import bisect_left, bisect_right
from collections import deque
from collections.abc import Sequence
from itertools import accumulate
from typing import Any

import numpy as np

from ..corpus import Corpus, Entity
from ..mistakes import Mistake

# These keep the page linear in the errors, however long a sentence or an entity is.
_WHOLE_SENTENCE = 80  # tokens
_CONTEXT = 20
_MAX_CHARACTERS = 2_000
_DEEPEST = 20

Piece = str | tuple[list, tuple[int, int, str]]  # text, or the pieces in an entity and its key


def error_data(
    gold: Corpus, predicted: list[Entity], rated: Sequence[tuple[Any, Mistake]]
) -> dict[str, Any]:
    excerpts: dict[tuple[int, int], int] = {}
    errors = []
    anchors = [mistake.entities[-1] for _, mistake in rated]
    for (confidence, mistake), window in zip(rated, _windows(gold, anchors), strict=True):
        kind, truth, guess = mistake
        errors.append(
            {
                "kind": kind,
                "gold": truth and truth.key,
                "predicted": guess and guess.key,
                "confidence": confidence
                if confidence is not None and 0 <= confidence <= 1
                else None,
                "place": gold.place(mistake.entities[0].start),
                "excerpt": excerpts.setdefault(window, len(excerpts)),
            }
        )
    sides = _Side(gold.text, gold.entities), _Side(gold.text, predicted)
    return {
        "errors": errors,
        "excerpts": [[side.pieces(*window) for side in sides] for window in excerpts],
    }


def _windows(gold: Corpus, entities: list[Entity]) -> list[tuple[int, int]]:
    """The characters to show for each entity: its sentence, or part of a long one."""
    first, after = gold.token_spans(entities)
    edges = np.append(gold.sentences, len(gold))
    low = edges[np.searchsorted(edges, first, side="right") - 1]
    high = edges[np.searchsorted(edges, after)]
    long = high - low > _WHOLE_SENTENCE
    low = np.where(long, np.maximum(low, first - _CONTEXT), low)
    high = np.minimum(
        np.where(long, np.minimum(high, after + _CONTEXT), high), low + _WHOLE_SENTENCE
    )
    anchors = np.array([entity.start for entity in entities], dtype=np.int64)
    starts = np.maximum(gold.starts[low], anchors - _MAX_CHARACTERS // 2)
    ends = np.minimum(gold.ends[high - 1], starts + _MAX_CHARACTERS)
    return list(zip(starts.tolist(), ends.tolist(), strict=True))


class _Side:
    def __init__(self, text: str, entities: list[Entity]):
        self._text, self._entities = text, entities
        self._reach = list(accumulate((entity.end for entity in entities), max))

    def pieces(self, start: int, end: int) -> list[Piece]:
        after = bisect_left(self._entities, end, key=lambda entity: entity.start)
        return self._nested(
            deque(self._entities[bisect_right(self._reach, start) : after]), start, end
        )

    def _nested(self, waiting: deque[Entity], start: int, end: int, depth: int = 0) -> list[Piece]:
        """An entity that sticks out of another is cut off at that one's end."""
        pieces: list[Piece] = []
        while waiting and waiting[0].start < end and depth < _DEEPEST:
            entity = waiting.popleft()
            if (low := max(entity.start, start)) < (high := min(entity.end, end)):
                inside = self._nested(waiting, low, high, depth + 1)
                pieces += [self._text[start:low], (inside, entity.key)]
                start = high
        return [piece for piece in [*pieces, self._text[start:end]] if piece]
