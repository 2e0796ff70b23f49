from collections.abc import Iterable, Iterator, Sequence
from itertools import pairwise

import numpy as np
from spacy.tokens import Doc

from ..text.layout import IGNORABLE, Layout
from .batches import by_tokens


class Sentencizer:
    """The `crf_sentencizer` component: write the sentences that `crf_ner` would read."""

    def __call__(self, doc: Doc) -> Doc:
        return split_sentences([doc])[0]

    def pipe(self, docs: Iterable[Doc], *, batch_size: int = 128) -> Iterator[Doc]:
        for batch in by_tokens(docs, batch_size):
            yield from split_sentences(batch)


def split_sentences(docs: Sequence[Doc]) -> Sequence[Doc]:
    undecided = [doc for doc in docs if not doc.has_annotation("SENT_START", require_complete=True)]
    if undecided:
        layout = Layout(undecided, IGNORABLE)
        marks = layout.marks - (layout.marks == 0)
        # A Doc's first sentence starts at its first token, whether or not that one is read.
        starts = layout.starts.nonzero()[0][1:]
        if len(starts):
            starts = starts[layout.doc_of[starts] == layout.doc_of[starts - 1]]
            firsts, previous = layout.first_token[starts], layout.last_token[starts - 1]
            seen = (marks == 1).cumsum()
            marks[firsts[seen[firsts] == seen[previous]]] = 1
        for doc, (first, stop) in zip(undecided, pairwise(layout.offsets.tolist()), strict=True):
            marks[first] = 1
            doc.from_array(["SENT_START"], marks[first:stop].view(np.uint64))  # type: ignore[arg-type]
        layout.hand_on(undecided, marks)
    return docs
