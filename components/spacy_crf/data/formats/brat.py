"""brat's standoff format: NAME.txt, with its annotations in NAME.ann."""

import re
from collections.abc import Iterator, Sequence
from itertools import compress
from pathlib import Path

from spacy.tokens import Doc

from ...entities import entities_of
from ...errors import InputError
from ..alignment import unknown_stretches
from ..annotations import UNKEPT_LINKS, Annotation, MarkedSpan
from ..inner_edges import is_inside_a_word
from ..notes import Notes, Place
from ..offsets import fits_quote, to_characters
from ..origins import fields_in
from ..text import ending_of, read_text, with_plain_line_ends
from .base import File, Intake

_ENTITY = re.compile(r"T\S*\s+(\S+)\s+(\d{1,18} +\d{1,18}(?: *; *\d{1,18} +\d{1,18})*)(?:\s(.*))?")
_OTHER = re.compile(r"[REAMN#*]\S*\s")
_LINE = re.compile(r"\S(?:[^\r\n\t\v\f\x1c-\x1e\x85\u2028\u2029]*\S)?")
_UNKNOWN = "_unknown"  # ours: the type of a stretch that nobody annotated
_IN_A_WORD = "starts or ends inside a word"  # ours: the note on such an entity
_NOTE = re.compile(rf"#\S*\s+AnnotatorNotes\s+(T\S*)\s+{_IN_A_WORD}")
_NOT_IN_A_TYPE = re.compile(r"[^A-Za-z0-9_-]|^[_-]|_(?=x[0-9A-F])")
_ESCAPE = re.compile(r"_x(?!D[89A-F]..)([0-9A-F]{2,5})_")  # no surrogate
_OVERLAP = "<OVERLAP>\tArg1:<ENTITY>, Arg2:<ENTITY>, <OVL-TYPE>:<ANY>"
_OTHER_SECTIONS = f"[relations]\n{_OVERLAP}\n\n[events]\n\n[attributes]\n"


def _stem(file: Path) -> str:
    return re.sub(r"\.\w+(\.gz)?$", "", file.name, flags=re.IGNORECASE)


def _beside(file: Path, ending: str) -> Path | None:
    stem = _stem(file)
    names = (f"{stem}{each}{packed}" for each in (ending, ending.upper()) for packed in ("", ".gz"))
    return next(filter(Path.is_file, map(file.with_name, names)), None)


def annotations_of(file: Path) -> Path | None:
    return _beside(file, ".ann") if ending_of(file) == ".txt" else None


def text_of(file: Path) -> Path:
    if (text := _beside(file, ".txt")) is None:
        raise InputError("has no .txt file of the same name beside it", file)
    return text


def read_file(file: File, intake: Intake) -> list[Annotation]:
    annotation = _annotation(file.path, intake.reading.encoding, file.lang, intake.notes)
    return to_characters([annotation], intake.reading.offsets, intake.notes)


def _annotation(file: Path, encoding: str | None, lang: str, notes: Notes) -> Annotation:
    text, marks = read_text(text_of(file), encoding, lang), []
    lines = with_plain_line_ends(read_text(file, encoding, lang)).split("\n")
    noted = {note[1] for note in map(_NOTE.match, map(str.strip, lines)) if note}
    meant = []
    for number, line in enumerate(map(str.strip, lines), 1):
        place = Place(file, number)
        if entity := _ENTITY.fullmatch(line):
            marks.append(_mark(entity, place))
            meant.append(line.split(maxsplit=1)[0] in noted)
        elif _OTHER.match(line):
            notes.add(UNKEPT_LINKS, place, not _NOTE.fullmatch(line))
        elif line:
            raise place.error(f"{line[:60]!r} is not as in 'T1<tab>PER 0 4<tab>Anke'")
    if text.startswith("\ufeff"):  # brat counts it, unless an editor added it later
        is_counted = sum(fits_quote(m, text) - fits_quote(m, text[1:]) for m in marks) >= 0
        text, marks = text[1:], [m.moved(lambda at: max(at - is_counted, 0)) for m in marks]
    fields = {"id": _stem(file)}
    edges = {edge for mark in compress(marks, meant) for edge in mark[:2]}
    return Annotation(
        Place(text_of(file)), text, marks, token_edges=edges, may_be_unseen=True, fields=fields
    )


def _mark(entity: re.Match[str], place: Place) -> MarkedSpan:
    edges = sorted(map(int, re.findall(r"\d+", entity[2])))
    gaps = tuple(zip(edges[1:-1:2], edges[2::2], strict=True))
    return MarkedSpan(edges[0], edges[-1], _label_of(entity[1]), entity[3], place=place, gaps=gaps)


def write_brat(docs: Sequence[Doc], folder: Path) -> None:
    folder.mkdir()
    labels = sorted({entity.label_ for doc in docs for entity in entities_of(doc)})
    types = {label: _type_of(label) for label in labels}
    if shown := [f"{kind} | {label}\n" for label, kind in types.items() if kind != label]:
        (folder / "visual.conf").write_bytes(
            "".join(["[labels]\n", *shown, "\n[drawing]\n"]).encode()
        )
    for doc, name in zip(docs, _file_names(docs), strict=True):
        text, lines = doc.text, []
        spans = [(e.start_char, e.end_char, types[e.label_]) for e in entities_of(doc)]
        for start, end in unknown_stretches(doc):
            spans.append((start, end, types.setdefault("", _UNKNOWN)))
        for count, (start, end, kind) in enumerate(spans, 1):
            # A span cannot hold a line break, so it is written in pieces.
            pieces = list(_LINE.finditer(text, start, end))
            offsets = ";".join(f"{piece.start()} {piece.end()}" for piece in pieces)
            lines.append(f"T{count}\t{kind} {offsets}\t{' '.join(p[0] for p in pieces)}\n")
            if is_inside_a_word(text, start) or is_inside_a_word(text, end):
                lines.append(f"#{count}\tAnnotatorNotes T{count}\t{_IN_A_WORD}\n")
        (folder / f"{name}.txt").write_bytes(text.encode())
        (folder / f"{name}.ann").write_bytes("".join(lines).encode())
    settings = "\n".join(["[entities]", *types.values(), "", _OTHER_SECTIONS])
    (folder / "annotation.conf").write_bytes(settings.encode())


def _type_of(label: str) -> str:
    """In its config, brat would put an underscore for these characters."""
    return _NOT_IN_A_TYPE.sub(lambda found: f"_x{ord(found[0]):02X}_", label)


def _label_of(kind: str) -> str:
    return "" if kind == _UNKNOWN else _ESCAPE.sub(lambda found: chr(int(found[1], 16)), kind)


def _file_names(docs: Sequence[Doc]) -> Iterator[str]:
    """By their ids, and distinct also where letter case does not count."""
    taken: set[str] = set()
    for number, doc in enumerate(docs, 1):
        name = str(fields_in(doc).get("id", f"{number:0{len(str(len(docs)))}}"))
        name = re.sub(r"^\.|^$|[^\w .-]", "_", name[:60])
        while name.casefold() in taken:
            name += f"_{number}"
        taken.add(name.casefold())
        yield name
