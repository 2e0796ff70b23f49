"""Each error in its sentence, as the data that the page's script draws."""

from bisect import bisect_left, bisect_right
from typing import Any

import numpy as np

from ..analysis import Analysis
from ..corpus import Corpus, Entity

# These keep the page linear in the errors, however long a sentence or an entity is.
_WHOLE_SENTENCE = 80  # tokens
_CONTEXT = 20
_MAX_CHARACTERS = 2_000

Piece = tuple[str] | tuple[str, str, int]  # text, or an entity's text, label and offset


def error_data(analysis: Analysis) -> dict[str, Any]:
    gold = analysis.gold
    excerpts: dict[tuple[int, int], int] = {}
    errors = []
    anchors = [mistake.entities[-1] for mistake in analysis.mistakes]
    for mistake, window in zip(analysis.mistakes, _windows(gold, anchors), strict=True):
        kind, truth, guess = mistake
        confidence = guess.confidence if guess else None
        errors.append(
            {
                "kind": kind,
                "gold": truth and (truth.start, truth.label),
                "predicted": guess and (guess.start, guess.label),
                "confidence": confidence
                if confidence is not None and 0 <= confidence <= 1
                else None,
                "place": gold.place(mistake.entities[0].start),
                "excerpt": excerpts.setdefault(window, len(excerpts)),
            }
        )
    sides = gold.entities, analysis.predicted
    return {
        "errors": errors,
        "excerpts": [[_pieces(gold.text, side, *window) for side in sides] for window in excerpts],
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


def _pieces(text: str, entities: list[Entity], start: int, end: int) -> list[Piece]:
    first = bisect_right(entities, start, key=lambda entity: entity.end)
    after = bisect_left(entities, end, key=lambda entity: entity.start)
    pieces: list[Piece] = []
    for entity in entities[first:after]:
        low, high = max(entity.start, start), min(entity.end, end)
        pieces += [(text[start:low],), (text[low:high], entity.label, entity.start)]
        start = high
    return [piece for piece in [*pieces, (text[start:end],)] if piece[0]]
