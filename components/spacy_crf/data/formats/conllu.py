"""CoNLL-U, as Universal Dependencies publishes it. Dependencies are not read."""

import logging
import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import islice
from pathlib import Path
from typing import NamedTuple

from spacy.tokens import Doc

from ...errors import InputError
from ...text.parts_of_speech import UNIVERSAL_TAGS
from ...text.spacing import spaces_in
from ..docs import TaggedSentence, cut_into_docs, make_doc
from ..notes import Place
from ..tables.rows import TEXT_COMMENT
from ..tags import UNKNOWN, is_known_tag, parse_tag
from .base import File, Intake

_WIDTH = 10
_ID = re.compile(r"(\d{1,9})(?:([-.])(\d{1,9}))?", re.ASCII)
_ENTITY_KEY = re.compile(r"(?i:NER?|name)=(?!Yes\b)")
_BETWEEN_WORDS = re.compile(r"\d+[-.]\d+\s")
NEW_DOC = re.compile(r"#\s*newdoc\b", re.IGNORECASE)

logger = logging.getLogger(__name__)


class _Word(NamedTuple):
    form: str
    lemma: str
    upos: str
    tag: str
    entity: str
    space: bool
    line: int


class _Multiword(NamedTuple):
    line: int
    first: int
    last: int
    form: str
    space: bool
    entity: str


@dataclass
class _Sentence:
    words: list[_Word] = field(default_factory=list)
    multiwords: list[_Multiword] = field(default_factory=list)
    text: str = ""


def _rows(text: str) -> Iterator[list[str]]:
    lines = (found[0] for found in re.finditer(".+", text))
    return (_cells(line) for line in lines if line.strip() and not _is_comment(line))


def is_conllu(text: str) -> bool:
    """By its rows: files named .conllu also come as plain columns."""
    fits = any(
        len(row) == _WIDTH and _ID.fullmatch(row[0]) and (row[-1] == "_" or "=" in row[-1])
        for row in islice(_rows(text), 20)
    )
    if not fits or "SpaceAfter=" in text:
        return fits
    return not any(is_known_tag(row[-1]) and not {*row[-1]} & {*"|="} for row in _rows(text))


def check_only_words(lines: list[str], path: Path) -> None:
    """For CoNLL-U that is to be read as plain columns."""
    for number, line in enumerate(lines, 1):
        if _BETWEEN_WORDS.match(line):
            cause = "is a row of CoNLL-U that is no word; leave out --word-column and --tag-column"
            raise InputError(cause, path, number)


def fits_file(file: File) -> bool:
    """An option that names a column asks for it to be read as plain columns."""
    reading = file.reading
    as_columns = (reading.word_column, reading.tag_column) != (None, -1) or reading.tag_columns
    return not as_columns and is_conllu(file.text)


def read_file(file: File, intake: Intake) -> list[Doc]:
    path, reading = file.path, intake.reading
    if (pos_column := reading.pos_column) not in (None, 0, 4, 5):
        raise InputError("is CoNLL-U, so --pos-column must be 4 (UPOS), 5 (XPOS) or 0", path)
    first_places: dict[str, Place] = {}
    documents: list[list[_Sentence]] = [[]]
    sentence, text = None, ""
    for number, line in enumerate(file.take_text().split("\n"), 1):
        if not line.strip() or NEW_DOC.match(line):
            if line.strip():
                documents.append([])
            sentence = None
        elif comment := TEXT_COMMENT.match(line):
            text = comment[1]
        elif not _is_comment(line):
            if sentence is None:
                documents[-1].append(sentence := _Sentence(text=text))
                text = ""
            with (place := Place(path, number)).blamed():
                entity = _add_row(sentence, _cells(line), number, pos_column)
                if label := parse_tag(entity or "O")[1]:
                    first_places.setdefault(label, place)
    reading.labels.check_spellings(first_places)

    sentences = [sentence for document in documents for sentence in document]
    if n_multiwords := sum(len(sentence.multiwords) for sentence in sentences):
        logger.warning("%s: %d multiword token(s) are read as their words", path, n_multiwords)
    # A treebank that marks entities leaves the mark off the other words.
    has_tags = any(row.entity for s in sentences for row in s.words)
    has_tags |= any(row.entity for s in sentences for row in s.multiwords)
    outside = "O" if has_tags else UNKNOWN
    marks_spaces = not all(row.space for s in sentences for row in s.words)
    marks_spaces |= not all(row.space for s in sentences for row in s.multiwords)
    read = [[_finish(s, outside, marks_spaces, path) for s in document] for document in documents]
    kept = [[sentence for sentence in document if sentence.words] for document in read]
    if len(documents) == 1:
        kept = cut_into_docs(kept[0], reading.n_sents, path, "# newdoc lines")
    docs = [make_doc(intake.vocab, document, Place(path)) for document in kept if document]
    reading.labels.apply(docs)
    return docs


def _is_comment(line: str) -> bool:
    return line.lstrip(' "').startswith("#")


def _cells(line: str) -> list[str]:
    cells = line.strip(" \t").split("\t") if "\t" in line.strip() else filter(None, line.split(" "))
    return [cell.strip(" ") for cell in cells]


def _add_row(sentence: _Sentence, cells: list[str], line: int, pos_column: int | None) -> str:
    """Gives its entity tag, if it has one."""
    if len(cells) != _WIDTH:
        raise InputError(f"has {len(cells)} column(s), and CoNLL-U has {_WIDTH}")
    number, form, lemma, upos, xpos, *_, misc = cells
    if not (parsed := _ID.fullmatch(number)):
        raise InputError(f"{number[:20]!r} is not a word's number, a range or an empty node")
    if parsed[2] == ".":
        return ""
    if int(parsed[1]) != (expected := len(sentence.words) + 1):
        cause = f"has the number {number}, expected {expected}: a row or a blank line is missing"
        raise InputError(cause)
    if not form:
        raise InputError("column 2 is empty")
    space = "spaceafter=no" not in misc.lower().split("|")
    entity = _entity_in(misc)
    if parsed[2]:
        sentence.multiwords.append(_Multiword(line, expected, int(parsed[3]), form, space, entity))
        return entity
    lemma, coarse, xpos = ("" if cell == "_" else cell for cell in (lemma, upos, xpos))
    upos = coarse.upper() if coarse.upper() in UNIVERSAL_TAGS and pos_column != 0 else ""
    if coarse and not upos and pos_column is None:
        raise InputError(
            f"{coarse[:60]!r} in column 4 is no Universal tag. Correct it, or pass --pos-column 4 "
            "to read that column as `tag_`"
        )
    tag = {None: xpos or upos, 0: "", 4: coarse, 5: xpos}[pos_column]
    sentence.words.append(_Word(form, lemma, upos, tag, entity, space, line))
    return entity


def _entity_in(misc: str) -> str:
    for part in misc.split("|"):
        if key := _ENTITY_KEY.match(part):
            return part[key.end() :]
        if is_known_tag(part) and part[0].isupper():
            return part
    return ""


def _spread(tag: str, n_words: int) -> list[str]:
    """Stanza tags a multiword token, and not its words."""
    prefix, label = parse_tag(tag)
    if not label or n_words == 1:
        return [tag] * n_words
    first, last = "B" if prefix in "BS" else "I", "E" if prefix in "ES" else "I"
    return [f"{each}-{label}" for each in (first, *"I" * (n_words - 2), last)]


def _finish(sentence: _Sentence, outside: str, marks_spaces: bool, path: Path) -> TaggedSentence:
    words = sentence.words
    forms = [word.form for word in words]
    spaces: list[bool | None] = [word.space for word in words]
    if not marks_spaces:
        spaces = spaces_in(sentence.text, forms)
    entities = [word.entity for word in words]
    for line, first, last, form, space, entity in sentence.multiwords:
        if not first <= last <= len(words):
            raise InputError(f"the words {first} to {last} do not follow", path, line)
        # "zu" and "m" would spell their token; "de" and "el" do not spell "del".
        joined = "".join(forms[first - 1 : last]) == form
        spaces[first - 1 : last - 1] = [not joined] * (last - first)
        spaces[last - 1] = space if marks_spaces else spaces[last - 1]
        if entity and not any(entities[first - 1 : last]):
            entities[first - 1 : last] = _spread(entity, last - first + 1)
    return TaggedSentence(
        forms,
        entities=[entity or outside for entity in entities],
        spaces=spaces if set(spaces) != {None} else None,
        tags=[word.tag for word in words],
        pos=[word.upos for word in words],
        lemmas=[word.lemma for word in words],
        lines=[word.line for word in words],
    )
