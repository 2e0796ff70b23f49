"""Writes a tokenised corpus out as people would have typed it."""

from pathlib import Path
from typing import NamedTuple

from spacy.tokens import Doc, Span

from .samples import read_docs

_CLOSING = {*".,;:!?)]}%", "..."}
_OPENING = set("([{")
_QUOTES = set("\"'")
_N_SENTENCES = 1000


class Texts(NamedTuple):
    docs: list[Doc]  # the articles, with their gold entities
    articles: list[str]
    sentences: list[str]  # the first ones
    words: int  # the corpus's own tokens, in all the articles


def read_texts(corpus: Path, every: int = 1) -> Texts:
    gold = read_docs(corpus)[::every]
    docs = list(map(as_prose, gold))
    sentences = [sentence.text.strip() for doc in docs for sentence in doc.sents]
    return Texts(docs, [doc.text for doc in docs], sentences[:_N_SENTENCES], sum(map(len, gold)))


def unpunctuated(docs: list[Doc], n_chars: int) -> str:
    """One endless sentence, the hardest text of its length."""
    words = " ".join(token.text for doc in docs for token in doc if token.text.isalpha()) + " "
    return (words * (n_chars // len(words) + 1))[:n_chars]


def as_prose(doc: Doc) -> Doc:
    """Attach punctuation and quotes, and put a blank line after a sentence with no closing mark."""
    words: list[str] = []
    spaces: list[bool] = []
    starts: list[bool] = []
    moved: list[int] = []
    for sentence in doc.sents:
        texts = [token.text for token in sentence]
        moved += range(len(words), len(words) + len(texts))
        words += texts
        spaces += _spaces(texts)
        starts += [True] + [False] * (len(texts) - 1)
        if not "".join(texts).rstrip("\"')]").endswith((".", "!", "?")):
            spaces[-1] = False
            words.append("\n\n")
            spaces.append(False)
            starts.append(False)
    prose = Doc(doc.vocab, words, spaces, sent_starts=list(starts))
    prose.set_ents([Span(prose, moved[e.start], moved[e.end - 1] + 1, e.label) for e in doc.ents])
    return prose


def _spaces(words: list[str]) -> list[bool]:
    spaces = [True] * len(words)
    open_quotes: set[str] = set()
    for i, word in enumerate(words):
        closes, opens = word in _CLOSING, word in _OPENING
        if word in _QUOTES:
            # A quotation may have opened in an earlier sentence.
            ends = i + 1 == len(words) or words[i + 1] in _CLOSING - {"..."}
            closes = i > 0 and (word in open_quotes or ends)
            opens = not closes
            open_quotes = open_quotes - {word} if closes else open_quotes | {word}
        if closes and i:
            spaces[i - 1] = False
        if opens and i + 1 < len(words):
            spaces[i] = False
    return spaces
