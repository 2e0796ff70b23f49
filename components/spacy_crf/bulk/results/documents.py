"""A tagged record as tables and pages read it, and what counts as one name."""

import unicodedata
from functools import lru_cache
from typing import Any, NamedTuple

import regex

from ..formats import to_json
from ..records import ENTITIES, ID, text_in

_BROKEN_WORD = regex.compile(r"(?<=\w)(?:\u00ad\s*|[-‐](?:\r\n|[\r\n]))(?=\w)")
_NO_PART_OF_A_KEY = regex.compile(r"\p{Cf}|(?<=\p{L})[-‐‑](?=\p{L})")


class Mention(NamedTuple):
    start: int
    end: int
    label: str
    text: str
    confidence: float | None


class Document(NamedTuple):
    id: str
    text: str
    mentions: list[Mention]  # by their starts, and each before those inside it


def document_of(record: dict[str, Any], text_field: str) -> Document:
    id = record[ID] if isinstance(record[ID], str) else to_json(record[ID])
    return Document(id, text_in(record, text_field), [Mention(**e) for e in record[ENTITIES]])


@lru_cache(10_000)
def name_in(text: str) -> tuple[str, str]:
    """A key that all spellings of a name share, and this spelling on one line.

    A hyphen at a line's end may or may not belong to the name, so the key has none.
    """
    joined = _BROKEN_WORD.sub(lambda gap: "" if gap[0][0] == "\u00ad" else "-", text)
    spelling = " ".join(joined.split())
    key = unicodedata.normalize("NFKC", spelling).casefold().replace("’", "'")
    return _NO_PART_OF_A_KEY.sub("", key), spelling
