"""The pages of `tag --format html`. Each holds its texts, so it can be sent on alone."""

import re
from bisect import bisect_left
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from ...outputs.pages import render_page
from ..folder import REJECTS, Progress
from .documents import Document, name_in
from .series import in_series, write_series

INDEX = "index.html"
MOST_CHARACTERS = 40_000_000  # in one file, which a browser reads whole
_PER_MENTION = 30  # characters that it takes there
_TWO_UNITS = re.compile("[\U00010000-\U0010ffff]")


@dataclass
class _Page:
    labels: dict[str, int]  # numbered across the pages, so that each keeps its colour
    documents: list[Any] = field(default_factory=list)
    names: dict[tuple[str, int], tuple[int, str]] = field(default_factory=dict)
    size: int = 0

    def add(self, document: Document) -> None:
        # A browser counts in UTF-16.
        wide = [found.start() for found in _TWO_UNITS.finditer(document.text)]
        mentions = []
        for start, end, label, text, confidence in document.mentions:
            key, spelling = name_in(text)
            label_number = self.labels.setdefault(label, len(self.labels))
            name, _ = self.names.setdefault((key, label_number), (len(self.names), spelling))
            edges = (edge + bisect_left(wide, edge) for edge in (start, end))
            mentions.append([*edges, name, confidence])
        self.documents.append([document.id, document.text, mentions])
        self.size += len(document.id) + len(document.text) + _PER_MENTION * (len(mentions) + 1)

    def embedded(self) -> dict[str, Any]:
        names = [[spelling, label] for (_, label), (_, spelling) in self.names.items()]
        return {"labels": list(self.labels), "names": names, "documents": self.documents}


def write_pages(
    documents: Iterable[Document], folder: Path, title: str, done: Progress
) -> list[Path]:
    def rendered() -> Iterator[list[bytes]]:
        before = 0
        for number, (page, is_last) in enumerate(_pages(documents), 1):
            values = {
                "title": title,
                "done": done,
                "rejects_file": REJECTS,
                "first": before + 1,
                "last": (before := before + len(page.documents)),
                "earlier": None if number == 1 else in_series(Path(INDEX), number - 1),
                "later": None if is_last else in_series(Path(INDEX), number + 1),
                "labels": sorted(page.labels),
                "is_rated": any(m[3] is not None for *_, own in page.documents for m in own),
                "embedded": page.embedded(),
            }
            html = render_page(__package__, "page", values, counted="{:,}".format)
            yield [html.encode(errors="replace")]  # a folder's name need not be Unicode

    return write_series(folder / INDEX, rendered())


def _pages(documents: Iterable[Document]) -> Iterator[tuple[_Page, bool]]:
    page = _Page({})
    for document in documents:
        if page.size >= MOST_CHARACTERS:
            yield page, False
            page = _Page(page.labels)
        page.add(document)
    yield page, True
