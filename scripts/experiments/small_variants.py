"""Writes a small corpus's sentences in the other forms that people bring."""

import json
import random
from collections.abc import Iterator

from spacy.util import minibatch

from spacy_crf.data.options import N_SENTS
from spacy_crf.data.tags import tags_to_spans

# Some names end so by themselves, such as "Amerika".
_PARTICLE, _SHARE_WITH_PARTICLE = "ka", 0.2


def _rows(sentence: str) -> list[list[str]]:
    return [line.split("\t") for line in sentence.splitlines() if "\t" in line]


def a_character_a_row(sentences: list[str]) -> Iterator[str]:
    for sentence in sentences:
        for word, tag in _rows(sentence):
            for at, character in enumerate(word):
                yield f"{character}\t{tag.replace('B-', 'I-') if at else tag}\n"
        yield "\n"


def with_particles(sentences: list[str]) -> Iterator[str]:
    """JSON records with offsets, whose texts are otherwise the Docs of the column file."""
    chance = random.Random(0)
    for batch in minibatch(sentences, N_SENTS):
        text, spans, sents = "", [], []
        for sentence in batch:
            words, tags = zip(*_rows(sentence), strict=True)
            entities = {end - 1: (start, label) for start, end, label in tags_to_spans(list(tags))}
            starts = []
            for at, word in enumerate(words):
                starts.append(len(text))
                text += word
                if at in entities:
                    spans.append([starts[entities[at][0]], len(text), entities[at][1]])
                    text += _PARTICLE if chance.random() < _SHARE_WITH_PARTICLE else ""
                text += " "
            sents.append({"start": starts[0], "end": len(text) - 1})
        yield json.dumps({"text": text, "spans": spans, "sents": sents}) + "\n"
