"""The text of a Word file. python-docx opens it, but its paragraphs leave out text boxes, tracked
insertions, form fields and footnotes, so the XML is walked here."""

import zipfile
from collections.abc import Iterator
from typing import Any, BinaryIO

from docx.opc.package import OpcPackage
from docx.oxml import parse_xml

from ..data.sheets import DAMAGE, MAX_UNPACKED_BYTES
from ..errors import InputError
from .read_document import OCR, TOO_LARGE, Contents

# The kinds of part that are read after the body, in this order.
_PARTS = "footnotes", "endnotes", "header", "footer", "comments", "diagramData", "chart"
_EMBEDDED = {"aFChunk", "oleObject", "package", "subDocument"}
_CHARACTERS = {"tab": "\t", "ptab": "\t", "br": "\n", "cr": "\n", "noBreakHyphen": "-", "sym": " "}
_DELETED = {"del", "moveFrom"}
# Settings hold tab stops, `rt` is a reading aid over a word, and `numCache` a chart's numbers.
_NO_TEXT = {"pPr", "rPr", "rt", "numCache"}
_BLANK_LINE = "\n\n"  # after which no sentence goes on


def read_docx(stream: BinaryIO) -> Contents:
    try:
        with zipfile.ZipFile(stream) as archive:
            size = sum(member.file_size for member in archive.infolist())
        contents = _read(OpcPackage.open(stream)) if size <= MAX_UNPACKED_BYTES else None
    except DAMAGE:
        cause = "is damaged, has a password or is no Word file; save it again as .docx"
        raise InputError(cause) from None
    if contents is None:
        raise InputError(TOO_LARGE)
    return contents


def _read(package: Any) -> Contents:
    (main,) = _related(package, "officeDocument")
    body = parse_xml(main.blob)
    if _name(body) != "document":
        raise ValueError("another program's file")
    roots = [body, *(parse_xml(part.blob) for kind in _PARTS for part in _related(main, kind))]
    # Sections repeat their headers.
    texts = dict.fromkeys(_BLANK_LINE.join(_blocks(root)) for root in roots)
    text = _BLANK_LINE.join(filter(None, texts))
    kinds = {_kind(relation) for relation in main.rels.values()}
    unread = []
    if kinds & _EMBEDDED:
        unread.append("files inside it are not read; save them on their own, or save it as PDF")
    if "image" in kinds and not any(_blocks(body)):
        unread.append(f"its body is a scan or a picture; {OCR}")
    is_tracked = any(
        root.find(f".//{{*}}{name}") is not None for root in roots for name in _DELETED
    )
    return Contents(
        text, unread, ["its tracked changes are read as accepted"] if is_tracked else []
    )


def _kind(relation: Any) -> str:
    """Strict Open XML has other namespaces, and the same last words."""
    return relation.reltype.rpartition("/")[2]


def _related(owner: Any, kind: str) -> list[Any]:
    return [r.target_part for r in owner.rels.values() if _kind(r) == kind and not r.is_external]


def _name(node: Any) -> str:
    return node.tag.rpartition("}")[2] if isinstance(node.tag, str) else ""  # else a comment


def _children(node: Any) -> Iterator[tuple[str, Any]]:
    """Word writes a text box twice, for new and for old readers."""
    children = list(node)
    if _name(node) == "AlternateContent":
        with_text = (own for own in children if own.find(".//{*}t") is not None)
        children = [next(with_text, children[-1])] if children else []
    for child in children:
        if (name := _name(child)) not in _DELETED and name not in _NO_TEXT:
            yield name, child


def _blocks(node: Any) -> Iterator[str]:
    """Paragraphs, and rows with a tab between their cells. None is blank."""
    for name, child in _children(node):
        if name == "p":
            boxes: list[Any] = []
            if (text := "".join(_inline(child, boxes))).strip():
                yield text
            for box in boxes:
                yield from _blocks(box)
        elif name == "tr":
            if (row := "\t".join(_cells(child))).strip():
                yield row
        elif name == "v" and child.text:  # a chart's category
            yield child.text
        else:
            yield from _blocks(child)


def _cells(node: Any) -> Iterator[str]:
    for name, child in _children(node):
        if name == "tc":
            yield _BLANK_LINE.join(_blocks(child))
        else:
            yield from _cells(child)


def _inline(node: Any, boxes: list[Any]) -> Iterator[str]:
    """What floats beside the paragraph goes to `boxes`, as it would cut a sentence in two."""
    for name, child in _children(node):
        if name == "t":
            yield child.text or ""
        elif name in _CHARACTERS:
            yield _CHARACTERS[name]
        elif name in ("txbxContent", "txBody"):
            boxes.append(child)
        elif name == "textpath" and child.get("string"):  # WordArt, or a watermark
            yield f"\t{child.get('string')}\t"
        elif name == "ddList":
            yield _chosen(child)
        else:
            yield from _inline(child, boxes)


def _chosen(menu: Any) -> str:
    """A drop-down field of an older form keeps its choice as a number."""
    entries = [value for entry in menu.iterfind("{*}listEntry") for value in entry.attrib.values()]
    numbers = [value for result in menu.iterfind("{*}result") for value in result.attrib.values()]
    number = int(numbers[0]) if numbers else 0
    return "".join(entries[number : number + 1])
