"""The work of `redact` on one Doc."""

from collections import Counter
from dataclasses import dataclass
from typing import Any

from spacy.tokens import Doc

from .folding import Words
from .hiding import Chances
from .repeats import Hidden

LOWEST_THRESHOLD = 0.001


@dataclass(frozen=True)
class Redaction:
    labels: tuple[str, ...]
    threshold: float
    pseudonyms: bool

    key = "redactions"
    lowest_candidate = LOWEST_THRESHOLD
    is_private = True

    def __call__(self, doc: Doc) -> tuple[str, list[dict[str, Any]]]:
        chances = Chances(doc, self.labels)
        text, hidden = chances.text, chances.hidden(self.threshold)
        marks = _pseudonyms(hidden, text, chances.words) if self.pseudonyms else None
        parts: list[str] = []
        done = 0
        for number, span in enumerate(hidden):
            parts += text[done : span.start], marks[number] if marks else f"[{span.label}]"
            done = span.end
        return "".join([*parts, text[done:]]), [span._asdict() for span in hidden]


def _pseudonyms(hidden: list[Hidden], text: str, words: Words) -> list[str]:
    """A part of a name, such as the surname, has its number, unless it fits several names."""
    is_address = [bool({*"@/#"} & {*text[start:end]}) for start, end, _ in hidden]
    folded = [[word.folded for word in words.within(start, end)] for start, end, _ in hidden]
    known = {word for own, skip in zip(folded, is_address, strict=True) if not skip for word in own}
    names = []
    for (start, end, label), own in zip(hidden, folded, strict=True):
        stems = [word[:-1] if word[-1:] == "s" and word[:-1] in known else word for word in own]
        telling = [
            word for word in stems if word in known and not (len(word) == 1 and word.isascii())
        ]
        names.append((label, frozenset(telling or [text[start:end]])))
    whole_of, holding = {}, dict[tuple[str, str], set]()
    for name in sorted(set(names), key=lambda name: -len(name[1])):
        label, parts = name
        wholes = set.intersection(*(holding.get((label, part), set()) for part in parts))
        whole_of[name] = next(iter(wholes)) if len(wholes) == 1 else name
        for part in () if wholes else parts:
            holding.setdefault((label, part), set()).add(name)
    counts: Counter[str] = Counter()
    numbered: dict[tuple, str] = {}
    for label, parts in map(whole_of.__getitem__, names):
        if (label, parts) not in numbered:
            counts[label] += 1
            numbered[label, parts] = f"{label}_{counts[label]}"
    return [numbered[whole_of[name]] for name in names]
