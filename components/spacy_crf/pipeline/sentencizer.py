import numpy as np
from spacy.tokens import Doc

from ..text.layout import IGNORABLE, Layout


def split_sentences(doc: Doc) -> Doc:
    """The `crf_sentencizer` component: write the sentences that `crf_ner` would read."""
    if len(doc) and not doc.has_annotation("SENT_START", require_complete=True):
        layout = Layout([doc], IGNORABLE)
        marks = doc.to_array("SENT_START").astype(np.int64)
        marks[marks == 0] = -1
        starts = layout.starts.nonzero()[0][1:]  # the first sentence starts at the first token
        if len(starts):
            firsts, previous = layout.first_token[starts], layout.last_token[starts - 1]
            seen = (marks == 1).cumsum()
            marks[firsts[seen[firsts] == seen[previous]]] = 1
        marks[0] = 1
        doc.from_array(["SENT_START"], marks.astype(np.uint64))  # type: ignore[arg-type]
    return doc
