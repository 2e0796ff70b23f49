"""Finds the sentences of raw text that also stand in a held-out corpus."""

import unicodedata
from collections import defaultdict
from collections.abc import Iterable
from itertools import accumulate, pairwise

import numpy as np
import regex
from spacy.tokens import Doc

from ..pipeline.sentencizer import split_sentences

# From this many letters on, a sentence is also found inside another, or across several.
_TELLING_LENGTH = 25
_NOT_TELLING = regex.compile(r"[^\p{L}\p{N}]+")


def _letters(text: str) -> str:
    """What is left when case, accents, punctuation and the cuts between tokens are ignored."""
    return _NOT_TELLING.sub("", unicodedata.normalize("NFKD", text.casefold()))


def sentence_edges(doc: Doc) -> list[int]:
    return [0, *(sentence.end for sentence in split_sentences(doc).sents)] if len(doc) else [0]


class HeldOut:
    def __init__(self, docs: Iterable[Doc]):
        self._sentences = {
            _letters(doc[start:end].text)
            for doc in docs
            for start, end in pairwise(sentence_edges(doc))
        } - {""}
        self._lengths: dict[str, set[int]] = defaultdict(set)  # of those with this opening
        for sentence in self._sentences:
            if len(sentence) >= _TELLING_LENGTH:
                self._lengths[sentence[:_TELLING_LENGTH]].add(len(sentence))

    def find(self, doc: Doc, edges: list[int]) -> np.ndarray:
        """Whether each sentence holds any part of a held-out one."""
        words = [_letters(token.text) for token in doc]
        text, offsets = "".join(words), [0, *accumulate(map(len, words))]
        found = np.zeros(len(text), dtype=bool)
        for start in dict.fromkeys(offsets):
            for length in self._lengths.get(text[start : start + _TELLING_LENGTH], ()):
                if text[start : start + length] in self._sentences:
                    found[start : start + length] = True
        places = pairwise(offsets[edge] for edge in edges)
        return np.array([text[a:b] in self._sentences or found[a:b].any() for a, b in places], bool)
