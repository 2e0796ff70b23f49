"""brat's standoff format: NAME.txt, with its annotations in NAME.ann."""

import re
from collections.abc import Sequence
from pathlib import Path

from spacy.tokens import Doc

from ..entities import entities_of
from ..errors import InputError
from .annotations import UNKEPT_LINKS, Annotation, Mark
from .notes import Notes, Place
from .offsets import fits_quote
from .text import ending_of, read_text, with_plain_line_ends

_ENTITY = re.compile(r"T\S*\s+(\S+)\s+(\d{1,18} +\d{1,18}(?: *; *\d{1,18} +\d{1,18})*)(?:\s(.*))?")
_OTHER = re.compile(r"[REAMN#*]\S*\s")
_LINE = re.compile(r"\S(?:[^\r\n\t\v\f\x1c-\x1e\x85\u2028\u2029]*\S)?")
_EMPTY = "{} text(s) have no entities in their .ann, and count as having none"
_OTHER_SECTIONS = "[relations]\n\n[events]\n\n[attributes]\n"


def _beside(file: Path, ending: str) -> Path | None:
    stem = re.sub(r"\.\w+(\.gz)?$", "", file.name, flags=re.IGNORECASE)
    names = (f"{stem}{each}{packed}" for each in (ending, ending.upper()) for packed in ("", ".gz"))
    return next(filter(Path.is_file, map(file.with_name, names)), None)


def annotations_of(file: Path) -> Path | None:
    return _beside(file, ".ann") if ending_of(file) == ".txt" else None


def text_of(file: Path) -> Path:
    if (text := _beside(file, ".txt")) is None:
        raise InputError("has no .txt file of the same name beside it", file)
    return text


def read_brat(file: Path, encoding: str | None, notes: Notes) -> Annotation:
    text, marks = read_text(text_of(file), encoding), []
    lines = with_plain_line_ends(read_text(file, encoding)).split("\n")
    for number, line in enumerate(map(str.strip, lines), 1):
        place = Place(file, number)
        if entity := _ENTITY.fullmatch(line):
            marks.append(_mark(entity, place))
        elif _OTHER.match(line):
            notes.add(UNKEPT_LINKS, place)
        elif line:
            raise place.error(f"{line[:60]!r} is not as in 'T1<tab>PER 0 4<tab>Anke'")
    notes.add(_EMPTY, Place(file), not marks)
    if text.startswith("\ufeff"):  # brat counts it, unless an editor added it later
        is_counted = sum(fits_quote(m, text) - fits_quote(m, text[1:]) for m in marks) >= 0
        text, marks = text[1:], [m.moved(lambda at: max(at - is_counted, 0)) for m in marks]
    return Annotation(Place(text_of(file)), text, marks)


def _mark(entity: re.Match[str], place: Place) -> Mark:
    edges = sorted(map(int, re.findall(r"\d+", entity[2])))
    gaps = tuple(zip(edges[1:-1:2], edges[2::2], strict=True))
    return Mark(edges[0], edges[-1], entity[1], entity[3], place=place, gaps=gaps)


def write_brat(docs: Sequence[Doc], folder: Path, notes: Notes) -> None:
    folder.mkdir()
    labels = set()
    for number, doc in enumerate(docs, 1):
        name, text, lines = f"{number:0{len(str(len(docs)))}}", doc.text, []
        for count, entity in enumerate(entities_of(doc), 1):
            labels.add(label := "_".join(entity.label_.split()))
            note = "brat allows no space in a label, so {} got an underscore"
            notes.add(note, Place(f"{name}.ann"), label != entity.label_)
            # A span cannot hold a line break, so it is written in pieces.
            pieces = list(_LINE.finditer(text, entity.start_char, entity.end_char))
            offsets = ";".join(f"{piece.start()} {piece.end()}" for piece in pieces)
            lines.append(f"T{count}\t{label} {offsets}\t{' '.join(p[0] for p in pieces)}\n")
        (folder / f"{name}.txt").write_bytes(text.encode())
        (folder / f"{name}.ann").write_bytes("".join(lines).encode())
    settings = "\n".join(["[entities]", *sorted(labels), "", _OTHER_SECTIONS])
    (folder / "annotation.conf").write_bytes(settings.encode())
