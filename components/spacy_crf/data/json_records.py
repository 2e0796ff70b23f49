"""The records of JSON, whether it has one a line or an array of them. One is parsed at a time."""

import json
import re
from collections.abc import Iterable, Iterator, Mapping
from pathlib import Path
from typing import Any

from ..errors import InputError
from .notes import Place

Records = Iterable[tuple[Place, Any]]

_DECODER = json.JSONDecoder(strict=False)
_BLANKS = re.compile(r"\s*")
_ARRAY = re.compile(r'\[\s*(?![\s"])')  # a pair of a text and its entities starts with a string
_NEXT_ITEM = re.compile(r"\s*(?:,\s*|(?=\]))")
_START = re.compile(r'\s*(\[\s*)?(\{\s*"[^"\n]*"\s*:|\[\s*"[^\n]*",\s*\{)')


def looks_like_json(text: str) -> bool:
    return bool(_START.match(text))


def read_records(text: str, path: Path) -> Iterator[tuple[Place, Any]]:
    at, line, item = 0, 1, None

    def move(pattern: re.Pattern[str], start: int) -> bool:
        nonlocal at, line
        if found := pattern.match(text, start):
            line, at = line + text.count("\n", at, found.end()), found.end()
        return bool(found)

    while move(_BLANKS, at) and at < len(text):
        if item is None and move(_ARRAY, at):
            item = 0
        elif item is not None and text[at] == "]":
            at, item = at + 1, None
        else:
            item = None if item is None else item + 1
            place = Place(path, line, item)
            try:
                record, end = _DECODER.raw_decode(text, at)
            except (ValueError, RecursionError) as error:
                raise place.error(f"is not JSON ({_detail(error)})") from None
            if not move(_BLANKS if item is None else _NEXT_ITEM, end):
                raise place.error("is not JSON: a comma or the array's ] must follow this item")
            yield place, record
    if item is not None:
        raise InputError("is not JSON: it ends before its array's ]", path, line)


def _detail(error: Exception) -> str:
    if isinstance(error, json.JSONDecodeError):
        return f"{error.msg.removesuffix(' at')} at line {error.lineno}, column {error.colno}"
    return "too large a number or too deep a nesting"


def fields_of(record: Any) -> dict[str, Any]:
    """In lower case, and without those that are null. Anything but an object has none."""
    items = record.items() if isinstance(record, Mapping) else ()
    return {str(key).lower(): value for key, value in items if value is not None}


def list_in(fields: dict[str, Any], key: str) -> list[Any]:
    return list(fields[key]) if isinstance(fields.get(key), list | tuple) else []


def whole_number(value: Any) -> int | None:
    # pandas writes 8 as 8.0, and a CSV converter as "8".
    whole = re.fullmatch(r"(-?[0-9]{1,18})(\.0)?", str(value))
    return int(whole[1]) if whole else None


def quoted(value: Any) -> str:
    return json.dumps(value, ensure_ascii=False, default=str)[:100]


def to_json(value: Any, **options: Any) -> str:
    text = json.dumps(value, ensure_ascii=False, **options)
    # `str.splitlines` would cut a record at these.
    for separator in "\x85\u2028\u2029":
        if separator in text:
            text = text.replace(separator, f"\\u{ord(separator):04x}")
    return text


def as_lines(records: Iterable[Any]) -> Iterator[str]:
    return (f"{to_json(record)}\n" for record in records)


def as_array(records: Iterable[Any]) -> Iterator[str]:
    yield "["
    for number, record in enumerate(records):
        yield (",\n" if number else "\n") + to_json(record)
    yield "\n]\n"
