"""The bootstrap and the paired test, over documents.

Documents with equal counts are interchangeable, so we draw how many of each sort a sample holds.
That is the same as drawing documents, and stays quick with a million of them.
"""

from collections.abc import Iterator

import numpy as np

from .corpus import Corpus, Entity
from .scores import MEASURES, Scores, correctness

SAMPLES = 2_000
PERMUTATIONS = 10_000
LEVEL = 0.95
_BATCH = 200  # samples drawn at once, which bounds memory
_FEW_UNITS = 10


def units_of(gold: Corpus) -> tuple[str, np.ndarray]:
    if len(gold.documents) > 1:
        return "documents", gold.documents
    return "sentences", gold.sentences


def interval_notes(gold: Corpus) -> Iterator[str]:
    unit, parts = units_of(gold)
    if len(parts) < _FEW_UNITS:
        yield f"Too few {unit} ({len(parts)}) for the interval to be trusted."
    elif unit == "sentences":
        yield "The data is one document, so the interval is over sentences and may be too narrow."


def count_by_unit(gold: Corpus, predicted: list[Entity]) -> np.ndarray:
    """A row for each unit: its correct, predicted and gold entities."""
    parts = units_of(gold)[1]
    found = gold.part_of(predicted, parts)
    columns = (
        found[correctness(predicted, gold.entities)],
        found,
        gold.part_of(gold.entities, parts),
    )
    return np.stack([np.bincount(column, minlength=len(parts)) for column in columns], axis=1)


def interval(counts: np.ndarray, seed: int) -> Scores:
    return _percentiles(_measures(_bootstrap(counts, seed)))


def difference_interval(first: np.ndarray, second: np.ndarray, seed: int) -> Scores:
    """The interval of `second` minus `first`, both scored on the same samples."""
    totals = _bootstrap(np.hstack([first, second]), seed)
    return _percentiles(_measures(totals[:, 3:]) - _measures(totals[:, :3]))


def paired_p_value(first: np.ndarray, second: np.ndarray, seed: int) -> float:
    """How often F1 differs this much when each unit's two outputs swap places at random."""
    random = np.random.default_rng(seed)
    gains, repeats = np.unique(second - first, axis=0, return_counts=True)

    def gap(moved: np.ndarray) -> np.ndarray:
        scores = _measures(second.sum(axis=0) - moved) - _measures(first.sum(axis=0) + moved)
        return np.abs(scores[:, MEASURES.index("f1")])

    observed = gap(np.zeros((1, 3)))[0]
    as_large = sum(
        (
            gap(random.binomial(repeats, 0.5, (_BATCH, len(repeats))) @ gains) > observed - 1e-12
        ).sum()
        for _ in range(PERMUTATIONS // _BATCH)
    )
    return float((as_large + 1) / (PERMUTATIONS + 1))


def _bootstrap(counts: np.ndarray, seed: int) -> np.ndarray:
    if not len(counts):
        return np.zeros((1, counts.shape[1]))
    random = np.random.default_rng(seed)
    rows, repeats = np.unique(counts, axis=0, return_counts=True)
    return np.concatenate(
        [
            random.multinomial(len(counts), repeats / len(counts), _BATCH) @ rows
            for _ in range(SAMPLES // _BATCH)
        ]
    )


def _measures(totals: np.ndarray) -> np.ndarray:
    correct, predicted, gold = totals.T
    wholes = np.stack([predicted, gold, (predicted + gold) / 2], axis=1)
    return np.divide(correct[:, None], wholes, out=np.zeros(wholes.shape), where=wholes > 0)


def _percentiles(samples: np.ndarray) -> Scores:
    bounds = np.quantile(samples, [(1 - LEVEL) / 2, (1 + LEVEL) / 2], axis=0)
    return dict(zip(MEASURES, bounds.T.tolist(), strict=True))
