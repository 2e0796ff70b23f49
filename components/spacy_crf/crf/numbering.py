import numpy as np

from .. import kernels


class Numbering:
    """Numbers up to `capacity` distinct 64-bit integers, in the order in which it meets them."""

    def __init__(self, capacity: int):
        self._values, self._size = np.empty(capacity, np.int64), np.zeros(1, np.int64)
        self._numbers: dict[int, int] = {}
        self.slots = np.zeros(2 << capacity.bit_length(), np.uint32) if kernels.level else None

    def __len__(self) -> int:
        return self._size.item()

    @property
    def values(self) -> np.ndarray:
        return self._values[: len(self)]

    def has_room_for(self, n_values: int) -> bool:
        return len(self) + n_values <= len(self._values)

    def number(self, values: np.ndarray) -> np.ndarray:
        if not self.has_room_for(len(values)):
            raise ValueError("There may be more values than the capacity.")
        values = values.astype(np.int64, order="C")
        if self.slots is not None:
            numbers = np.empty_like(values)
            arguments = values, numbers, self._values, self._size, self.slots
            kernels.run(kernels.Kernel.NUMBER, *arguments)
            return numbers
        known = self._numbers
        numbers = np.array([known.setdefault(v, len(known)) for v in values.tolist()], np.int64)
        self._values[numbers], self._size[0] = values, len(known)
        return numbers


def distinct(values: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The distinct values, and the place of each value among them."""
    numbering = Numbering(len(values))
    places = numbering.number(values)
    return numbering.values, places
