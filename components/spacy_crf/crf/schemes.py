"""The model's tags, as numbers: which may follow which, and the entities that they spell."""

from typing import NamedTuple

import numpy as np

from .packing import ranges

OUTSIDE = 0
BEGIN, INSIDE, END, SINGLE = range(4)
_PREFIX_COUNTS = {"BIO": 2, "BIOES": 4}


class Spans(NamedTuple):
    """Parallel arrays. Ends are exclusive, and labels are numbers."""

    starts: np.ndarray
    ends: np.ndarray
    labels: np.ndarray

    def select(self, chosen: np.ndarray) -> "Spans":
        return Spans(self.starts[chosen], self.ends[chosen], self.labels[chosen])

    def rows(self) -> np.ndarray:
        return ranges(self.starts, self.ends - self.starts)


class Scheme:
    """Tag 0 is `O`. Each label's tags follow in turn, so a new label renumbers nothing."""

    def __init__(self, name: str, n_labels: int):
        if name not in _PREFIX_COUNTS:
            raise ValueError(f"Unknown tag scheme {name!r}: choose 'BIO' or 'BIOES'.")
        self.marks_ends = name == "BIOES"
        self.n_labels = n_labels
        self._n_prefixes = _PREFIX_COUNTS[name]
        self.n_tags = 1 + n_labels * self._n_prefixes
        self.label, self.prefix = np.divmod(np.arange(self.n_tags) - 1, self._n_prefixes)
        self.prefix[OUTSIDE] = -1

        unfinished = (self.prefix == BEGIN) | (self.prefix == INSIDE)
        self.may_start = (self.prefix != INSIDE) & (self.prefix != END)
        self.may_end = ~(unfinished & self.marks_ends)
        # Both are indexed [previous, next].
        self.continues = unfinished[:, None] & ~self.may_start & (self.label[:, None] == self.label)
        self.may_follow = self.continues | (self.may_end[:, None] & self.may_start)

    def groups(self) -> np.ndarray:
        """(tags, groups): marks the tags of each label, and those of each prefix."""
        return np.hstack([each[:, None] == np.unique(each) for each in (self.label, self.prefix)])

    def tag(self, labels: np.ndarray, prefix: int | np.ndarray) -> np.ndarray:
        return 1 + labels * self._n_prefixes + prefix

    def encode(self, spans: Spans, n_rows: int) -> np.ndarray:
        """The tag of each row, given spans that do not overlap."""
        starts, ends, labels = spans
        tags = np.full(n_rows, OUTSIDE)
        tags[spans.rows()] = self.tag(labels, INSIDE).repeat(ends - starts)
        tags[starts] = self.tag(labels, BEGIN)
        if self.marks_ends:
            tags[ends - 1] = self.tag(labels, END) + (ends - starts == 1) * (SINGLE - END)
        return tags

    def decode(self, tags: np.ndarray, sentence_starts: np.ndarray) -> Spans:
        """The well-formed entities. Any other tag, such as a stray `I-`, counts as outside."""
        if not np.count_nonzero(tags):
            return Spans(tags[:0], tags[:0], tags[:0])
        joined = np.zeros(len(tags), dtype=bool)
        joined[1:] = self.continues[tags[:-1], tags[1:]] & ~sentence_starts[1:]
        edges = np.concatenate([~joined, [True]]).nonzero()[0]
        starts, ends = edges[:-1], edges[1:]
        first, last = tags[starts], tags[ends - 1]
        whole = (first != OUTSIDE) & self.may_start[first] & self.may_end[last]
        return Spans(starts, ends, self.label[first]).select(whole)
