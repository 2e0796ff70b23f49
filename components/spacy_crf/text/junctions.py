"""Describes the place between two characters of a word, where an entity may start or end."""

import functools

import regex

from .scripts import UNSPACED
from .units import KATAKANA

LONGEST_PART = 30
# A word may end after any of these scripts' letters.
SYLLABLES = {"unspaced", "katakana", "hangul"}
_KINDS = regex.compile(
    rf"""(?P<digit>\d) | (?P<mark>[\p{{M}}\u200c\u200d]) | (?P<upper>[\p{{Lu}}\p{{Lt}}])
       | (?P<lower>\p{{Ll}}) | (?P<katakana>[{KATAKANA}]) | (?P<unspaced>[{UNSPACED}])
       | (?P<hangul>\p{{Hangul}}) | (?P<letter>\p{{L}})""",
    regex.VERBOSE,
)
WORD = regex.compile(rf"[{KATAKANA}][{KATAKANA}\p{{M}}]*|[^\W{KATAKANA}{UNSPACED}]+")


@functools.lru_cache(maxsize=10_000)
def _kind(character: str) -> str:
    return match.lastgroup or "" if (match := _KINDS.match(character)) else character


def junction(text: str, at: int) -> tuple[str, str]:
    """The kinds of character on its two sides. Each mark of punctuation is a kind of its own."""
    before = at - 1
    while before > max(at - 4, 0) and _kind(text[before]) == "mark":
        before -= 1
    left, right = _kind(text[before]), _kind(text[at])
    if (left, right) == ("upper", "lower") and not text[before - 1 : before].isupper():
        return right, right  # "Ajax" has no seam, and "PSVfans" has
    return left, right


def is_seam(kinds: tuple[str, str]) -> bool:
    """Whether the writing changes there, as in "2x|50mg" and "Ajax|-fans"."""
    return kinds[0] != kinds[1] and kinds[1] != "mark"


def parts_at(text: str, at: int) -> tuple[str, str]:
    """The two parts of the word that lies around it, or two empty strings."""
    low, high = max(at - LONGEST_PART - 1, 0), at + LONGEST_PART + 1
    for word in WORD.finditer(text, low, high):
        if word.start() < at < word.end() and len(word[0]) <= LONGEST_PART:
            return text[word.start() : at], text[at : word.end()]
    return "", ""
