"""The text of a PDF, through PDFium: its pages, filled-in fields and comments."""

import ctypes
import logging
import re
from collections import defaultdict
from collections.abc import Callable, Iterator
from contextlib import closing
from itertools import groupby
from typing import Any, BinaryIO

import pypdfium2 as pdfium
import pypdfium2.raw as raw

from ..errors import InputError
from .read_document import OCR, Contents

_SCANNED = f"a scan or a picture, with little or no text; {OCR}"
_GARBLED = f"a font does not say which letters it draws; {OCR}"
_LOST_FORM = "its form is lost, so some fields are not read; print it to a new PDF"
_DAMAGED = "damaged; save the file again"
_STAMP = 100  # characters: as much as a scanner or an archive adds to a page
_MOST_RULES = 100  # more shapes than this, on a page with no text, may be letters
_WIDE_GAP = 1.5  # in heights of a line, which justified text stays under
_SAMPLE = 50
_MOST_RANGES = 20
# PDFium puts one of these in place of a hyphen and the line break after it.
_LINE_END_HYPHEN = re.compile("[\x02\ufffe]")
_TEXT_FIELDS = raw.FPDF_FORMFIELD_TEXTFIELD, raw.FPDF_FORMFIELD_COMBOBOX, raw.FPDF_FORMFIELD_LISTBOX

# Of a form that has XFA too, it would advise another build, though the plain fields serve.
logging.getLogger("pypdfium2").setLevel(logging.ERROR)


def read_pdf(stream: BinaryIO) -> Contents:
    """A form feed stands between pages."""
    texts, faults = [], defaultdict(list)
    with closing(_opened(stream)) as pdf:
        if pdf.get_formtype() == raw.FORMTYPE_XFA_FULL:
            raise InputError("is an XFA form; print it to a new PDF")
        pdf.init_forms()
        for index in range(len(pdf)):
            try:
                text, fault = _read_page(pdf, index)
            except pdfium.PdfiumError:
                text, fault = "", _DAMAGED
            texts.append(text)
            if fault:
                faults[fault].append(index + 1)
        unread = [f"{_pages(numbers)}: {fault}" for fault, numbers in faults.items()]
        if pdf.count_attachments():
            unread.append("attached files are not read; save them on their own")
    return Contents("\n\f".join(texts), unread)


def _opened(stream: BinaryIO) -> Any:
    try:
        return pdfium.PdfDocument(stream)
    except pdfium.PdfiumError as error:
        if error.err_code in (raw.FPDF_ERR_PASSWORD, raw.FPDF_ERR_SECURITY):
            raise InputError("is encrypted; save a copy that opens with no password") from None
        raise InputError("is damaged or is no PDF; save it again as PDF") from None


def _read_page(pdf: Any, index: int) -> tuple[str, str | None]:
    with closing(pdf[index]) as page, closing(page.get_textpage()) as letters:
        text = "\t".join(_cells(letters))
        fault: str | None
        if _is_garbled(letters):
            text, fault = "", _GARBLED
        else:
            fault = _SCANNED if _is_picture(page, len("".join(text.split()))) else None
        added = dict.fromkeys(_annotations(pdf, page))
    if None in added:
        fault = fault or _LOST_FORM
    parts = _LINE_END_HYPHEN.sub("-\n", text), *filter(None, added)
    return re.sub(r"\r\n?|\f", "\n", "\n\n".join(filter(str.strip, parts))), fault


def _cells(letters: Any) -> Iterator[str]:
    """The text, cut at wide gaps. PDFium puts only a space between the cells of a table."""
    count, start = letters.count_chars(), 0
    codes = (raw.FPDFText_GetUnicode(letters, at) for at in range(count))
    # A character for each of its own, whose numbers are not those of the text.
    for gap in re.finditer(r"(?<=\S) +(?=\S)", "".join(chr(min(code, 0xFFFF)) for code in codes)):
        left, bottom, right, top = letters.get_charbox(gap.start() - 1, loose=True)
        next_left, _, next_right, _ = letters.get_charbox(gap.end(), loose=True)
        if max(next_left - right, left - next_right) > _WIDE_GAP * (top - bottom) > 0:
            yield letters.get_text_range(start, gap.start() - start, errors="replace")
            start = gap.end()
    yield letters.get_text_range(start, count - start, errors="replace")


def _is_garbled(letters: Any) -> bool:
    count = letters.count_chars()
    places = range(0, count, count // _SAMPLE + 1)
    drawn = [at for at in places if not raw.FPDFText_IsGenerated(letters, at)]
    return 2 * sum(raw.FPDFText_HasUnicodeMapError(letters, at) for at in drawn) > len(drawn)


def _is_picture(page: Any, characters: int) -> bool:
    if characters > _STAMP:
        return False
    objects = list(page.get_objects())
    images = [each for each in objects if each.type == raw.FPDF_PAGEOBJ_IMAGE]
    if not characters:
        return bool(images) or len(objects) > _MOST_RULES
    # An image inside a group has that group's coordinates. Some scanners cut a page in strips.
    covered = 0.0
    for each in {id(outer): outer for outer in map(_outermost, images)}.values():
        left, bottom, right, top = each.get_bounds()
        covered += (right - left) * (top - bottom)
    return 2 * covered > page.get_width() * page.get_height()


def _outermost(drawn: Any) -> Any:
    return _outermost(drawn.container) if drawn.container else drawn


def _annotations(pdf: Any, page: Any) -> Iterator[str | None]:
    """None is a field whose value cannot be reached."""
    for index in range(raw.FPDFPage_GetAnnotCount(page)):
        annotation = raw.FPDFPage_GetAnnot(page, index)
        try:
            kind = raw.FPDFAnnot_GetSubtype(annotation)
            if kind == raw.FPDF_ANNOT_WIDGET and pdf.formenv:
                if raw.FPDFAnnot_GetFormFieldType(pdf.formenv, annotation) in _TEXT_FIELDS:
                    yield _string(raw.FPDFAnnot_GetFormFieldValue, pdf.formenv, annotation)
            elif kind == raw.FPDF_ANNOT_WIDGET:  # its form was lost, as when files are merged
                value = _string(raw.FPDFAnnot_GetStringValue, annotation, b"V")
                yield value if value or not raw.FPDFAnnot_HasKey(annotation, b"Parent") else None
            elif kind != raw.FPDF_ANNOT_LINK:
                yield _string(raw.FPDFAnnot_GetStringValue, annotation, b"Contents")
        finally:
            raw.FPDFPage_CloseAnnot(annotation)


def _string(get: Callable[..., int], *arguments: Any) -> str:
    """The first call gives the size, in bytes and with a closing NUL."""
    size = get(*arguments, None, 0)
    buffer = (ctypes.c_ushort * (size // 2))()
    get(*arguments, buffer, size)
    return bytes(buffer)[:-2].decode("utf-16-le", "replace")


def _pages(numbers: list[int]) -> str:
    runs = [[n for _, n in run] for _, run in groupby(enumerate(numbers), lambda p: p[1] - p[0])]
    ranges = [f"{run[0]}-{run[-1]}" if run[1:] else f"{run[0]}" for run in runs[:_MOST_RANGES]]
    more = " and more" if runs[_MOST_RANGES:] else ""
    return f"{'pages' if numbers[1:] else 'page'} {', '.join(ranges)}{more}"
