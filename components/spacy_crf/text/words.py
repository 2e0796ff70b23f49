"""What a token is to the model: its clean spelling and its part in the text."""

import html
import re
import unicodedata
from enum import IntEnum
from html.entities import html5
from typing import NamedTuple

import regex


class Kind(IntEnum):
    WORD = 0
    OPEN_COMPOUND = 1  # "Noord-", or a word with a soft hyphen: it may go on in the next line
    STOP = 2
    COMMA = 3
    CLOSING_BRACKET = 4
    QUOTE = 5
    EMOJI = 6
    URL = 7
    SPACE = 8  # or any other token that cannot be seen
    LINE_BREAK = 9
    BLANK_LINE = 10
    # These two are the tokenizer's word, and no text's.
    MARKUP = 11
    BORDER = 12  # markup that ends a sentence


class Word(NamedTuple):
    form: str
    kind: Kind


MAX_FORM_LENGTH = 100
APOSTROPHES = "'‘’‚‛ʼ´`′"
HYPHENS = "-‐‑‒–−"
SOFT_HYPHEN = "\u00ad"
# Text from a PDF may have this for a ligature. The likeliest comes first.
LOST_LIGATURE, LIGATURES = "\x00", ("fi", "ff", "fl", "ffi", "ft", "tt", "ti")
REFERENCE = re.compile(r"&(?:[A-Za-z][A-Za-z0-9]{1,31}|#[0-9]{1,7}|#[xX][0-9A-Fa-f]{1,6});")

_PLAIN_PUNCTUATION = str.maketrans(
    dict.fromkeys(APOSTROPHES + "‹›", "'")
    | dict.fromkeys("“”„‟«»″", '"')
    | dict.fromkeys(HYPHENS + "—―", "-")
)
_TYPED_PUNCTUATION = {"--": "-", "---": "-", "''": '"', ",,": '"'}
_INVISIBLE = regex.compile(r"[\s\p{Cc}\p{Default_Ignorable_Code_Point}]")
_BEFORE_A_SMALL_LETTER = regex.compile(rf"{LOST_LIGATURE}(?=\p{{Ll}})")
_LINE_BREAK = regex.compile(r"\r\n|[\n\r\v\x85\u2028]")
_KINDS = regex.compile(
    r"""(?P<STOP>[.!?。؟।]+)
      | (?P<COMMA>[,;:])
      | (?P<CLOSING_BRACKET>[)\]}])
      | (?P<QUOTE>["'])
      | (?P<URL>(?i:https?://|www\.).+ | [\w.+-]+@[\w-]+\.[\w.-]+)
      | (?P<OPEN_COMPOUND>.*\w-)""",
    regex.VERBOSE,
)
_EMOJI = regex.compile(
    r"(?:[\p{Extended_Pictographic}\p{Emoji_Modifier}\p{Regional_Indicator}]|[\d#*]?\u20e3)+"
)


def decoded(reference: str) -> str:
    """The character that a match of REFERENCE stands for, or the match itself."""
    character = html.unescape(reference)
    is_known = reference[1] == "#" or reference[1:] in html5
    return character if is_known and len(character) == 1 else reference


def is_plain(text: str) -> bool:
    """Whether it is a word that is its own form, as most are."""
    return text.isalnum() and text.isascii() and len(text) <= MAX_FORM_LENGTH


def describe(text: str) -> Word:
    """Give every way to type a token the same form, so that the model sees no difference."""
    if "&" in text:
        text = REFERENCE.sub(lambda match: decoded(match[0]), text)
    if len(text) > MAX_FORM_LENGTH:
        text = text[: MAX_FORM_LENGTH // 2] + text[-MAX_FORM_LENGTH // 2 :]
    if is_plain(text):
        return Word(text, Kind.WORD)
    if LOST_LIGATURE in text:
        text = _BEFORE_A_SMALL_LETTER.sub(LIGATURES[0], text)
    visible = _INVISIBLE.sub("", text)
    if not visible:
        return Word("", _space_kind(text))
    if _EMOJI.fullmatch(visible):
        return Word(visible, Kind.EMOJI)
    # NFKC takes some of these marks apart, and gives others.
    form = unicodedata.normalize("NFKC", visible.translate(_PLAIN_PUNCTUATION))
    form = form.translate(_PLAIN_PUNCTUATION)
    form = _TYPED_PUNCTUATION.get(form, form)
    if text.endswith(SOFT_HYPHEN) and form[-1].isalpha():
        return Word(form, Kind.OPEN_COMPOUND)
    match = _KINDS.fullmatch(form)
    return Word(form, Kind[match.lastgroup] if match and match.lastgroup else Kind.WORD)


def _space_kind(text: str) -> Kind:
    breaks = len(_LINE_BREAK.findall(text))
    if breaks > 1 or "\u2029" in text or "\f" in text:
        return Kind.BLANK_LINE
    return Kind.LINE_BREAK if breaks else Kind.SPACE
