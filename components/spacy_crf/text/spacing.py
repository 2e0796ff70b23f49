"""Where the spaces stood, for data that lists its words."""

from collections.abc import Sequence
from itertools import groupby, pairwise

import regex

from .scripts import has_unspaced

# Whether a space follows each word. None where that is not known.
Spaces = Sequence[bool | None]

_THAI = regex.compile(r"\p{Thai}")
_HANGUL = regex.compile(r"\p{Hangul}")
_FOR_A_SPACE = {"_", "<_>", "<space>"}  # in Thai corpora
_WIDE_PUNCTUATION = regex.compile(r"[[\u3000-\u303f\uff01-\uff65]--\w]|[”’…。།។။]", regex.V1)
_WORD_CHARACTER = regex.compile(r"[\p{L}\p{N}\p{M}]")
_BLANKS = regex.compile(r"\s*")
_LOOK_AHEAD = 40  # characters


def with_space_tokens(words: list[str]) -> list[str]:
    """One sentence's."""
    if _FOR_A_SPACE.isdisjoint(words) or not any(map(_THAI.search, words)):
        return words
    return [" " if word in _FOR_A_SPACE else word for word in words]


def spaces_in(text: str, words: Sequence[str]) -> list[bool | None]:
    """As the text of their sentence shows them. It lacks some words, as "del" does "de"."""
    extents, at = [], 0
    for word in words:
        first = _BLANKS.match(text, at).end()  # type: ignore[union-attr]
        start = text.find(word, at, first + len(word) + _LOOK_AHEAD)
        extents.append(None if start < 0 else (start, at := start + len(word)))
    gaps = (one and two and text[one[1] : two[0]] for one, two in pairwise(extents))
    return [*(None if gap is None or gap.strip() else bool(gap) for gap in gaps), None]


def spaces_of(
    sentences: Sequence[Sequence[str]], given: Sequence[Spaces | None] = ()
) -> list[bool] | None:
    """For the words of one Doc. None if neither what is `given` nor the script tells anything."""
    words = [word for sentence in sentences for word in sentence]
    if not (any(given) or " " in words or has_unspaced("".join(words))):
        return None
    # A stray one is spaCy's token for a second space.
    lists_spaces = " " in words and all(len(word) == 1 for word in words)
    lists_spaces |= words.count(" ") >= max(len(words) / 3, 2)
    of_the_doc = _is_unspaced(words)
    kinds = [lists_spaces or _is_unspaced(sentence, bool(of_the_doc)) for sentence in sentences]
    if not (any(given) or any(kinds)):
        return None
    lists_spaces |= bool(of_the_doc) and " " in words and any(map(_THAI.search, words))
    spaces: list[bool] = []
    for at, (sentence, is_unspaced) in enumerate(zip(sentences, kinds, strict=True)):
        guessed = [True] * len(sentence)
        if is_unspaced:
            guessed = [False] * len(sentence) if lists_spaces else _in_unspaced_text(sentence)
            # Where no mark shows that a sentence has ended, only a space can.
            guessed[-1] = not (sentence[-1].isspace() or _WIDE_PUNCTUATION.match(sentence[-1][-1]))
        guessed[-1] &= at < len(sentences) - 1
        known = (given[at] if given else None) or guessed
        spaces += [own if one is None else one for one, own in zip(known, guessed, strict=True)]
    return spaces


def _is_unspaced(words: Sequence[str], otherwise: bool = False) -> bool:
    """An English sentence may quote a Chinese word, and a Chinese one an English title."""
    n_unspaced = sum(min(len(word), 2) for word in words if has_unspaced(word))
    others = (word for word in words if word[0].isalpha() and not has_unspaced(word))
    n_others = sum(1 if single else len(list(run)) for single, run in groupby(others, _is_single))
    n_others += sum(map(bool, map(_HANGUL.match, words)))  # Korean has spaces around Han too
    if otherwise:
        return n_unspaced > 0 or all(map(_is_single, words)) or n_others == 0
    return n_unspaced > n_others


def _is_single(word: str) -> bool:
    return len(word) == 1


def _in_unspaced_text(words: Sequence[str]) -> list[bool]:
    """Only foreign words are set apart, unless they too come a character at a time."""
    is_foreign = [not has_unspaced(word) and bool(_WORD_CHARACTER.search(word)) for word in words]
    spaces = [False] * len(words)
    for at, (word, following) in enumerate(pairwise(words)):
        if is_foreign[at + 1] and not (_is_single(word) and _is_single(following)):
            spaces[at] = is_foreign[at]
        if word in ",;" and at and len(following) > 1 and following.isalpha():
            spaces[at] = is_foreign[at - 1] and is_foreign[at + 1]
    return spaces
