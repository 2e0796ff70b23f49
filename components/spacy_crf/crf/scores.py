from typing import NamedTuple

import numpy as np

from .schemes import Scheme


class ChainScores(NamedTuple):
    """The log-scores of a linear chain, or their gradient. `-inf` forbids."""

    emissions: np.ndarray  # (rows, tags)
    transitions: np.ndarray  # (previous tag, next tag)
    start: np.ndarray  # (tags,)
    end: np.ndarray  # (tags,)


def legal(scores: ChainScores, scheme: Scheme) -> ChainScores:
    """Forbid every path that the scheme does not allow."""
    return ChainScores(
        scores.emissions,
        np.where(scheme.may_follow, scores.transitions, -np.inf),
        np.where(scheme.may_start, scores.start, -np.inf),
        np.where(scheme.may_end, scores.end, -np.inf),
    )


def restrict(emissions: np.ndarray, permitted: np.ndarray) -> np.ndarray:
    """Leave only the paths that use a permitted tag at each row."""
    return np.where(permitted, emissions, -np.inf)
