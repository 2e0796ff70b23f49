"""Where in its file a Doc came from, and a note for its annotator. A DocBin keeps both."""

from bisect import bisect_right
from collections.abc import Iterable
from pathlib import Path
from typing import Any

from spacy.tokens import Doc

from .notes import Place

_ORIGIN, _NOTE = "spacy_crf.origin", "spacy_crf.note"


def set_origin(doc: Doc, place: Place, lines: Iterable[int] = ()) -> Doc:
    """`lines` has each token's. Only the file's name is kept, as a corpus may be shared."""
    tokens, numbers, last = [], [], None
    for token, line in enumerate(lines):
        if last is None or line != last + 1:  # the others follow from the one before
            tokens.append(token)
            numbers.append(line)
        last = line
    if isinstance(place.path, Path):
        named = place._replace(path=place.path.name.encode(errors="replace").decode())
        doc.user_data[_ORIGIN] = {"place": str(named), "tokens": tokens, "lines": numbers}
    return doc


def origin_of(doc: Doc) -> dict[str, Any] | None:
    return doc.user_data.get(_ORIGIN)


def place_in(origin: dict[str, Any], token: int) -> str:
    if not origin["tokens"]:
        return f"{origin['place']}, token {token + 1}"
    at = bisect_right(origin["tokens"], token) - 1
    return f"{origin['place']}, line {origin['lines'][at] + token - origin['tokens'][at]}"


def set_note(doc: Doc, note: str) -> Doc:
    doc.user_data[_NOTE] = note
    return doc


def note_of(doc: Doc) -> dict[str, str]:
    """As the field of a record."""
    return {"note": doc.user_data[_NOTE]} if _NOTE in doc.user_data else {}
