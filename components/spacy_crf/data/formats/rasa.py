"""Rasa's training data, in YAML or Markdown. Only the examples of intents are annotated texts."""

import re
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import srsly

from ...errors import InputError
from ..annotations import Annotation
from ..json_records import fields_of, list_in, quoted
from ..notes import Place
from .base import File, Intake
from .bracket_marks import read_texts

_YAML = re.compile(r"""^["']?nlu["']?:(?:\s|$)""", re.MULTILINE)
_MARKDOWN = re.compile(r"^[ \t]*## *intent:", re.MULTILINE)
_ITEM = re.compile(r"\s*[-*+]\s(.*)")
_COMMENT = re.compile(r"<!--(?:(?!<!--).)*?-->", re.DOTALL)
_LOOK_AHEAD = 100_000  # characters, past lookup tables


def fits_file(file: File) -> bool:
    return bool(_MARKDOWN.search(file.text)) or (
        "examples" in file.text and bool(_YAML.search(file.text))
    )


def read_file(file: File, intake: Intake) -> list[Annotation]:
    examples = _in_markdown if _MARKDOWN.search(file.text) else _in_yaml
    return read_texts(examples(file.take_text(), file.path))


def _in_markdown(text: str, path: Path) -> Iterator[tuple[Place, str]]:
    is_intent = False
    text = _COMMENT.sub(lambda comment: re.sub(".", "", comment[0]), text)
    for number, line in enumerate(text.split("\n"), 1):
        if line.lstrip().startswith("##"):
            is_intent = bool(_MARKDOWN.match(line))
        elif is_intent and (item := _ITEM.match(line)):
            yield Place(path, number), item[1]
        elif is_intent and line.strip():
            raise InputError("is no example, which starts with a dash and a space", path, number)


def _in_yaml(text: str, path: Path) -> Iterator[tuple[Place, str]]:
    try:
        blocks = list_in(fields_of(srsly.yaml_loads(text)), "nlu")
    except ValueError as error:
        lines = re.findall(r"line (\d+)", str(error))
        cause = "is not YAML; look at its indentation and quotes"
        raise InputError(cause, path, int(lines[-1]) if lines else None) from None
    at, line = 0, 1
    for block in (block for block in map(fields_of, blocks) if "intent" in block):
        for example in _examples(block.get("examples", ""), path):
            # What is parsed knows no lines.
            if (found := text.find(example, at, at + len(example) + _LOOK_AHEAD)) >= 0:
                at, line = found, line + text.count("\n", at, found)
            yield Place(path, line), example


def _examples(given: Any, path: Path) -> list[str]:
    if isinstance(given, str):
        return [item[1] for item in map(_ITEM.match, given.split("\n")) if item]
    listed = given if isinstance(given, list) else [None]
    texts: list[Any] = [fields_of(each).get("text", each) for each in listed]
    if not all(isinstance(text, str) for text in texts):
        raise InputError(f"has examples that are no texts: {quoted(given)}", path)
    return [text.strip() for text in texts]
