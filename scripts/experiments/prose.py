"""Writes a tokenised corpus out as people would have typed it."""

from spacy.tokens import Doc, Span

_CLOSING = {*".,;:!?)]}%", "..."}
_OPENING = set("([{")
_QUOTES = set("\"'")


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
