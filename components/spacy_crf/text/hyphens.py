"""A word that a hyphen cuts in two at the end of a line."""

from spacy.strings import hash_string
from spacy.vectors import Vectors

_SHORTEST_WORD = 4  # a vector table has nearly every shorter string


def rejoined(head: str, tail: str, is_stop_word: bool, vectors: Vectors) -> str | None:
    """The word, with a compound's hyphen and without a typesetter's. Only vectors can tell which.

    None for two words, as in "Oost- en West-Vlaanderen".
    """

    def is_known(word: str) -> bool:
        return len(word) >= _SHORTEST_WORD and hash_string(word) in vectors.key2row

    stem = head.removesuffix("-")
    if is_stop_word:
        return stem + tail if is_known(stem + tail) and not is_known(stem) else None
    if not (vectors.key2row and stem[-1:].islower() and tail[:1].islower()):
        return head + tail
    is_compound = is_known(head + tail) or (is_known(tail) and not is_known(stem + tail))
    return head + tail if is_compound else stem + tail
