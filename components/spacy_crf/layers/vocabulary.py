"""Finds words, and the subwords that spell them, in a pretrained encoder's vocabulary."""

from itertools import chain

import numpy as np
import regex

from .. import kernels
from ..crf.numbering import Numbering
from ..crf.packing import ranges

_HEAD, _TAIL = 28, 12  # the characters of a long word that are read
_LONGEST_PIECE, _WHOLE = 20, 0
_HASH_FACTOR = np.uint64(0xD6E8FEB86659FD93)  # as in the kernel
# As in BERT, no subword reaches past a punctuation mark or a Chinese character.
_PARTS = regex.compile(r"[^\p{Han}\p{P}\p{S}]+|.", regex.DOTALL)


class Vocabulary:
    """A subword that starts a word has a space before it. Of two alike, the first counts."""

    def __init__(self, pieces: list[str]):
        self._is_cased = " A" in pieces or "A" in pieces
        places = [place for place, piece in enumerate(pieces) if piece.strip()]
        self._numbering, self._place_of = Numbering(len(places)), dict[str, int]()
        if self._numbering.slots is None:
            self._place_of = {pieces[place]: place for place in reversed(places)}
            return
        numbers = self._numbering.number(_hashes([pieces[place] for place in places]))
        self._places = np.append(
            np.array(places, np.int64)[np.unique(numbers, return_index=True)[1]], -1
        )

    def find(self, forms: list[str]) -> np.ndarray:
        """The place of each word that is one subword, or -1."""
        return self._read(forms, _WHOLE)[0]

    def cut(self, forms: list[str]) -> tuple[np.ndarray, np.ndarray]:
        """The places of all the words' subwords, and how many each word has.

        It is always the longest that fits. A character that no subword has is passed over, and a
        word with none at all gets -1.
        """
        forms = forms if self._is_cased else list(map(str.lower, forms))
        forms = [f if len(f) <= _HEAD + _TAIL else f[:_HEAD] + f[-_TAIL:] for f in forms]
        parts = [f if f.isascii() and f.isalnum() else " ".join(_PARTS.findall(f)) for f in forms]
        return self._read(parts, _LONGEST_PIECE)

    def _read(self, lines: list[str], longest: int) -> tuple[np.ndarray, np.ndarray]:
        if (slots := self._numbering.slots) is None:
            cuts = [self._cut_line(f" {line}", longest) or [-1] for line in lines]
            return np.fromiter(chain(*cuts), np.int64), np.fromiter(map(len, cuts), np.int64)
        text = _code_points(" " + "\n ".join(lines) + "\n")  # no form holds a control character
        numbers, counts = np.empty(len(text), np.int64), np.empty(len(lines), np.int64)
        arguments = text, self._numbering.values, slots, np.array([longest], np.int64)
        kernels.run(kernels.Kernel.CUT_SUBWORDS, *arguments, numbers, counts)
        return self._places[numbers[: counts.sum()]], counts

    def _cut_line(self, rest: str, longest: int) -> list[int]:
        find, places = self._place_of.get, []
        if longest == _WHOLE:
            return [find(rest, -1)]
        while rest:
            for end in range(min(len(rest), longest), 0, -1):
                if (place := find(rest[:end])) is not None:
                    places.append(place)
                    break
            rest = rest[end:]
        return places


def _code_points(text: str) -> np.ndarray:
    return np.frombuffer(text.encode("utf-32-le"), "<u4").astype(np.uint32, copy=False)


def _hashes(pieces: list[str]) -> np.ndarray:
    lengths = np.fromiter(map(len, pieces), np.int64)
    powers = np.full(lengths.max(), _HASH_FACTOR).cumprod()
    terms = _code_points("".join(pieces)) * powers[ranges(0, lengths)]
    return np.add.reduceat(terms, lengths.cumsum() - lengths).view(np.int64)
