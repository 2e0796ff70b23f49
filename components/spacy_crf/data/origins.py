"""Where a Doc came from, its record's other fields, and a note for its annotator.

A DocBin keeps them all.
"""

import json
from bisect import bisect_right
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Any

from spacy.tokens import Doc

from .notes import Place

_ORIGIN, _NOTE, _FIELDS = "spacy_crf.origin", "spacy_crf.note", "spacy_crf.fields"
_OFFERED = "spacy_crf.offered"


def set_origin(doc: Doc, place: Place, lines: Iterable[int] = ()) -> Doc:
    """`lines` has each token's. Only the file's name is kept, as a corpus may be shared."""
    if isinstance(place.path, Path):
        named = place._replace(path=place.path.name.encode(errors="replace").decode())
        doc.user_data[_ORIGIN] = {"place": str(named)} | _jumps(lines)
    return doc


def _jumps(lines: Iterable[int]) -> dict[str, list[int]]:
    tokens, numbers, last = [], [], None
    for token, line in enumerate(lines):
        if last is None or line != last + 1:  # the others follow from the one before
            tokens.append(token)
            numbers.append(line)
        last = line
    return {"tokens": tokens, "lines": numbers}


def carry_origin(doc: Doc, part: Doc, tokens: Iterable[int]) -> Doc:
    """To a Doc of these of its tokens."""
    kept = _ORIGIN, _NOTE, _FIELDS, _OFFERED
    part.user_data = {key: doc.user_data[key] for key in kept if key in doc.user_data}
    if (origin := origin_of(doc)) and origin["tokens"]:
        part.user_data[_ORIGIN] = origin | _jumps(_line_of(origin, token) for token in tokens)
    return part


def origin_of(doc: Doc) -> dict[str, Any] | None:
    return doc.user_data.get(_ORIGIN)


def place_in(origin: dict[str, Any], token: int) -> str:
    if not origin["tokens"]:
        return f"{origin['place']}, token {token + 1}"
    return f"{origin['place']}, line {_line_of(origin, token)}"


def _line_of(origin: dict[str, Any], token: int) -> int:
    at = bisect_right(origin["tokens"], token) - 1
    return origin["lines"][at] + token - origin["tokens"][at]


def set_fields(doc: Doc, fields: Mapping[str, Any]) -> Doc:
    """As JSON, since a DocBin cannot hold all that a record may."""
    if fields:
        doc.user_data[_FIELDS] = json.dumps(dict(fields), default=str, skipkeys=True)
    return doc


def fields_in(doc: Doc) -> dict[str, Any]:
    return json.loads(doc.user_data.get(_FIELDS, "{}"))


def mark_offered(doc: Doc) -> Doc:
    """A passage of a round, which was annotated for all the labels of its model."""
    doc.user_data[_OFFERED] = True
    return doc


def was_offered(doc: Doc) -> bool:
    return _OFFERED in doc.user_data


def set_note(doc: Doc, note: str) -> Doc:
    doc.user_data[_NOTE] = note
    return doc


def note_of(doc: Doc) -> dict[str, str]:
    """As the field of a record."""
    return {"note": doc.user_data[_NOTE]} if _NOTE in doc.user_data else {}
