"""One span of a JSON record, under the many names that tools give its offsets and label."""

from collections.abc import Iterable
from typing import Any

from ..errors import InputError
from .annotations import MarkedSpan
from .json_records import fields_of, list_in, quoted, whole_number

_START_KEYS, _END_KEYS = ("start", "start_offset", "begin"), ("end", "end_offset")
_PAIR_KEYS = "span", "offsets", "offset", "position", "pos"
_LABEL_KEYS = "label", "type", "entity_type", "entity_group", "tag", "category", "entity"


def is_accepted(fields: dict[str, Any]) -> bool:
    answer = str(fields.get("answer", "accept")).strip().lower()
    if answer not in ("accept", "reject", "ignore"):
        raise InputError(f"the answer {answer[:60]!r} is not accept, reject or ignore")
    return answer == "accept"


def read_span(span: Any) -> list[MarkedSpan]:
    """One for each label: Label Studio lists them."""
    fields = _fields_of_span(span)
    start, end = (whole_number(_first_of(fields, keys)) for keys in (_START_KEYS, _END_KEYS))
    quote, confidence = fields.get("text"), fields.get("confidence")
    gaps: tuple[tuple[int, int], ...] = ()
    if start is None and (edges := _edges(_first_of(fields, _PAIR_KEYS))):
        start, end, gaps = edges[0], edges[-1], tuple(zip(edges[1:-1:2], edges[2::2], strict=True))
        quote = _first_of(fields, ("text", "name", "mention"))
        quote = " ".join(map(str, quote)) if isinstance(quote, list | tuple) else quote
    if start is None or end is None:
        raise InputError(f"the span {quoted(span)} needs whole numbers for its start and end")
    labels = list_in(fields, "labels") if "labels" in fields else [_first_of(fields, _LABEL_KEYS)]
    if not all(isinstance(label, str) and label.strip() for label in labels):
        raise InputError(f"the span {quoted(span)} needs a name for its label")
    if not (isinstance(confidence, int | float) and 0 <= confidence <= 1):
        confidence = None
    labels = labels if labels and is_accepted(fields) else [""]
    quote = None if quote is None else str(quote)
    return [MarkedSpan(start, end, each.strip(), quote, confidence, gaps=gaps) for each in labels]


def _fields_of_span(span: Any) -> dict[str, Any]:
    if not isinstance(span, list | tuple):
        return fields_of(span)
    names = {2: ("span", "label"), 3: ("start", "end", "label")}.get(len(span), ())
    return dict(zip(names, span, strict=False))


def _first_of(fields: dict[str, Any], keys: Iterable[str]) -> Any:
    return next((fields[key] for key in keys if key in fields), None)


def _edges(given: Any) -> list[int]:
    """Of one pair of offsets, or of a pair for each piece."""
    if not (given and isinstance(given, list | tuple)):
        return []
    pairs = given if isinstance(given[0], list | tuple) else [given]
    if not all(isinstance(pair, list | tuple) and len(pair) == 2 for pair in pairs):
        return []
    edges = [edge for pair in pairs for edge in map(whole_number, pair) if edge is not None]
    return [] if len(edges) < 2 * len(pairs) else edges if len(pairs) == 1 else sorted(edges)
