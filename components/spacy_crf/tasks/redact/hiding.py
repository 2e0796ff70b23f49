"""Which stretches of a record's texts are hidden at a threshold."""

import functools
from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator, Sequence

import numpy as np
from spacy.tokens import Doc
from spacy.util import get_lang_class

from ...pipeline.candidates import CANDIDATES_KEY, entities_as_candidates, likely_spans
from ...text.marks import is_markup
from .folding import FoldedWord, Words, fold
from .repeats import Hidden, HiddenNames

_LIKELY = 0.2  # a span with this chance goes whole, if any of it goes
_SURE = 0.5
_EDGES = ' \t\r\n\xa0()[]{}"“”«»'  # no name starts or ends on one


@functools.cache
def stop_words_of(lang: str) -> Collection[str]:
    return get_lang_class(lang or "xx").Defaults.stop_words


class Passage:
    """A text, and each token's summed chance of lying in an entity with one of the labels."""

    stands_alone = False  # as a key or a field of one word does, with no sentence around it

    def __init__(self, text: str, doc: Doc | None, labels: Collection[str]):
        self.text, self.words, self._labels = text, Words(text), sorted(labels)
        table = doc.to_array(["IDX", "LENGTH", "NORM"]) if doc else np.zeros(0, np.uint64)
        starts, lengths, norms = table.reshape(-1, 3).T
        self._starts, self.is_markup = starts.astype(np.int64), is_markup(norms)
        self._ends = self._starts + lengths.astype(np.int64)
        self._chances = np.zeros((len(starts), len(self._labels)))
        candidates = [each for each in likely_spans(doc) if each[2] in labels] if doc else []
        for start, end, label, chance in candidates:
            tokens = slice(*self._starts.searchsorted([start, end]))
            self._chances[tokens, self._labels.index(label)] += chance
        # Entities of different labels may hold a token together, and then the sum passes 1.
        self.totals = np.minimum(self._chances.sum(axis=1), 1)
        self._is_weighed = doc and CANDIDATES_KEY in doc.spans
        firsts = [word.start for word in self.words.all] if doc else []
        self.token_of = self._starts.searchsorted(firsts, "right") - 1  # for each word
        entities = (
            [each for each in entities_as_candidates(doc) if each[2] in labels] if doc else []
        )
        likely = entities + [each for each in candidates if each[3] >= _LIKELY]
        self.likely = dict.fromkeys(Hidden(*each[:3]) for each in likely)

    def is_ruled_out(self, word: int) -> bool:
        """Whether a model that weighs candidates gives it no chance at all."""
        return bool(self._is_weighed) and not self.totals[self.token_of[word]]

    def over(self, totals: np.ndarray, threshold: float) -> np.ndarray:
        """Marks the tokens to hide. A code such as NL is no name by itself."""
        if len(self.text) < 3 and self.text.isascii():
            return np.zeros(len(totals), dtype=bool)
        return totals >= (max(threshold, _SURE) if self.stands_alone else threshold)

    def runs(self, is_over: np.ndarray) -> Iterator[tuple[Hidden, list[FoldedWord]]]:
        """Of neighbouring tokens, each with the words of it that are no markup."""
        for first, stop in np.flatnonzero(np.diff(np.pad(is_over, 1))).reshape(-1, 2).tolist():
            start, end = int(self._starts[first]), int(self._ends[stop - 1])
            if any(map(str.isalnum, self.text[start:end])):
                label = self._labels[self._chances[first:stop].sum(axis=0).argmax()]
                read = (at for at in range(first, stop) if not self.is_markup[at])
                words = [
                    w for at in read for w in self.words.within(self._starts[at], self._ends[at])
                ]
                if words and words[-1].end > end:  # a particle or the rest of a compound follows
                    words[-1] = FoldedWord(at := words[-1].start, end, fold(self.text[at:end]))
                yield self._trimmed(start, end, label), words

    def _trimmed(self, start: int, end: int, label: str) -> Hidden:
        covered = self.text[start:end]
        return Hidden(end - len(covered.lstrip(_EDGES)), start + len(covered.rstrip(_EDGES)), label)

    def completed(self, spans: list[Hidden]) -> list[Hidden]:
        """With every likely entity that they touch."""
        is_hidden = np.zeros(len(self.text), dtype=bool)
        for start, end, _ in spans:
            is_hidden[start:end] = True
        wholes = [self._trimmed(*e) for e in self.likely if is_hidden[e.start : e.end].any()]
        return merged(spans + wholes, self.text)


class Chances:
    """Those of the texts of one record, which bear on each other."""

    def __init__(self, passages: Sequence[Passage], lang: str):
        self.passages, self._stop_words = passages, stop_words_of(lang)
        mentions: dict[str, list[float]] = defaultdict(list)
        for passage in passages:
            for word, token in zip(passage.words.all, passage.token_of, strict=False):
                if not (word.folded in self._stop_words or passage.is_markup[token]):
                    mentions[word.folded].append(passage.totals[token])
        means = {word: sum(totals) / len(totals) for word, totals in mentions.items()}
        self._totals = []
        for passage in passages:
            # Hiding one mention hides all, so a slight doubt counts only as far as they share it.
            shared, words = passage.totals.copy(), passage.words.all[: len(passage.token_of)]
            np.minimum.at(shared, passage.token_of, [means.get(word.folded, 1) for word in words])
            self._totals.append(np.where(passage.totals < _SURE, shared, passage.totals))

    def names(self, threshold: float, other_readings: Iterable[Passage] = ()) -> HiddenNames:
        """Other readings have no sentence around them, so only what is sure in them counts."""
        names = HiddenNames(self._stop_words)
        chosen = [
            (p, p.over(totals, threshold))
            for p, totals in zip(self.passages, self._totals, strict=True)
        ]
        chosen += ((p, p.over(p.totals, max(threshold, _SURE))) for p in other_readings)
        for passage, is_over in chosen:
            for run, words in passage.runs(is_over):
                # A very common word that is a name by itself must be likely to be one.
                if run in passage.likely or any(w.folded not in self._stop_words for w in words):
                    names.add(passage.text, words, run.label)
        return names

    def hidden(self, threshold: float, names: HiddenNames | None = None) -> list[list[Hidden]]:
        """For each text."""
        names = names or self.names(threshold)
        return [
            p.completed([*(run for run, _ in p.runs(p.over(totals, threshold))), *names.repeats(p)])
            for p, totals in zip(self.passages, self._totals, strict=True)
        ]


def merged(spans: list[Hidden], text: str) -> list[Hidden]:
    """Those that overlap, or have one space or hyphen between them. The first gives the label."""
    kept: list[Hidden] = []
    for span in sorted(spans, key=lambda span: (span.start, -span.end)):
        is_joined = kept and text[span.start - 1] in " -" and span.label == kept[-1].label
        if kept and span.start <= kept[-1].end + bool(is_joined):
            kept[-1] = kept[-1]._replace(end=max(span.end, kept[-1].end))
        else:
            kept.append(span)
    return kept
