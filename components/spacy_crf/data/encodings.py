"""Tells the encoding of bytes, by the language of their text."""

import codecs
import zlib
from contextlib import suppress
from typing import Any

from ..errors import InputError

UTF_8, _UTF_16, _WESTERN = "utf_8", "utf_16", "cp1252"
BROKEN_STREAM = OSError, EOFError, zlib.error
_UTF_16_MARKS = codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE
_BLOCK_BYTES, _SAMPLE_BYTES = 2**10, 2**17
# Every other language has Windows-1252, which covers Latin-1.
_LANGUAGES_OF = {
    "cp1250": "bs cs dsb hr hsb hu pl ro sk sl sq sr",
    "iso8859-2": "bs cs dsb hr hsb hu pl ro sk sl",
    "cp1251": "be bg ky mk ru sr tt uk",
    "koi8-u": "ru uk",
    "cp1253": "el",
    "cp1254": "az tr",
    "cp1255": "he",
    "cp1256": "ar fa ur",
    "cp1257": "et lt lv",
    "cp874": "th",
    "cp932": "ja",
    "euc_jis_2004": "ja",
    "cp949": "ko",
    "gb18030": "zh",
    "big5hkscs": "zh",
}
# On less, chardet takes Dutch in Latin-1 for Polish or Lithuanian a third of the time.
_SURE, _ENOUGH_BYTES = 0.1, 8


def check_encoding(encoding: str | None) -> None:
    try:
        "a".encode(encoding or UTF_8)
    except (LookupError, UnicodeError):
        raise InputError(f"unknown encoding {encoding!r}") from None


def find_encoding(stream: Any, lang: str) -> str:
    """The stream stays where it is. Refuses a code page that is neither the language's nor sure."""
    if not stream.seekable():  # a pipe cannot be read twice
        return _UTF_16 if stream.peek(2).startswith(_UTF_16_MARKS) else UTF_8
    if (sample := _sample(stream)).startswith(_UTF_16_MARKS):
        return _UTF_16
    if _is_mostly_utf_8(sample):  # chardet takes UTF-8 with one bad byte for a code page
        return UTF_8
    import chardet

    own = [page for page, langs in _LANGUAGES_OF.items() if lang in langs.split()] or [_WESTERN]
    ranking = chardet.detect_all(
        sample,
        ignore_threshold=True,
        max_bytes=len(sample),
        include_encodings={_WESTERN, *_LANGUAGES_OF},
        no_match_encoding=None,
        compat_names=False,
    )
    if not (pages := [page for found in ranking if (page := found["encoding"])]):
        return UTF_8  # whose reader will say where it fails
    is_sure = ranking[0]["confidence"] >= _SURE
    is_sure &= len(sample) - _count_ascii(sample) >= _ENOUGH_BYTES
    if not is_sure and lang != "xx":
        pages = [page for page in [*pages, *own] if page in (*own, _WESTERN)]
    text = sample.decode(pages[0], "replace")
    if alike := [each for each in own if sample.decode(each, "replace") == text]:
        return alike[0]
    if not is_sure:
        options = f"--encoding {own[0]} or --encoding {pages[0]}"
        raise InputError(f"has too few letters beyond ASCII to tell its encoding; pass {options}")
    return pages[0]


def _sample(stream: Any) -> bytes:
    """The first accent may come late, so it is made of the stretches that are not ASCII."""
    start, sample = stream.tell(), bytearray()
    with suppress(*BROKEN_STREAM):  # the reader will meet it, and say where
        while len(sample) < _SAMPLE_BYTES and (block := stream.read(_BLOCK_BYTES)):
            block += stream.readline(_SAMPLE_BYTES)
            sample += b"" if block.isascii() else block
    stream.seek(start)
    return bytes(sample)


def _is_mostly_utf_8(data: bytes) -> bool:
    text = data.decode(errors="replace")
    # U+FFFD may also stand in the file as a valid character.
    damaged = text.count("\ufffd") - data.count("\ufffd".encode())
    return 2 * damaged <= len(text) - _count_ascii(data)


def _count_ascii(data: bytes) -> int:
    return len(data.decode("ascii", "ignore"))
