"""Entities' edges inside words. A tool without tokens is told of them, or they would come back
looking like slips of the mouse."""

import regex
from spacy.tokens import Doc

from ..entities import entities_of
from ..text.scripts import has_unspaced

_IN_A_WORD = regex.compile(r"(?<=[\p{L}\p{N}\p{M}\p{Cf}])[\p{L}\p{N}\p{M}\p{Cf}]")


def is_inside_a_word(text: str, at: int) -> bool:
    """In a script without spaces, nothing shows where a word ends."""
    return bool(_IN_A_WORD.match(text, at)) and not has_unspaced(text[at - 1 : at + 1])


def inner_edges(doc: Doc) -> list[int]:
    text, edges = doc.text, {at for e in entities_of(doc) for at in (e.start_char, e.end_char)}
    return sorted(at for at in edges if is_inside_a_word(text, at))
