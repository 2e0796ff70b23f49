"""The names that a column file's first row may give its columns."""

import re

from .cells import SPLITTERS, Row

WORDS = re.compile(r"words?|tokens?|form|text", re.I)
TAGS = re.compile(r"((ner?|bio|iob)[ _-]?)?(tags?|labels?)|ner|entity|(gold|true).*", re.I)
PREDICTIONS = re.compile(r"(pred|guess|system).*", re.I)
SENTENCES = re.compile(r"sentence|sent(ence)?[ _-]?(#|id|idx|no|nr)", re.I)

_TAG = re.compile(r"[O_?-]|[BIESLUM]-.+")


def is_heading(line: str) -> bool:
    names = re.findall(r'[^\s,;"]+', line)
    has_words, has_tags, has_predictions, is_row = (
        any(map(pattern.fullmatch, names)) for pattern in (WORDS, TAGS, PREDICTIONS, _TAG)
    )
    return has_words and (has_tags or has_predictions) and not is_row


def split_heading(line: str, width: int) -> Row:
    """The columns' names, or none if they cannot be told apart."""
    return next((names for split in SPLITTERS if len(names := split(line)) == width), ())
