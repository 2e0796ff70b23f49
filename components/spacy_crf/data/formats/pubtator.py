"""PubTator: an article's title and abstract, and then a row for each mention."""

import re
from dataclasses import replace

from ..annotations import UNKEPT_LINKS, Annotation, MarkedSpan
from ..notes import Place
from ..offsets import to_characters
from .base import File, Intake

_PASSAGE = re.compile(r"[ \t]*([^|\t\n]{1,100})\|([ta])\|(.*)")
_MENTION = re.compile(r"(\d{1,18})\t(\d{1,18})\t([^\t]*)\t *([^\t]*[^\t ]) *(?:\t.*)?")
_RELATION = re.compile(r"[^\d\t][^\t]*\t[^\t]+\t.+")
_EXAMPLE = "'11<tab>0<tab>7<tab>Aspirin<tab>Chemical'"


def fits_file(file: File) -> bool:
    first = _PASSAGE.match(file.text.lstrip())
    return first is not None and first[2] == "t"


def read_file(file: File, intake: Intake) -> list[Annotation]:
    articles: list[Annotation] = []
    for number, line in enumerate(file.take_text().split("\n"), 1):
        place = Place(file.path, number)
        if not line.strip():
            continue
        passage = _PASSAGE.match(line)
        if passage and passage[2] == "t":
            articles.append(Annotation(place, passage[3], [], fields={"id": passage[1]}))
            continue
        article = articles[-1]
        name, _, row = (passage[1], "", "") if passage else line.strip(" ").partition("\t")
        if (passage or row) and name != article.fields["id"]:
            raise place.error(f"is of article {name[:60]}, and follows {article.fields['id']}")
        if passage:  # the offsets count one character between the two
            articles[-1] = replace(article, text=f"{article.text} {passage[3]}")
        elif found := _MENTION.fullmatch(row):
            start, end, quote, label = found.groups()
            article.marks.append(MarkedSpan(int(start), int(end), label, quote, place=place))
        elif _RELATION.fullmatch(row):
            intake.notes.add(UNKEPT_LINKS, place)
        else:
            raise place.error(f"{line[:60]!r} is not as in {_EXAMPLE}")
    return to_characters(articles, intake.reading.offsets, intake.notes)
