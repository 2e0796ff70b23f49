"""Which stretches of a Doc are hidden at a threshold."""

from collections.abc import Collection, Iterator

import numpy as np
from spacy.tokens import Doc
from spacy.util import get_lang_class

from ..bulk.candidates import likely_spans
from ..text.marks import is_markup
from .folding import Word, Words
from .repeats import Hidden, Names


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
        runs, names = list(self._runs(threshold)), Names(self.text, self.words, self._stop_words)
        for run, words in runs:
            names.add(words, run.label)
        return _merged([*(run for run, _ in runs), *names.repeats()], self.text)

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


def _merged(spans: list[Hidden], text: str) -> list[Hidden]:
    """Those that overlap, or have one space or hyphen between them. The first gives the label."""
    kept: list[Hidden] = []
    for span in sorted(spans, key=lambda span: (span.start, -span.end)):
        is_joined = kept and text[span.start - 1] in " -" and span.label == kept[-1].label
        if kept and span.start <= kept[-1].end + bool(is_joined):
            kept[-1] = kept[-1]._replace(end=max(span.end, kept[-1].end))
        else:
            kept.append(span)
    return kept
