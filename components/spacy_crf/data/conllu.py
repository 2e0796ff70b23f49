"""CoNLL-U, as Universal Dependencies publishes it. Dependencies are not read."""

import logging
import re
from dataclasses import dataclass, field
from itertools import islice
from pathlib import Path
from typing import NamedTuple

from ..core.errors import InputError
from ..core.tags import UNIVERSAL_TAGS, UNKNOWN, parse_tag
from .docs import TaggedSentence

_WIDTH = 10
_ID = re.compile(r"(\d{1,9})(?:([-.])(\d{1,9}))?", re.ASCII)
_ENTITY = re.compile(r"(?:^|\|)(?:NER?|name)=([^|]+)", re.IGNORECASE)
_NEW_DOC = re.compile(r"#\s*newdoc\b", re.IGNORECASE)

logger = logging.getLogger(__name__)


class _Word(NamedTuple):
    form: str
    lemma: str
    upos: str
    xpos: str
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
    return any(
        len(row) == _WIDTH and _ID.fullmatch(row[0]) and (row[-1] == "_" or "=" in row[-1])
        for row in islice(rows, 20)
    )


def read_conllu(lines: list[str], path: Path) -> tuple[list[list[TaggedSentence]], bool]:
    """The sentences of each document, and whether `# newdoc` marks any."""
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
                _add_row(sentence, _cells(line), number)
            except InputError as error:
                raise InputError(error.cause, path, number) from None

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


def _add_row(sentence: _Sentence, cells: list[str], line: int) -> None:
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
    lemma, upos, xpos = ("" if cell == "_" else cell for cell in (lemma, upos.upper(), xpos))
    if upos and upos not in UNIVERSAL_TAGS:
        raise InputError(
            f"{cells[3][:60]!r} in column 4 is no Universal tag. Correct it, or move the corpus's "
            "own tags to column 5"
        )
    entity = found[1] if (found := _ENTITY.search(misc)) else ""
    parse_tag(entity or "O")
    sentence.words.append(_Word(form, lemma, upos, xpos, entity, space))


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
        tags=[word.xpos or word.upos for word in words],
        pos=[word.upos for word in words],
        lemmas=[word.lemma for word in words],
    )
