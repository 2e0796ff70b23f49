"""Moves what is known of a text from one set of its tokens to another."""

from collections.abc import Iterable, Iterator
from itertools import pairwise
from typing import Any

import numpy as np
from spacy.tokens import Doc, Span, SpanGroup

from .cutting import cut_tokens, token_edges
from .marks import is_markup
from .scripts import has_unspaced
from .spacing import spaces_of
from .units import trimmed

_OUTSIDE = 2  # as `token.ent_iob`
_OF_ANY_PART: list[Any] = ["ENT_IOB", "TAG", "POS"]
_OF_THE_DOC = "cats", "sentiment", "user_hooks", "user_span_hooks", "user_token_hooks"


def on_tokens(source: Doc, tokens: Doc, offsets: Iterable[int] = ()) -> Doc:
    """A new Doc with the sentences, tags and spans of `source`, but not its parse.

    It has the tokens of the other, which are cut at `offsets` and wherever a span needs it.
    """
    spans = [*source.ents, *(span for group in source.spans.values() for span in group)]
    doc = cut_tokens(tokens, [*offsets, *(edge for span in spans for edge in _extent(span))])
    if doc is tokens or doc.vocab is not source.vocab:
        doc = Doc(source.vocab, *_words_of(doc))
    if len(doc):
        _carry_tokens(tokens, doc, ["NORM"])
        _carry_sentences(tokens, doc)
        _carry(source, doc)
    return doc


def split_in_place(doc: Doc, offsets: Iterable[int]) -> None:
    """For a Doc with no parse and no tensor.

    spaCy's retokenizer goes through the whole Doc for each split, and forgets its sentences.
    """
    cut = on_tokens(doc, doc, offsets)
    kept, memory = {name: getattr(doc, name) for name in _OF_THE_DOC}, doc.mem
    Doc.__init__(doc, doc.vocab, *_words_of(cut), user_data=doc.user_data)
    doc.mem.refs.append(memory)  # type: ignore[attr-defined]  # a caller's Token points into it
    for name, value in kept.items():
        setattr(doc, name, value)
    _carry_tokens(cut, doc, ["NORM"])
    _carry(cut, doc)


def without_made_up_spaces(doc: Doc) -> Doc:
    """spaCy puts one after every word that it is given without `spaces`, in any script."""
    if not (doc.has_unknown_spaces and has_unspaced(doc.text)):
        return doc
    words, firsts = [token.text for token in doc], np.flatnonzero(doc.to_array("SENT_START") == 1)
    sentences = [words[start:end] for start, end in pairwise(sorted({0, *firsts, len(doc)}))]
    if (spaces := spaces_of(sentences)) is None:
        return doc
    names: list[Any] = ["SENT_START", "ENT_IOB", "ENT_TYPE", "NORM"]
    return Doc(doc.vocab, words, spaces).from_array(names, doc.to_array(names))  # type: ignore[arg-type]


def edges_in(doc: Doc, other: Doc) -> tuple[np.ndarray, np.ndarray]:
    """Those of its words in the text of the other Doc, which may have more spaces."""
    starts, ends = token_edges(doc)
    if len(text := doc.text) == len(others := other.text):
        return starts, ends
    here, there = (np.flatnonzero([c != " " for c in each]) for each in (text, others))
    firsts, lasts = here.searchsorted(starts), here.searchsorted(ends) - 1
    return there.take(firsts, mode="clip"), there[lasts] + 1


def _words_of(doc: Doc) -> tuple[list[str], list[bool]]:
    return [token.text for token in doc], doc.to_array("SPACY").astype(bool).tolist()


def _carry(source: Doc, doc: Doc) -> None:
    _carry_sentences(source, doc)
    _carry_tokens(source, doc, ["LEMMA", "MORPH"])
    rows = source_tokens(source, doc)
    table = source.to_array(_OF_ANY_PART)[rows]
    table[source.to_array("ENT_TYPE")[rows] != 0, 0] = _OUTSIDE
    doc.from_array(_OF_ANY_PART, table)  # type: ignore[arg-type]
    doc.set_ents([span for span in _moved(source.ents, doc) if len(span)], default="unmodified")
    doc.cats = dict(source.cats)
    for key, group in source.spans.items():
        spans = list(_moved(group, doc))
        doc.spans[key] = SpanGroup(doc, name=group.name, spans=spans, attrs=dict(group.attrs))


def source_tokens(source: Doc, doc: Doc) -> np.ndarray:
    """For each token, the number of the one in which it starts."""
    return token_edges(source)[0].searchsorted(token_edges(doc)[0], "right") - 1


def _carry_tokens(source: Doc, doc: Doc, names: list[Any]) -> None:
    """To the tokens that are the same in both, and to the parts of a piece of markup."""
    rows, table = source_tokens(source, doc), doc.to_array(names)
    theirs = source.to_array(names)[rows]
    is_same = source.to_array("ORTH")[rows] == doc.to_array("ORTH")
    is_same |= is_markup(source.to_array("NORM")[rows])
    table[is_same] = theirs[is_same]
    for key in set(table[is_same].ravel().tolist()) if doc.vocab is not source.vocab else ():
        doc.vocab.strings.add(source.vocab.strings[key])
    doc.from_array(names, table)  # type: ignore[arg-type]


def _carry_sentences(source: Doc, doc: Doc) -> None:
    """Inside a token of `source`, and where it does not say, the Doc's own starts stand."""
    theirs, marks = (each.to_array("SENT_START").view(np.int64) for each in (source, doc))
    (starts, ends), firsts = token_edges(doc), token_edges(source)[0]
    rows = source_tokens(source, doc)
    marks[(theirs[rows] != 0) & ((firsts[rows] == starts) | (marks == 0))] = -1
    wanted = firsts[theirs == 1]
    tokens = ends.searchsorted(wanted, "right")
    marks[tokens[np.append(starts, -1)[tokens] >= wanted]] = 1
    doc.from_array(["SENT_START"], marks.view(np.uint64))  # type: ignore[arg-type]


def _extent(span: Span) -> tuple[int, int]:
    """Without the marks of direction that its outer words may have."""
    start, end = span.start_char, span.end_char
    if not len(span):
        return start, start
    first, last = span[0].text, span[-1].text
    before, after = trimmed(first, 0, len(first))[0], len(last) - trimmed(last, 0, len(last))[1]
    return start + before % len(first), end - after % len(last)


def _moved(spans: Iterable[Span], doc: Doc) -> Iterator[Span]:
    starts, ends = token_edges(doc)
    for span in spans:
        start, end = _extent(span)
        first, stop = int(ends.searchsorted(start, "right")), int(starts.searchsorted(end))
        ids: dict[str, Any] = {"label": span.label_, "kb_id": span.kb_id_, "span_id": span.id_}
        yield Span(doc, first, max(first, stop), **ids)
