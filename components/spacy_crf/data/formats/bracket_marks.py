"""Text with its entities in brackets: Rasa's `[Oslo](city)`, or MASSIVE's `[city : Oslo]`."""

import json
from collections.abc import Iterable

import regex

from ..annotations import Annotation
from ..json_records import fields_of
from ..marked import MarkedText, is_marked, texts_of
from ..notes import Place
from .base import File, Intake

_LABEL = r"[^\W\d][\w. /&-]{0,60}"  # in `regex`, a word has its combining signs
_OBJECT = r'\{\s*["“][^{}\n]*\}'
MARK = regex.compile(
    r"\[(?P<text>[^\[\]\n]+)\]"
    # A link of Markdown is no entity.
    rf"(?:\((?!mailto:|www\.)(?P<label>{_LABEL})(?::(?!//)[^()\n]*)?\)"
    rf"|(?P<json>{_OBJECT}|\[{_OBJECT}(?:,\s*{_OBJECT})*\]))"
)
_SLOT = regex.compile(rf"\[(?P<label>{_LABEL}) : (?P<text>[^\[\]\n]+)\]")
_UNFINISHED = regex.compile(rf"\](?:\({_LABEL}(?:\)|$)|\{{)")


def fits_file(file: File) -> bool:
    return is_marked(file.text, MARK) or is_marked(file.text, _SLOT)


def read_file(file: File, intake: Intake) -> list[Annotation]:
    mark = MARK if MARK.search(file.text) else _SLOT
    return read_texts(texts_of(file.take_text(), file.path, mark), mark)


def read_texts(
    texts: Iterable[tuple[Place, str]], mark: regex.Pattern[str] = MARK
) -> list[Annotation]:
    return [_read(text, place, mark) for place, text in texts if text.strip()]


def _read(marked: str, place: Place, mark: regex.Pattern[str]) -> Annotation:
    text, done = MarkedText(place), 0
    for found in mark.finditer(marked):
        text.add(marked[done : found.start()])
        start, done = text.size, found.end()
        text.add(found["text"])
        for label in _labels(found, place)[::-1]:
            text.mark(start, label)
    text.add(marked[done:])
    annotation = text.finish()
    if broken := _UNFINISHED.search(annotation.text):
        quote = annotation.text[max(broken.start() - 30, 0) : broken.end()]
        raise place.error(
            f"the mark in {quote!r} is not as in [Oslo](city), or lies around another"
        )
    return annotation


def _labels(found: regex.Match[str], place: Place) -> list[str]:
    if found["label"]:
        return [found["label"].strip()]
    try:
        given = json.loads(found["json"])
    except (ValueError, RecursionError):
        given = None
    labels = [fields_of(each).get("entity") for each in (given if type(given) is list else [given])]
    if not all(isinstance(label, str) and label.strip() for label in labels):
        raise place.error(f'{found[0][:60]!r} is not as in [Oslo]{{"entity": "city"}}')
    return [str(label).strip() for label in labels]
