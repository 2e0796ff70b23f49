"""The names that a column file's first row may give its columns."""

import re

from .cells import SPLITTERS, Row

WORDS = re.compile(r"words?|tokens?|form|text", re.I)
GOLD = re.compile(r"(.*[ _-])?(gold|true|truth).*", re.I)
TAGS = re.compile(r"((ner?|bio|iob)[ _-]?)?(tags?|labels?)|ner|entity", re.I)
POS = re.compile(r"[ux]?pos([ _-]?tags?)?", re.I)
PREDICTIONS = re.compile(r"(.*[ _-])?(pred|guess|system).*", re.I)
SENTENCES = re.compile(r"sentence|sent(ence)?[ _-]?(#|id|idx|no|nr)", re.I)

_TAG = re.compile(r"[O_?-]|[BIESLUM]-.+")


def is_heading(line: str) -> bool:
    names = re.findall(r'[^\s,;"]+', line)
    has_words, is_row, *has_tags = (
        any(map(pattern.fullmatch, names))
        for pattern in (WORDS, _TAG, GOLD, TAGS, PREDICTIONS, POS)
    )
    return has_words and any(has_tags) and not is_row


def split_heading(line: str, width: int) -> Row:
    """The columns' names, or none if they cannot be told apart."""
    return next((names for split in SPLITTERS if len(names := split(line)) == width), ())
