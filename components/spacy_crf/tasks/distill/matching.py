"""Finds the names of a list in a text, and tells the sure matches from the doubtful ones."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from spacy.language import Language
from spacy.matcher import Matcher, PhraseMatcher
from spacy.tokens import Doc

from ...entities import outermost
from ...layers.download import first_line
from ...pipeline.candidates import Candidate
from ...pipeline.sentencizer import split_sentences
from .names import Name

DOUBTFUL = 0.5  # neither sure enough to be taught, nor to be outside
_ABBREVIATION = 5  # letters. In small ones, ALL and AIDS are other words

Words = tuple[str, ...]


class Match(NamedTuple):
    start: int  # in characters
    end: int
    words: Words  # as they stand in the text
    labels: frozenset[str]  # if a pattern of tokens found it
    opens_sentence: bool
    is_stop_word: bool


class NameList:
    """First all of the text is `counted`. Only then can `judged` know how it writes each name."""

    def __init__(self, names: Sequence[Name], nlp: Language):
        self._strings = nlp.vocab.strings
        self._phrases = PhraseMatcher(nlp.vocab, attr="LOWER")
        self._patterns = Matcher(nlp.vocab, validate=True)
        # By a name in small letters: the labels of each way in which the list writes it.
        self._listed: dict[Words, dict[Words, set[str]]] = defaultdict(lambda: defaultdict(set))
        self._mid_sentence: Counter[Words] = Counter()
        self._loose: set[str] | None = None
        for name in names:
            if isinstance(name.pattern, str):
                words = _words(doc := nlp.tokenizer(name.pattern))
                self._phrases.add("name", [doc])
                self._listed[_small(words)][words].add(name.label)
            else:
                self._add_pattern(name, nlp)

    def _add_pattern(self, name: Name, nlp: Language) -> None:
        try:
            (alone := Matcher(nlp.vocab, validate=True)).add(name.label, [name.pattern])  # type: ignore[list-item]
            alone(nlp.tokenizer("a"))
        except Exception as error:  # spaCy, pydantic and `re` each have their own
            cause = "is no pattern for plain tokens, which have no lemmas or parts of speech"
            raise name.place.error(f"{cause} ({first_line(error)[:200]})") from None
        self._patterns.add(name.label, [name.pattern])  # type: ignore[list-item]

    def find(self, doc: Doc) -> list[Match]:
        split_sentences([doc])
        labels: dict[tuple[int, int], set[str]] = {hit[1:]: set() for hit in self._phrases(doc)}
        for key, start, end in self._patterns(doc) if len(self._patterns) else ():
            labels.setdefault((start, end), set()).add(self._strings[key])
        matches = []
        for (start, end), own in labels.items():
            span = doc[start:end]
            before = doc[start - 1]
            opens = bool(span[0].is_sent_start) or before.is_quote or before.text == ":"
            is_stop = len(span) == 1 and span[0].is_stop
            extent = span.start_char, span.end_char
            matches.append(Match(*extent, _words(span), frozenset(own), opens, is_stop))
        return matches

    def counted(self, matches: list[Match]) -> list[Match]:
        self._mid_sentence.update(match.words for match in matches if not match.opens_sentence)
        return matches

    def judged(self, matches: Iterable[Match]) -> list[Candidate]:
        """The longest of those that overlap, each with how sure it is."""
        found = {match: own for match in matches if (own := self._labels_of(match))}
        return [
            (match.start, match.end, max(own), 1.0 if self._is_sure(match, own) else DOUBTFUL)
            for match in outermost(found)
            for own in [found[match]]
        ]

    def _labels_of(self, match: Match) -> set[str]:
        if match.labels:
            return set(match.labels)
        spellings = self._listed[_small(match.words)]
        if match.words in spellings:
            return spellings[match.words]
        text, found = " ".join(match.words), set()
        for words, labels in spellings.items():
            listed = " ".join(words)
            if all(a == b or not a.isupper() for a, b in zip(listed, text, strict=False)):
                found |= labels  # the text only adds capitals
            elif not (listed.isupper() and len(listed) <= _ABBREVIATION):
                found |= labels & self._loosely_written()
        return found

    def _is_sure(self, match: Match, labels: set[str]) -> bool:
        if len(labels) > 1:
            return False
        if match.labels or len(match.words) > 1:
            return True
        word = match.words[0]
        if match.is_stop_word and not (word.isupper() and len(word) > 1):
            return word.istitle() and not match.opens_sentence
        # "May" at the start of a sentence, in a text that mostly has "may".
        is_common = self._mid_sentence[(word.lower(),)] > self._mid_sentence[match.words]
        is_a_word = is_common and word.istitle() and not self._labels_of(_in_small(match))
        return not (is_a_word and match.opens_sentence)

    def _loosely_written(self) -> set[str]:
        """The labels whose names the text mostly writes otherwise, as "aspirin" for "Aspirin"."""
        if self._loose is None:
            found = {_small(words) for words, count in self._mid_sentence.items() if count}
            votes: Counter[str] = Counter()
            for small in found & self._listed.keys():
                for words, labels in self._listed[small].items():
                    vote = -1 if self._mid_sentence[words] else 1
                    votes.update(dict.fromkeys(labels, 0 if words == small else vote))
            self._loose = {label for label, vote in votes.items() if vote > 0}
        return self._loose


def _words(tokens: Iterable) -> Words:
    return tuple(token.text for token in tokens)


def _small(words: Words) -> Words:
    return tuple(word.lower() for word in words)


def _in_small(match: Match) -> Match:
    return match._replace(words=_small(match.words))
