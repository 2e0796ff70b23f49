"""The strings of a record, however deep they lie."""

import re
from collections.abc import Callable, Iterator
from contextlib import suppress
from pathlib import PurePosixPath
from typing import Any

_ENDING = re.compile(
    r"(?i)(\.(txt|text|md|html?|xml|jsonl|ndjson|csv|tsv|xls[xm]|parquet|doc[xm]|pdf|gz))*"
    r"(:[0-9]+){0,2}$"
)


def strings_in(value: Any) -> Iterator[str]:
    if isinstance(value, str):
        yield value
    elif isinstance(value, PurePosixPath):
        yield from _parts_of(value)[0]
    elif isinstance(value, bytes):
        with suppress(UnicodeError):
            yield value.decode()
    elif isinstance(value, dict):
        yield from filter(_may_be_a_name, value)
        yield from strings_in(list(value.values()))
    elif isinstance(value, list | tuple):
        for part in value:
            yield from strings_in(part)


def _may_be_a_name(key: Any) -> bool:
    """A key such as Name or first_name is a program's, and hidden only as a repeat."""
    return isinstance(key, str) and (not key.isidentifier() or ("_" in key and key.istitle()))


def changed(value: Any, change: Callable[[str], str]) -> Any:
    """Keys stay distinct and in order. Bytes that are no text cannot be read, and become None."""
    if isinstance(value, str):
        return change(value)
    if isinstance(value, PurePosixPath):
        parts, ending = _parts_of(value)
        return "/".join(map(change, parts)) + ending
    if isinstance(value, bytes):
        with suppress(UnicodeError):
            return change(value.decode()).encode()
        return None
    if isinstance(value, dict):
        return dict(
            zip(changed_keys(value, change), changed([*value.values()], change), strict=True)
        )
    if isinstance(value, list | tuple):
        return type(value)(changed(part, change) for part in value)
    return value


def changed_keys(record: dict, change: Callable[[str], str]) -> list[Any]:
    keys = []
    for number, key in enumerate(record, 1):
        new = change(key) if isinstance(key, str) else key
        keys.append(key if new == key else f"{new}~{number}")
    return keys


def _parts_of(path: PurePosixPath) -> tuple[list[str], str]:
    """Its folders and its name, and what tells its format and the line."""
    *folders, name = str(path).split("/")
    stem, ending = split_ending(name)
    return [*folders, stem], ending


def split_ending(name: str) -> tuple[str, str]:
    ending = _ENDING.search(name)
    return (name[: ending.start()], ending[0]) if ending else (name, "")
