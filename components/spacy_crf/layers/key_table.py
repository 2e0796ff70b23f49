import numpy as np

# Odd, so no two keys become one. It spreads the small numbers that spaCy gives its symbols.
_SPREAD = np.uint64(0x9E3779B97F4A7C15)


class KeyTable:
    """Finds the places of many keys at once, with few cache misses and no Python object a key.

    Hashes are evenly spread, so a key's first bits say within a few entries where it is sorted.
    """

    def __init__(self, keys: np.ndarray):
        spread, n_bits = keys * _SPREAD, len(keys).bit_length() + 1
        order, self._shift = spread.argsort(), np.uint64(64 - n_bits)
        sizes = np.bincount((spread >> self._shift).view(np.int64), minlength=2**n_bits)
        self._firsts = (sizes.cumsum() - sizes).astype(np.int32)
        # Filled up, so that every bucket has as many entries after it as the largest holds.
        room = sizes.max() + 1
        self._places = np.append(order, [-1] * room).astype(np.int32)
        spread = np.append(spread[order], np.zeros(room, np.uint64))
        self._nearby = np.lib.stride_tricks.sliding_window_view(spread, room)

    def places_of(self, keys: np.ndarray) -> np.ndarray:
        """In the list that the table was made of, or -1."""
        spread = keys * _SPREAD
        firsts = self._firsts[spread >> self._shift]
        asked, offsets = (self._nearby[firsts] == spread[:, None]).nonzero()
        places = np.full(len(keys), -1, np.int32)
        # The highest, since key 0 also matches the filling.
        np.maximum.at(places, asked, self._places[firsts[asked] + offsets])
        return places
