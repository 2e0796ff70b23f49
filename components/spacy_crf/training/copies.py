"""Copies of Docs, made from arrays: going token by token takes several times as long."""

from collections.abc import Callable, Iterator, Sequence
from enum import IntEnum
from itertools import pairwise
from typing import Any, NamedTuple

import numpy as np
from spacy.tokens import Doc, Span, SpanGroup

from ..text.marks import is_markup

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

Column = IntEnum("Column", "ORTH SPACY SENT_START ENT_IOB ENT_TYPE TAG POS NORM", start=0)


def bare(doc: Doc) -> Doc:
    """A Doc's tokens, spaces, markup and sentence starts, and no more."""
    names = ["SENT_START", *_markup(doc)]
    return _build(doc, doc.to_array(["ORTH", "SPACY", *names]), names)


def recase(doc: Doc, change: Callable[[str], str]) -> Doc:
    """The same tokens and annotations, in another letter case."""
    names = _annotations(doc)
    table, strings = doc.to_array(["ORTH", "SPACY", *names]), doc.vocab.strings
    table[:, 0] = [strings.add(change(strings[orth])) for orth in table[:, 0].tolist()]
    return _with_extras(_build(doc, table, names), doc, _span_tables(doc))


def pieces(doc: Doc, edges: np.ndarray) -> Iterator[Doc]:
    """The stretches between consecutive edges."""
    names = _annotations(doc)
    table = doc.to_array(["ORTH", "SPACY", *names])
    groups = _span_tables(doc)
    for start, end in pairwise(edges.tolist()):
        piece = table[start:end].copy()
        if "HEAD" in names:
            offsets = piece[:, 2 + names.index("HEAD")].view(np.int64)
            heads = offsets + np.arange(len(piece))
            offsets[(heads < 0) | (heads >= len(piece))] = 0
        moved = {key: group._replace(ends=group.ends - start) for key, group in groups.items()}
        yield _with_extras(_build(doc, piece, names), doc, moved)


def reordered(doc: Doc, sentences: list[np.ndarray]) -> Doc:
    """These sentences, given as their tokens' numbers, in this order and with no parse."""
    names = [
        "SENT_START",
        *(n for n in _annotations(doc) if n not in ("SENT_START", "HEAD", "DEP")),
    ]
    table = doc.to_array(["ORTH", "SPACY", *names])
    table[[sentence[0] for sentence in sentences], 2] = 1
    order = np.concatenate(sentences)
    places = np.full(len(doc) + 1, -1)
    places[order] = np.arange(len(order))
    groups = _span_tables(doc)
    for key, group in groups.items():
        firsts, lasts = places[group.ends - [0, 1]].T
        whole = lasts - firsts == group.ends[:, 1] - 1 - group.ends[:, 0]
        groups[key] = group._replace(ends=np.array([np.where(whole, firsts, -1), lasts + 1]).T)
    return _with_extras(_build(doc, table[order], names), doc, groups)


def to_rows(doc: Doc) -> np.ndarray:
    """One for each token, with the columns of `Column`."""
    rows = doc.to_array([column.name for column in Column])  # type: ignore[arg-type]
    rows[~is_markup(rows[:, Column.NORM]), Column.NORM] = 0
    return rows


def from_rows(source: Doc, rows: np.ndarray) -> Doc:
    return _with_extras(_build(source, rows, [column.name for column in Column][2:]), source, {})


class _Group(NamedTuple):
    ends: np.ndarray  # (spans, 2)
    labels: list[int]
    scores: Sequence[float] | None


def _span_tables(doc: Doc) -> dict[str, _Group]:
    return {
        key: _Group(
            np.array([(span.start, span.end) for span in group], dtype=int).reshape(-1, 2),
            [span.label for span in group],
            group.attrs.get("scores"),
        )
        for key, group in doc.spans.items()
    }


def _with_extras(copy: Doc, source: Doc, groups: dict[str, _Group]) -> Doc:
    """Add the categories, and the spans that lie inside the copy."""
    copy.cats = dict(source.cats)
    for key, (ends, labels, scores) in groups.items():
        inside = np.flatnonzero((ends[:, 0] >= 0) & (ends[:, 1] <= len(copy))).tolist()
        spans = [Span(copy, *ends[i].tolist(), labels[i]) for i in inside]  # type: ignore[call-arg]
        attrs = {}
        if scores is not None and len(scores) == len(labels):
            attrs["scores"] = [scores[i] for i in inside]
        copy.spans[key] = SpanGroup(copy, name=key, spans=spans, attrs=attrs)
    return copy


def _annotations(doc: Doc) -> list[str]:
    used: Any = doc.to_array(_ANNOTATIONS).any(axis=0)
    names = [name for name, is_used in zip(_ANNOTATIONS, used, strict=True) if is_used]
    names += _markup(doc)
    if len(doc) and doc.has_annotation("DEP"):  # a parse implies the sentences
        return [name for name in names if name != "SENT_START"] + ["HEAD", "DEP"]
    return names


def _markup(doc: Doc) -> list[str]:
    return ["NORM"] if is_markup(doc.to_array("NORM")).any() else []


def _build(source: Doc, table: np.ndarray, names: list[Any]) -> Doc:
    doc = Doc(source.vocab, table[:, 0].tolist(), table[:, 1].astype(bool).tolist())
    if len(doc) and names:
        doc.from_array(names, np.ascontiguousarray(table[:, 2:]))  # type: ignore[arg-type]
    return doc
