"""Tagged sentences as gold Docs."""

import logging
from collections.abc import Sequence
from pathlib import Path
from typing import Any, NamedTuple

from spacy.tokens import Doc, Span
from spacy.util import minibatch
from spacy.vocab import Vocab

from ..errors import InputError
from .tags import UNKNOWN, parse_tag, tags_to_spans

logger = logging.getLogger(__name__)


class TaggedSentence(NamedTuple):
    """One entry a word in each. The last four are as `Doc` takes them."""

    words: list[str]
    entities: list[str]
    spaces: list[bool] | None = None
    tags: list[str] | None = None
    pos: list[str] | None = None
    lemmas: list[str] | None = None


def cut_into_docs(
    sentences: list[TaggedSentence], n_sents: int, path: Path, marker: str
) -> list[list[TaggedSentence]]:
    """For a file in which no `marker` starts an article."""
    if n_sents < 1:
        raise InputError("--n-sents must be 1 or more")
    note = "%s: no %s lines mark articles, so it is cut into Docs of %d sentence(s)"
    logger.warning(note, path, marker, n_sents)
    return list(minibatch(sentences, n_sents))


def make_doc(vocab: Vocab, sentences: Sequence[TaggedSentence]) -> Doc:
    columns: dict[str, Any] = {
        name: [value for sentence in sentences for value in getattr(sentence, name)]
        for name in ("words", "spaces", "tags", "pos", "lemmas")
        if getattr(sentences[0], name) is not None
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
    return doc
