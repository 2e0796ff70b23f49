"""Which stretches of a Doc are hidden at a threshold."""

import re
from collections import defaultdict
from collections.abc import Collection, Iterator
from typing import NamedTuple
from urllib.parse import unquote

import numpy as np
from spacy.tokens import Doc
from spacy.util import get_lang_class

from ..bulk.candidates import likely_spans
from ..text.marks import is_markup
from .folding import Word, Words, fold

_CHUNK = re.compile(r"""[^\s<>"()\[\]{},;|]+""")
_ADDRESS = re.compile(r"@|^#\w|://|\w\.[^\W\d_]{2,}/|^www\.|\w\.(com|org|net|[a-z]{2})$")
_SHORTEST_INSIDE = 3  # letters, of a name that is looked for inside an address's words


class Hidden(NamedTuple):
    start: int
    end: int
    label: str


class Chances:
    """Each token's summed chance of lying in an entity with one of the labels."""

    def __init__(self, doc: Doc, labels: Collection[str]):
        self.text, self._labels = doc.text, sorted(labels)
        self._starts, lengths, norms = doc.to_array(["IDX", "LENGTH", "NORM"]).reshape(-1, 3).T
        self._starts = self._starts.astype(np.int64)
        self._ends, self._is_markup = self._starts + lengths.astype(np.int64), is_markup(norms)
        self._chances = np.zeros((len(doc), len(self._labels)))
        for start, end, label, chance in likely_spans(doc):
            if label in labels:
                tokens = slice(*self._starts.searchsorted([start, end]))
                self._chances[tokens, self._labels.index(label)] += chance
        self.words = Words(self.text)
        self._stop_words = get_lang_class(doc.lang_ or "xx").Defaults.stop_words
        self._totals = self._pooled(doc, self._chances.sum(axis=1))

    def _pooled(self, doc: Doc, totals: np.ndarray) -> np.ndarray:
        """Hiding one mention hides all, so a slight doubt counts only as far as they share it."""
        keys, word_of = np.unique(doc.to_array("ORTH"), return_inverse=True)
        texts = (doc.vocab.strings[key] for key in keys.tolist())
        spreads = np.array(
            [t[:1].isupper() and t.lower() not in self._stop_words for t in texts], bool
        )
        means = (np.bincount(word_of, totals) / np.bincount(word_of))[word_of]
        return np.where(spreads[word_of] & (totals < 0.5), np.minimum(totals, means), totals)

    def hidden(self, threshold: float) -> list[Hidden]:
        runs = list(self._runs(threshold))
        names: dict[str, str] = {}  # the words that are hidden wherever they stand
        phrases: dict[str, dict] = defaultdict(dict)  # whole names, by their first word
        for run, words in runs:
            names |= dict.fromkeys(self._telling(words), run.label)
            if len(words) > 1:
                phrases[words[0].folded][tuple(word.folded for word in words)] = run.label
        found = [run for run, _ in runs] + list(self._repeats(names, phrases))
        return merged(found + list(self._addresses(names)), self.text)

    def _runs(self, threshold: float) -> Iterator[tuple[Hidden, list[Word]]]:
        is_over = np.pad(self._totals >= threshold, 1)
        for first, stop in np.flatnonzero(np.diff(is_over)).reshape(-1, 2).tolist():
            start, end = int(self._starts[first]), int(self._ends[stop - 1])
            if any(map(str.isalnum, covered := self.text[start:end])):
                start, end = end - len(covered.lstrip()), start + len(covered.rstrip())
                label = self._labels[self._chances[first:stop].sum(axis=0).argmax()]
                read = (at for at in range(first, stop) if not self._is_markup[at])
                words = [
                    w for at in read for w in self.words.within(self._starts[at], self._ends[at])
                ]
                yield Hidden(start, end, label), words

    def _telling(self, words: list[Word]) -> Iterator[str]:
        """Not initials, nor the "de" of "Anke de Wit"."""
        is_lower = [self.text[word.start].islower() for word in words]
        for word, lower in zip(words, is_lower, strict=True):
            if (
                len(word.folded) > 1
                and word.folded not in self._stop_words
                and lower <= all(is_lower)
            ):
                yield word.folded

    def _repeats(self, names: dict[str, str], phrases: dict[str, dict]) -> Iterator[Hidden]:
        words = self.words.all if names or phrases else []
        for at, word in enumerate(words):
            if label := names.get(word.folded) or names.get(word.folded.removesuffix("s")):
                yield Hidden(word.start, word.end, label)
            for phrase, label in phrases.get(word.folded, {}).items():
                following = words[at : at + len(phrase)]
                is_close = following[-1].end - word.start < sum(map(len, phrase)) + 4 * len(phrase)
                is_close &= "," not in self.text[word.start : following[-1].end]
                if is_close and tuple(each.folded for each in following) == phrase:
                    yield Hidden(word.start, following[-1].end, label)

    def _addresses(self, names: dict[str, str]) -> Iterator[Hidden]:
        """An e-mail address, a URL or a handle that holds a name is hidden whole."""
        if not (long := sorted(name for name in names if len(name) >= _SHORTEST_INSIDE)):
            return
        any_name = re.compile("|".join(map(re.escape, long)))
        for chunk in _CHUNK.finditer(self.text):
            address = chunk[0].rstrip(".!?:'")
            if _ADDRESS.search(address) and (name := any_name.search(fold(unquote(address)))):
                yield Hidden(chunk.start(), chunk.start() + len(address), names[name[0]])


def merged(spans: list[Hidden], text: str) -> list[Hidden]:
    """Those that overlap, or have one space or hyphen between them. The first gives the label."""
    kept: list[Hidden] = []
    for span in sorted(spans, key=lambda span: (span.start, -span.end)):
        if kept and span.start <= kept[-1].end + (
            text[span.start - 1] in " -" and span.label == kept[-1].label
        ):
            kept[-1] = kept[-1]._replace(end=max(span.end, kept[-1].end))
        else:
            kept.append(span)
    return kept
