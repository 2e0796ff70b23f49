"""CoNLL-U, as Universal Dependencies publishes it. Dependencies are not read."""

import logging
import re
from dataclasses import dataclass, field
from itertools import islice
from pathlib import Path
from typing import NamedTuple

from ..errors import InputError
from ..text.parts_of_speech import UNIVERSAL_TAGS
from .docs import TaggedSentence
from .labels import check_spellings
from .tags import UNKNOWN, parse_tag

_WIDTH = 10
_ID = re.compile(r"(\d{1,9})(?:([-.])(\d{1,9}))?", re.ASCII)
_ENTITY = re.compile(r"(?:^|\|)(?:(?i:NER?|name)=(?!Yes\b)|(?=O(?:\||$)|[BIESLU]-))([^|]+)")
_ENDS_IN_TAG = re.compile(r"[ \t](O|[BIESLUM]-[^|=\t]+)\s*$")
_BETWEEN_WORDS = re.compile(r"\d+[-.]\d+\s")
_NEW_DOC = re.compile(r"#\s*newdoc\b", re.IGNORECASE)

logger = logging.getLogger(__name__)


class _Word(NamedTuple):
    form: str
    lemma: str
    upos: str
    tag: str
    entity: str
    space: bool


class _Multiword(NamedTuple):
    line: int
    first: int
    last: int
    form: str
    space: bool


@dataclass
class _Sentence:
    words: list[_Word] = field(default_factory=list)
    multiwords: list[_Multiword] = field(default_factory=list)


def is_conllu(lines: list[str]) -> bool:
    """By its rows: files named .conllu also come as plain columns."""
    rows = (_cells(line) for line in lines if line.strip() and not _is_comment(line))
    fits = any(
        len(row) == _WIDTH and _ID.fullmatch(row[0]) and (row[-1] == "_" or "=" in row[-1])
        for row in islice(rows, 20)
    )
    if not fits or any("SpaceAfter=" in line for line in lines):
        return fits
    return not any(_ENDS_IN_TAG.search(line) for line in lines if not _is_comment(line))


def check_only_words(lines: list[str], path: Path) -> None:
    """For CoNLL-U that is to be read as plain columns."""
    for number, line in enumerate(lines, 1):
        if _BETWEEN_WORDS.match(line):
            cause = "is a row of CoNLL-U that is no word; leave out --word-column and --tag-column"
            raise InputError(cause, path, number)


def read_conllu(
    lines: list[str], path: Path, pos_column: int | None = None
) -> tuple[list[list[TaggedSentence]], bool]:
    """The sentences of each document, and whether `# newdoc` marks any."""
    if pos_column not in (None, 0, 4, 5):
        raise InputError("is CoNLL-U, so --pos-column must be 4 (UPOS), 5 (XPOS) or 0", path)
    first_lines: dict[str, int] = {}
    documents: list[list[_Sentence]] = [[]]
    sentence = None
    for number, line in enumerate(lines, 1):
        if not line.strip() or _NEW_DOC.match(line):
            documents += [[]] * bool(line.strip())
            sentence = None
        elif not _is_comment(line):
            if sentence is None:
                documents[-1].append(sentence := _Sentence())
            try:
                _add_row(sentence, _cells(line), number, pos_column)
                if sentence.words:
                    first_lines.setdefault(parse_tag(sentence.words[-1].entity or "O")[1], number)
            except InputError as error:
                raise InputError(error.cause, path, number) from None
    check_spellings(first_lines, path)

    sentences = [sentence for document in documents for sentence in document]
    if n_multiwords := sum(len(sentence.multiwords) for sentence in sentences):
        logger.warning("%s: %d multiword token(s) are read as their words", path, n_multiwords)
    # A treebank that marks entities leaves the mark off the other words.
    outside = "O" if any(word.entity for s in sentences for word in s.words) else UNKNOWN
    read = [[_finish(s, outside, path) for s in document] for document in documents]
    kept = [[sentence for sentence in document if sentence.words] for document in read]
    if not any(kept):
        raise InputError("is empty: it holds no tokens", path)
    return [document for document in kept if document], len(documents) > 1


def _is_comment(line: str) -> bool:
    return line.lstrip(' "').startswith("#")


def _cells(line: str) -> list[str]:
    cells = line.strip(" \t").split("\t") if "\t" in line.strip() else filter(None, line.split(" "))
    return [cell.strip(" ") for cell in cells]


def _add_row(sentence: _Sentence, cells: list[str], line: int, pos_column: int | None) -> None:
    if len(cells) != _WIDTH:
        raise InputError(f"has {len(cells)} column(s), and CoNLL-U has {_WIDTH}")
    number, form, lemma, upos, xpos, *_, misc = cells
    if not (parsed := _ID.fullmatch(number)):
        raise InputError(f"{number[:20]!r} is not a word's number, a range or an empty node")
    if parsed[2] == ".":
        return
    if int(parsed[1]) != (expected := len(sentence.words) + 1):
        cause = f"has the number {number}, expected {expected}: a row or a blank line is missing"
        raise InputError(cause)
    if not form:
        raise InputError("column 2 is empty")
    space = "spaceafter=no" not in misc.lower().split("|")
    if parsed[2]:
        sentence.multiwords.append(_Multiword(line, expected, int(parsed[3]), form, space))
        return
    lemma, coarse, xpos = ("" if cell == "_" else cell for cell in (lemma, upos, xpos))
    upos = coarse.upper() if coarse.upper() in UNIVERSAL_TAGS and pos_column != 0 else ""
    if coarse and not upos and pos_column is None:
        raise InputError(
            f"{coarse[:60]!r} in column 4 is no Universal tag. Correct it, or pass --pos-column 4 "
            "to read that column as `tag_`"
        )
    tag = {None: xpos or upos, 0: "", 4: coarse, 5: xpos}[pos_column]
    entity = found[1] if (found := _ENTITY.search(misc)) else ""
    sentence.words.append(_Word(form, lemma, upos, tag, entity, space))


def _finish(sentence: _Sentence, outside: str, path: Path) -> TaggedSentence:
    words = sentence.words
    forms, spaces = [word.form for word in words], [word.space for word in words]
    for line, first, last, form, space in sentence.multiwords:
        if not first <= last <= len(words):
            raise InputError(f"the words {first} to {last} do not follow", path, line)
        # "zu" and "m" would spell their token; "de" and "el" do not spell "del".
        joined = "".join(forms[first - 1 : last]) == form
        spaces[first - 1 : last] = [not joined] * (last - first) + [space]
    return TaggedSentence(
        forms,
        entities=[word.entity or outside for word in words],
        spaces=spaces,
        tags=[word.tag for word in words],
        pos=[word.upos for word in words],
        lemmas=[word.lemma for word in words],
    )
