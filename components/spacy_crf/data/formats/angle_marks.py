"""Text with its entities between tags: `<PER>`, MUC's `<ENAMEX TYPE="PER">`, or OpenNLP's."""

import html
import re
from collections import Counter
from collections.abc import Iterator
from typing import NamedTuple

import regex

from ..annotations import Annotation
from ..marked import MarkedText, is_marked, texts_of
from ..notes import Notes, Place
from .base import File, Intake

_NAME = r"[^\W\d][\w.:-]{0,60}+"  # in `regex`, a word has its combining signs
_TAG = regex.compile(
    rf"<START:(?P<opennlp>[^\s<>]{{1,60}})> ?| ?(?P<end><END>)|<[?!][^<>]*>"
    rf"|<(?P<closes>/?)(?P<name>{_NAME})(?P<rest>[\s=/][^<>]*)?>"
)
_CLOSING = regex.compile(rf"</({_NAME})\s*>|<END>")
_TYPE = re.compile(
    r"""(?:^|\s(?:type|label|category|tag)\s*)=\s*(?:["“”]([^"“”]+)|['‘’]([^'‘’]+)|([^\s"']+))""",
    re.IGNORECASE,
)
_REFERENCE = re.compile(r"&(?:amp|lt|gt|quot|apos|#\d{1,7}|#x[0-9a-fA-F]{1,6});")
_DOCUMENT = re.compile(r"<(doc|document)(?:\s[^<>]*)?>", re.IGNORECASE)
# A capital letter alone may be a label, as P is for a person.
_LAYOUT = re.compile(
    r"[abipsu]|em|strong|(?i:br|div|span|html|body|root|corpus|doc|document|text|sent|sentence)s?"
)


class _Open(NamedTuple):
    name: str
    label: str
    start: int
    place: Place


def fits_file(file: File) -> bool:
    return is_marked(file.text, _CLOSING)


def read_file(file: File, intake: Intake) -> list[Annotation]:
    text = file.take_text()
    closed = {name.casefold() for name in _CLOSING.findall(text)}
    names = _marking(text, closed)
    texts = _documents(text, file) or texts_of(text, file.path, _CLOSING)
    found = (_read(own, place, names, closed, intake.notes) for place, own in texts)
    return [annotation for annotation in found if annotation.text]


def _marking(text: str, closed: set[str]) -> set[str]:
    """The names of the tags that mark entities. The others hold texts, or facts about them."""
    opening = [tag for tag in _TAG.finditer(text) if tag["name"] and not tag["closes"]]
    opening = [tag for tag in opening if not _LAYOUT.fullmatch(tag["name"])]
    counts = Counter(tag["name"].casefold() for tag in opening)
    # A tag that mostly has a line to itself holds texts.
    lines = (_TAG.fullmatch(line.strip()) for line in text.split("\n"))
    alone = Counter(t["name"].casefold() for t in lines if t and t["name"] and not t["closes"])
    names = {name for name in closed if 2 * alone[name] <= counts[name]}
    # Beside MUC's <ENAMEX TYPE="PER">, a plain <HEADLINE> is no entity.
    typed = Counter(tag["name"].casefold() for tag in opening if _TYPE.search(tag["rest"] or ""))
    return {name for name in closed if 0 < typed[name] == counts[name]} or names


def _documents(text: str, file: File) -> list[tuple[Place, str]]:
    """Empty unless `<DOC>` divides the file. A label may have that name too."""
    starts = [tag.start() for tag in _DOCUMENT.finditer(text) if _starts_a_line(text, tag.start())]
    documents, line = [], 1
    for start, end in zip([0, *starts], [*starts, len(text)], strict=True) if starts else ():
        documents.append((Place(file.path, line), text[start:end]))
        line += text.count("\n", start, end)
    return documents


def _starts_a_line(text: str, at: int) -> bool:
    return not text[max(at - 40, 0) : at].rpartition("\n")[2].strip()


def _read(marked: str, first: Place, names: set[str], closed: set[str], notes: Notes) -> Annotation:
    """`names` are those of the tags that mark entities, and `closed` of all that come in pairs."""
    text, opened = MarkedText(first), list[_Open]()
    for before, tag, place in _pieces(marked, first):
        text.add(_REFERENCE.sub(lambda found: html.unescape(found[0]), before))
        if tag is None or not (given := tag["name"] or tag["opennlp"] or tag["end"]):
            continue
        name = tag["name"].casefold() if tag["name"] else ""
        is_prose = "=" not in (rest := tag["rest"] or "") and rest.strip(" /")  # "a <b and c> d"
        if tag["name"] and is_prose and name not in closed:
            text.add(tag[0])
        elif tag["name"] and (_LAYOUT.fullmatch(given) or name in closed - names):
            notes.add(f"left out {{}} tag(s) <{given}> as layout", place, not tag["closes"])
            text.add("\n" if name == "br" else "")
        elif tag["name"] and (name not in closed or (tag["rest"] or "").endswith("/")):
            notes.add(f"read {{}} tag(s) <{given}> as text, since none is closed", place)
            text.add(tag[0])
        elif not (tag["closes"] or tag["end"]):
            kind = _TYPE.search(tag["rest"] or "")
            label = next(filter(None, kind.groups())).strip() if kind else given
            opened.append(_Open(name, label, text.size, place))
        elif opened and opened[-1].name == name:
            _, label, start, where = opened.pop()
            text.mark(start, label, where)
        else:
            still = f"; the mark of {opened[-1].label} is still open" if opened else ""
            raise place.error(f"{tag[0].strip()} closes nothing{still}")
    if opened:
        raise opened[-1].place.error(f"the mark of {opened[-1].label} is not closed")
    return text.finish()


def _pieces(marked: str, place: Place) -> Iterator[tuple[str, regex.Match[str] | None, Place]]:
    """Each tag with the text before it, and then the rest."""
    done = counted = 0
    for tag in _TAG.finditer(marked):
        place = place._replace(line=(place.line or 1) + marked.count("\n", counted, tag.start()))
        yield marked[done : tag.start()], tag, place
        counted, done = tag.span()
    yield marked[done:], None, place
