from collections.abc import Callable

import numpy as np

from .words import Kind

# NumPy compares with a plain number several times as fast as with an enum.
_STOP, _COMMA, _BRACKET, _QUOTE = map(
    int, (Kind.STOP, Kind.COMMA, Kind.CLOSING_BRACKET, Kind.QUOTE)
)


def guess_starts(kinds: np.ndarray, attached: Callable[[], np.ndarray]) -> np.ndarray:
    """The words that follow a full stop and whatever closes with it.

    `attached` marks words with no space before them, which tells a closing quote from an
    opening one. Capitals play no part, so that lower-cased text splits the same way.
    """
    if _STOP not in kinds[:-1].tobytes():
        return np.zeros(0, np.intp)
    stop = kinds == _STOP
    closing = stop | (kinds == _BRACKET) | ((kinds == _QUOTE) & attached())
    position = np.arange(len(kinds))
    last_stop = np.maximum.accumulate(np.where(stop, position, -1))
    last_word = np.maximum.accumulate(np.where(closing, -1, position))
    starts = np.zeros(len(kinds), dtype=bool)
    starts[1:] = (last_stop > last_word)[:-1]
    return (starts & ~closing & (kinds != _COMMA)).nonzero()[0]
