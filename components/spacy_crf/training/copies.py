"""Copies of Docs, made from arrays: going token by token takes several times as long."""

from collections.abc import Callable, Iterator
from itertools import pairwise
from typing import Any

import numpy as np
from spacy.tokens import Doc, Span

_ANNOTATIONS: list[Any] = [
    "SENT_START",
    "ENT_IOB",
    "ENT_TYPE",
    "ENT_KB_ID",
    "TAG",
    "POS",
    "MORPH",
    "LEMMA",
]


def bare(doc: Doc) -> Doc:
    """A Doc's tokens, spaces and sentence starts, and no more."""
    return _build(doc, doc.to_array(["ORTH", "SPACY", "SENT_START"]), ["SENT_START"])


def recase(doc: Doc, change: Callable[[str], str]) -> Doc:
    """The same tokens and annotations, in another letter case."""
    names = _annotations(doc)
    table, strings = doc.to_array(["ORTH", "SPACY", *names]), doc.vocab.strings
    table[:, 0] = [strings.add(change(strings[orth])) for orth in table[:, 0].tolist()]
    copy = _build(doc, table, names)
    copy.cats = dict(doc.cats)
    for key, group in doc.spans.items():
        copy.spans[key] = [Span(copy, span.start, span.end, span.label) for span in group]
    return copy


def pieces(doc: Doc, edges: np.ndarray) -> Iterator[Doc]:
    """The stretches between consecutive edges."""
    names = _annotations(doc)
    table = doc.to_array(["ORTH", "SPACY", *names])
    for start, end in pairwise(edges.tolist()):
        piece = table[start:end].copy()
        if "HEAD" in names:
            offsets = piece[:, 2 + names.index("HEAD")].view(np.int64)
            heads = offsets + np.arange(len(piece))
            offsets[(heads < 0) | (heads >= len(piece))] = 0
        copy = _build(doc, piece, names)
        copy.cats = dict(doc.cats)
        for key, group in doc.spans.items():
            inside = [span for span in group if start <= span.start and span.end <= end]
            copy.spans[key] = [Span(copy, s.start - start, s.end - start, s.label) for s in inside]
        yield copy


def reordered(doc: Doc, sentences: list[np.ndarray]) -> Doc:
    """The same sentences, given as their tokens' numbers, in this order and with no parse."""
    names = [
        "SENT_START",
        *(n for n in _annotations(doc) if n not in ("SENT_START", "HEAD", "DEP")),
    ]
    table = doc.to_array(["ORTH", "SPACY", *names])
    table[[sentence[0] for sentence in sentences], 2] = 1
    copy = _build(doc, table[np.concatenate(sentences)], names)
    copy.cats = dict(doc.cats)
    return copy


def _annotations(doc: Doc) -> list[str]:
    used: Any = doc.to_array(_ANNOTATIONS).any(axis=0)
    names = [name for name, is_used in zip(_ANNOTATIONS, used, strict=True) if is_used]
    if len(doc) and doc.has_annotation("DEP"):  # a parse implies the sentences
        return [name for name in names if name != "SENT_START"] + ["HEAD", "DEP"]
    return names


def _build(source: Doc, table: np.ndarray, names: list[Any]) -> Doc:
    doc = Doc(source.vocab, table[:, 0].tolist(), table[:, 1].astype(bool).tolist())
    if len(doc) and names:
        doc.from_array(names, np.ascontiguousarray(table[:, 2:]))  # type: ignore[arg-type]
    return doc
