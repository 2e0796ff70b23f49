"""Tagged sentences as gold Docs."""

import logging
from collections.abc import Iterator, Sequence
from itertools import pairwise
from pathlib import Path
from typing import Any, NamedTuple

from spacy.tokens import Doc, Span
from spacy.util import minibatch
from spacy.vocab import Vocab

from ..text.layout import Layout
from .notes import Place
from .origins import set_origin
from .tags import UNKNOWN, parse_tag, tags_to_spans

logger = logging.getLogger(__name__)


class TaggedSentence(NamedTuple):
    """One entry a word in each. The middle four are as `Doc` takes them."""

    words: list[str]
    entities: list[str]
    spaces: list[bool] | None = None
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


def make_doc(vocab: Vocab, sentences: Sequence[TaggedSentence], place: Place) -> Doc:
    columns: dict[str, Any] = {
        name: [value for sentence in sentences for value in getattr(sentence, name)]
        for name in ("words", "spaces", "tags", "pos", "lemmas")
        if all(getattr(sentence, name) is not None for sentence in sentences)
    }
    starts: list[Any] = [i == 0 for sentence in sentences for i in range(len(sentence.words))]
    doc = Doc(vocab, sent_starts=starts, **columns)
    entities: list[Span] = []
    unknown: list[Span] = []
    offset = 0
    for sentence in sentences:
        for start, end, label in tags_to_spans(sentence.entities):
            entities.append(Span(doc, offset + start, offset + end, label))
        for i, tag in enumerate(sentence.entities, offset):
            if parse_tag(tag)[0] == UNKNOWN:
                unknown.append(doc[i : i + 1])
        offset += len(sentence.words)
    doc.set_ents(entities, missing=unknown, default="outside")
    return set_origin(doc, place, (line for each in sentences for line in each.lines or ()))


def tagged_sentences(doc: Doc) -> Iterator[TaggedSentence]:
    """In BIO. Where the Doc marks no sentences, they are those that a model would read."""
    layout = Layout([doc], ())
    firsts = layout.first_token[layout.starts][1:].tolist()
    tags = [f"{t.ent_iob_}-{t.ent_type_}" if t.ent_type else t.ent_iob_ or UNKNOWN for t in doc]
    for start, end in pairwise([0, *(at for at in firsts if doc[at].ent_iob_ != "I"), len(doc)]):
        tokens = doc[start:end]
        spaces = [bool(token.whitespace_) for token in tokens]
        yield TaggedSentence([token.text for token in tokens], tags[start:end], spaces)
