"""Cuts Latin-script text as the CoNLL corpora are cut, however it is typed."""

import re
from collections.abc import Iterable

from .words import APOSTROPHES, HYPHENS, SOFT_HYPHEN

_ACCENTS = "\u0300-\u036f"
_INVISIBLE = "\u00ad\u200b-\u200f\u2060\ufeff"
_APOSTROPHE = f"[{APOSTROPHES}]"
_HYPHEN = f"[{HYPHENS}]"
_LETTER = rf"[^\W\d_][{_ACCENTS}]*"
_INITIAL = rf"{_LETTER}\.(?!\.)(?:{_HYPHEN}(?={_LETTER}\.))?"
_RUN = rf"\w[\w{_ACCENTS}]*"
_JOINER = "|".join(
    [
        f"{_HYPHEN}{_APOSTROPHE}?",
        f"{_APOSTROPHE}{_HYPHEN}?",
        f"[{_INVISIBLE}]+",
        r"(?<=\d)[,:](?=\d)",
        rf"\.(?![A-ZÀ-Þ][{_ACCENTS}]*[a-zß-ÿ])",  # "Amazon.com", but not a missing space
    ]
)
_MORE = rf"(?:(?:{_JOINER}){_RUN})*(?:{_HYPHEN}(?=,|$)|{SOFT_HYPHEN}$)?"


def token_pattern(abbreviations: Iterable[str]) -> re.Pattern[str]:
    stems = "|".join(re.escape(word.removesuffix(".")) for word in abbreviations) or "(?!)"
    alternatives = [
        r"\w+$",  # most words, at once
        rf"(?i:https?://|www\.)\S*[\w{_ACCENTS}/=#]",
        rf"[\w{_ACCENTS}.+-]{{1,64}}@[\w{_ACCENTS}-]+(?:\.[\w{_ACCENTS}-]+)+",
        rf"(?i:{stems})\.(?!\.)(?:{_HYPHEN}{_RUN}{_MORE})?",
        # Initials. The last of several may lack its stop: "U.S.A". "C&A." has none.
        rf"(?<!&)(?:{_INITIAL})+(?:(?<=\.[A-Za-z]\.)[A-Za-z](?![\w{_ACCENTS}]))?(?:{_HYPHEN}{_RUN})*",
        # 's and '98, but not the quote that opens 'S&P or 'M. Maes.
        rf"{_APOSTROPHE}(?:[stnkm]|[STNKM](?![.&])|\d\d)(?![\w{_ACCENTS}{APOSTROPHES}]){_MORE}",
        "[0-9#*]\ufe0f?\u20e3",
        _RUN + _MORE,
        rf"\.+|[!?]+|-+|,,|{_APOSTROPHE}{{2}}",
        rf"\S[{_ACCENTS}]*",
    ]
    return re.compile("|".join(alternatives))
