"""The scripts that put no space between words."""

import regex

_SCRIPTS = [
    "Han",
    "Hiragana",
    "Katakana",
    "Bopomofo",
    "Yi",
    "Thai",
    "Lao",
    "Khmer",
    "Myanmar",
    "Tibetan",
]
# Signs that Unicode gives to no one script: the dots and length marks of kana, and their voicing.
_SHARED = "\u3006\u3031-\u3035\u3099-\u309c\u30a0\u30fb\u30fc\uff65\uff70\uff9e\uff9f"
UNSPACED = "".join(rf"\p{{{name}}}" for name in _SCRIPTS) + _SHARED  # for a class of `regex`
_UNSPACED = regex.compile(f"[{UNSPACED}]")


def has_unspaced(text: str) -> bool:
    """Whether a character of it is of such a script. Korean has spaces, so Hangul is not."""
    return not text.isascii() and _UNSPACED.search(text) is not None
