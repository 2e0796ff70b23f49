"""Tells what a file's offsets count, and turns them into characters."""

import re
from collections.abc import Callable
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from ..choices import Offsets
from .annotations import Annotation, MarkedSpan
from .inner_edges import is_inside_a_word
from .notes import Notes

_ASTRAL = re.compile("[\U00010000-\U0010ffff]")
_IN_DOUBT = (
    "a span after an emoji is {!r} if its offsets count characters, as Python does, and {!r} if "
    "they count as a browser does; pass --offsets characters or --offsets utf-16"
)


class Unit(NamedTuple):
    utf_16: bool = False
    short_line_ends: bool = False  # CRLF counts as one: Git or a browser has changed the text


def to_characters(
    annotations: list[Annotation], given: Offsets | None, notes: Notes
) -> list[Annotation]:
    """The unit is the one in which most of a file's spans fit their quotes, or else its words."""
    telling = [each for each in annotations if "\r\n" in each.text or _ASTRAL.search(each.text)]
    if not telling:
        return annotations
    likely = any(each.from_doccano for each in telling)
    kinds = [given == Offsets.utf_16] if given else [likely, not likely]
    has_quotes = all(
        mark.quote is not None for each in telling for mark in each.marks if mark.label
    )
    units = [Unit(kind, short) for short in (False, has_quotes) for kind in kinds]
    readings = {unit: [_converted(each, unit) for each in telling] for unit in units}
    misfits = {unit: sum(map(_count_misfits, read)) for unit, read in readings.items()}
    best = min(units, key=misfits.__getitem__)

    def note(words: str) -> None:
        for one, two in zip(readings[best], telling, strict=True):
            moved = sum(a[:2] != b[:2] for a, b in zip(one.marks, two.marks, strict=True))
            notes.add(words, one.place, moved)

    if best.short_line_ends:
        note("moved {} span(s), whose offsets count a Windows line end as one character")
    elif best.utf_16 and not given:
        note("read {} span(s) in UTF-16 units; if that is wrong, pass --offsets characters")
    elif not given and misfits[best] == misfits[Unit(True)]:
        for one, two in zip(readings[best], readings[Unit(True)], strict=True):
            for a, b in zip(one.marks, two.marks, strict=True):
                if a[:2] != b[:2] and a.label:
                    texts = (one.text[mark.start : mark.end][:60] for mark in (a, b))
                    raise (a.place or one.place).error(_IN_DOUBT.format(*texts))
    converted = {id(old): new for old, new in zip(telling, readings[best], strict=True)}
    return [converted.get(id(each), each) for each in annotations]


def places_in(text: str, unit: Unit) -> np.ndarray:
    """The offset, in this unit, of each character and of the text's end."""
    codes = np.frombuffer(text.encode("utf-32-le", "surrogatepass"), "<u4")
    widths = 1 + (codes > 0xFFFF) * unit.utf_16
    widths[1:] -= (codes[:-1] == ord("\r")) & (codes[1:] == ord("\n")) & unit.short_line_ends
    return np.append(0, widths.cumsum())


def _converted(annotation: Annotation, unit: Unit) -> Annotation:
    move = _mover(places_in(annotation.text, unit))
    return replace(
        annotation,
        marks=[mark.moved(move) for mark in annotation.marks],
        token_edges=set(map(move, annotation.token_edges)),
        rows=[(move(at), line) for at, line in annotation.rows],
        sentence_starts=list(map(move, annotation.sentence_starts)),
    )


def _mover(places: np.ndarray) -> Callable[[int], int]:
    """What lies outside the text stays outside it."""
    end = int(places[-1])
    return lambda at: int(places.searchsorted(at, "right")) - 1 + max(at - end, 0)


def fits_quote(mark: MarkedSpan, text: str) -> bool:
    if mark.quote is None:
        return True
    # Label Studio writes a line break as a backslash and an n.
    quotes = mark.quote, mark.quote.replace("\\n", " ")
    covered = "".join(text[start:end] for start, end in mark.pieces)
    return "".join(covered.split()) in ("".join(q.split()) for q in quotes)


def _count_misfits(annotation: Annotation) -> int:
    return sum(not _fits(mark, annotation) for mark in annotation.marks if mark.label)


def _fits(mark: MarkedSpan, annotation: Annotation) -> bool:
    text, start, end = annotation.text, mark.start, mark.end
    if not 0 <= start < end <= len(text):
        return False
    if mark.quote is not None:
        return fits_quote(mark, text)
    cuts_word = any(is_inside_a_word(text, at) for at in {start, end} - annotation.token_edges)
    is_padded = text[start].isspace() or text[end - 1].isspace()
    return not (cuts_word or is_padded) and any(map(str.isalnum, text[start:end]))
