"""What every format with offsets is read into, before its text is cut into tokens."""

from collections.abc import Callable, Hashable, Sequence, Set
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from .notes import Place

UNKEPT_LINKS = "left out {} relation(s), attribute(s) or other annotation(s) that are no entities"
UNREAD_GROUP = "{} Doc(s) have more spans in the group sc than entities; --nested reads those"


class MarkedSpan(NamedTuple):
    start: int
    end: int
    label: str  # empty where the tokens are unknown
    quote: str | None = None  # what the file says that it covers
    confidence: float | None = None
    place: Place | None = None  # if it has a line of its own
    gaps: tuple[tuple[int, int], ...] = ()  # between its pieces

    def moved(self, move: Callable[[int], int]) -> "MarkedSpan":
        gaps = tuple((move(start), move(end)) for start, end in self.gaps)
        return self._replace(start=move(self.start), end=move(self.end), gaps=gaps)

    @property
    def pieces(self) -> list[tuple[int, int]]:
        edges = [self.start, *(edge for gap in self.gaps for edge in gap), self.end]
        return list(zip(edges[::2], edges[1::2], strict=True))


@dataclass(slots=True)
class Annotation:
    """One annotator's work on one text. Offsets count in the file's own unit."""

    place: Place
    text: str
    marks: list[MarkedSpan]
    key: Hashable = None  # shared by the annotations of one task
    partial: bool = False
    token_edges: Set[int] = frozenset()  # the marks' edges that lay between the tool's tokens
    sentence_starts: Sequence[int] = ()
    rows: Sequence[tuple[int, int]] = ()  # where each line of the file starts in the text
    from_doccano: bool = False
    may_be_unseen: bool = False  # its tool writes a text that nobody read as one with no spans
    is_unchanged: bool = False  # its spans are still the predictions that we wrote for it
    annotator: str | None = None  # of Prodigy, where several lines may be one person's passes
    is_imported: bool = False  # into the tool, to be corrected there
    fields: dict[str, Any] = field(default_factory=dict)  # of its record, such as the id
