"""Tagged sentences as gold Docs."""

import logging
from collections.abc import Iterator, Sequence
from itertools import pairwise
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from spacy.tokens import Doc, Span, SpanGroup
from spacy.util import minibatch
from spacy.vocab import Vocab

from ..text.layout import Layout
from ..text.spacing import Spaces, spaces_of
from .notes import Place
from .origins import set_origin
from .tags import UNKNOWN, parse_tag, tags_to_spans

_ATTRIBUTES = (
    *("SENT_START", "TAG", "POS", "MORPH", "LEMMA", "DEP"),
    *("ENT_IOB", "ENT_TYPE", "ENT_KB_ID", "ENT_ID"),
)

logger = logging.getLogger(__name__)


class TaggedSentence(NamedTuple):
    """One entry a word in each. `tags`, `pos` and `lemmas` are as `Doc` takes them."""

    words: list[str]
    entities: list[str]
    spaces: Spaces | None = None
    tags: list[str] | None = None
    pos: list[str] | None = None
    lemmas: list[str] | None = None
    lines: Sequence[int] | None = None


def cut_into_docs(
    sentences: list[TaggedSentence], n_sents: int, path: Path | str, marker: str
) -> list[list[TaggedSentence]]:
    """For a file in which no `marker` starts an article."""
    if len(sentences) > n_sents:
        note = "%s: no %s divide it into articles, so it is cut into Docs of %d sentence(s)"
        logger.warning(note, path, marker, n_sents)
    return list(minibatch(sentences, n_sents))


def entities_in(words: Sequence[str], tags: Sequence[str]) -> Iterator[tuple[int, int, str]]:
    """As `tags_to_spans`, without the tokens at their ends that are spaces."""
    for start, end, label in tags_to_spans(tags):
        if visible := [at for at in range(start, end) if words[at].strip(" ")]:
            yield visible[0], visible[-1] + 1, label


def make_doc(vocab: Vocab, sentences: Sequence[TaggedSentence], place: Place) -> Doc:
    columns: dict[str, Any] = {
        name: [value for sentence in sentences for value in getattr(sentence, name)]
        for name in ("words", "tags", "pos", "lemmas")
        if all(getattr(sentence, name) is not None for sentence in sentences)
    }
    starts: list[Any] = [i == 0 for sentence in sentences for i in range(len(sentence.words))]
    spaces = spaces_of([each.words for each in sentences], [each.spaces for each in sentences])
    doc = Doc(vocab, spaces=spaces, sent_starts=starts, **columns)
    entities: list[Span] = []
    unknown: list[Span] = []
    offset = 0
    for sentence in sentences:
        for start, end, label in entities_in(sentence.words, sentence.entities):
            entities.append(Span(doc, offset + start, offset + end, label))
        for i, tag in enumerate(sentence.entities, offset):
            if parse_tag(tag)[0] == UNKNOWN:
                unknown.append(doc[i : i + 1])
        offset += len(sentence.words)
    doc.set_ents(entities, missing=unknown, default="outside")
    return set_origin(doc, place, (line for each in sentences for line in each.lines or ()))


def respaced(doc: Doc) -> Doc:
    """spaCy puts a space after each word of a Doc that was made without any, in every script."""
    if not (doc.has_unknown_spaces and len(doc)):
        return doc
    words = [token.text for token in doc]
    starts = np.flatnonzero(doc.to_array("SENT_START")[1:] == 1) + 1
    sentences = [words[start:end] for start, end in pairwise([0, *starts, len(doc)])]
    if (spaces := spaces_of(sentences)) is None:
        return doc
    attributes: Any = ["NORM", *filter(doc.has_annotation, _ATTRIBUTES)]
    if "DEP" in attributes:
        attributes = ["HEAD", *(name for name in attributes if name != "SENT_START")]
    new = Doc(doc.vocab, words, spaces)
    new.from_array(attributes, doc.to_array(attributes))  # type: ignore[arg-type]
    new.cats = doc.cats
    for key, group in doc.spans.items():
        spans = [Span(new, s.start, s.end, s.label, kb_id=s.kb_id, span_id=s.id) for s in group]
        new.spans[key] = SpanGroup(new, name=group.name, attrs=group.attrs, spans=spans)
    moved = {a.idx: b.idx for a, b in zip(doc, new, strict=True)}
    moved |= {a.idx + len(a): b.idx + len(b) for a, b in zip(doc, new, strict=True)}
    for key, value in doc.user_data.items():
        if isinstance(key, tuple) and key[:1] == ("._.",):  # an extension, under its offsets
            key = *key[:2], *(moved.get(at, at) for at in key[2:4]), *key[4:]
        new.user_data[key] = value
    return new


def tagged_sentences(doc: Doc) -> Iterator[TaggedSentence]:
    """In BIO. Where the Doc marks no sentences, they are those that a model would read."""
    layout = Layout([doc], ())
    firsts = layout.first_token[layout.starts][1:].tolist()
    tags = [f"{t.ent_iob_}-{t.ent_type_}" if t.ent_type else t.ent_iob_ or UNKNOWN for t in doc]
    for start, end in pairwise([0, *(at for at in firsts if doc[at].ent_iob_ != "I"), len(doc)]):
        tokens = doc[start:end]
        spaces = [bool(token.whitespace_) for token in tokens]
        yield TaggedSentence([token.text for token in tokens], tags[start:end], spaces)
