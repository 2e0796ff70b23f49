"""What a tokenizer that looks for spaces gets wrong in other scripts."""

import re

import numpy as np
import regex
from spacy.tokens import Doc

from .scripts import UNSPACED

DIRECTION_MARKS = "\u061c\u200e\u200f\u202a\u202b\u202c\u202d\u202e\u2066\u2067\u2068\u2069"
_ZERO_WIDTH = "\u200b\ufeff"
KATAKANA = r"\p{Katakana}ーｰﾞﾟ"
_WIDE_PUNCTUATION = "\u3001-\u303f\u30fb\uff01-\uff0f\uff1a-\uff20\uff3b-\uff40\uff5b-\uff65"

# The least that a word can be. Katakana spells one foreign word at a time, so its runs stay whole.
# A Thai or Lao vowel goes with its consonant, and so does a stacked Khmer or Burmese letter.
UNIT = regex.compile(
    rf"""[{KATAKANA}][{KATAKANA}\p{{M}}]*
       | [เ-ไເ-ໄ]?(?!\d)[{UNSPACED}](?:[\u17d2\u1039]\p{{L}}|[\p{{M}}ะาำๅະາຳ])*
       | [{_WIDE_PUNCTUATION}]""",
    regex.VERBOSE,
)
UNSEEN = regex.compile(rf"[{DIRECTION_MARKS}]+|(?<!\w)[{_ZERO_WIDTH}]|[{_ZERO_WIDTH}](?!\w)")
_SENTENCE_END = re.compile(
    r"""[。｡！？۔॥։།።။។៕๚๛][。｡！？!?]*+ (?P<closing>[」』）】》〉〕］”’"')\]]*+) \s*+
        (?P<next>[「『（【《〈〔［“‘]*+.)?""",
    re.VERBOSE,
)
_GOES_ON = ",;:.!?，、；：。！？"
# After a closing quote, "と" says who spoke, unless it starts a word of its own.
_QUOTES_IN_JAPANESE = re.compile("っ|と(?!ころ|ても|もかく|にかく|りあえず|きどき|うとう)")
# Several times as quick as the patterns above, which find nothing where this does not.
_ANY = re.compile("[\u0589\u061c\u06d4\u0965\u0e00-\u17ff\u200b-\u200f\u202a-\U0003ffff]")
_BLANK = regex.compile(rf"[\s\x1c-\x1f{DIRECTION_MARKS}{_ZERO_WIDTH}]*")
_BLANK_BEFORE = regex.compile(_BLANK.pattern, regex.REVERSE)


def has_other_scripts(text: str) -> bool:
    return not text.isascii() and _ANY.search(text) is not None


def unit_edges(text: str) -> set[int]:
    units = UNIT.finditer(text) if has_other_scripts(text) else ()
    return {edge for unit in units for edge in unit.span()}


def trimmed(text: str, start: int, end: int) -> tuple[int, int]:
    """A span without the whitespace and marks of direction at its ends. It may become empty."""
    start += len(_BLANK.match(text, start, end)[0])  # type: ignore[index]
    return start, end - len(_BLANK_BEFORE.match(text, start, end)[0])  # type: ignore[index]


def mark_sentences(doc: Doc, text: str) -> None:
    """Start one after each of these scripts' stops, and the quotes and brackets that close it."""
    if not (ends := list(_SENTENCE_END.finditer(text))):
        return
    starts, marks = doc.to_array("IDX").astype(np.int64), doc.to_array("SENT_START").view(np.int64)
    for end in ends:
        first, stop = starts.searchsorted([end.start() + 1, end.end()])
        marks[first:stop] = -1
        after = end["next"] or _GOES_ON[0]
        is_quoted = end["closing"] and _QUOTES_IN_JAPANESE.match(text, end.start("next"))
        if after not in _GOES_ON and not is_quoted:
            marks[starts.searchsorted(end.start("next"), "right") - 1] = 1
    doc.from_array(["SENT_START"], marks.view(np.uint64))  # type: ignore[arg-type]
