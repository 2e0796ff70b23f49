"""Finds the names of a list in a text, and tells the sure matches from the doubtful ones."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from spacy.language import Language
from spacy.matcher import Matcher, PhraseMatcher
from spacy.tokens import Doc

from ...entities import outermost
from ...layers.download import first_line
from ...pipeline.candidates import Candidate
from ...pipeline.sentencizer import split_sentences
from ...text.cutting import token_edges
from ...text.layout import layout_of
from .names import Name

DOUBTFUL = 0.5  # neither sure enough to be taught, nor to be outside
_ABBREVIATION = 5  # letters. In small ones, ALL and AIDS are other words
_BLANK_LINE = re.compile(r"\n[^\S\n]*\n")

Words = tuple[str, ...]


class _Word(NamedTuple):
    form: str
    start: int
    end: int
    opens_sentence: bool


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
        self._vocab = nlp.vocab
        self._phrases = PhraseMatcher(nlp.vocab, attr="LOWER")
        self._patterns = Matcher(nlp.vocab, validate=True)
        # For patterns that only spell out words. A Matcher's time grows with their number.
        self._plain = {key: PhraseMatcher(nlp.vocab, attr=key) for key in ("LOWER", "ORTH", "TEXT")}
        # By a name in small letters: the labels of each way in which the list writes it.
        self._listed: dict[Words, dict[Words, set[str]]] = defaultdict(lambda: defaultdict(set))
        self._mid_sentence: Counter[Words] = Counter()
        self._loose: set[str] | None = None
        for name in names:
            if isinstance(name.pattern, str):
                words = tuple(word.form for word in _words_in(nlp.tokenizer(name.pattern)))
                self._phrases.add("name", [Doc(nlp.vocab, list(words))])
                self._listed[_small(words)][words].add(name.label)
            elif key := _only_key(name.pattern, self._plain):
                spelt = [token[key] for token in name.pattern]
                self._plain[key].add(name.label, [Doc(nlp.vocab, spelt)])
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
        return [*self._of_patterns(doc), *self._of_phrases(doc)]

    def _of_patterns(self, doc: Doc) -> Iterator[Match]:
        labels = defaultdict(set)
        matchers: list[Matcher | PhraseMatcher] = [self._patterns, *self._plain.values()]
        for matcher in filter(len, matchers):
            for key, start, end in matcher(doc):
                labels[start, end].add(self._vocab.strings[key])
        for (start, end), own in labels.items():
            span = doc[start:end]
            words = tuple(token.text for token in span)
            yield Match(span.start_char, span.end_char, words, frozenset(own), False, False)

    def _of_phrases(self, doc: Doc) -> Iterator[Match]:
        words, text = _words_in(doc), doc.text
        read = Doc(self._vocab, [word.form for word in words])
        for _, first, stop in self._phrases(read):
            start, end = words[first].start, words[stop - 1].end
            if not _BLANK_LINE.search(text, start, end):
                before = read[first - 1]
                opens = words[first].opens_sentence or before.is_quote or before.text == ":"
                is_stop = stop - first == 1 and read[first].is_stop
                forms = tuple(word.form for word in words[first:stop])
                yield Match(start, end, forms, frozenset(), opens, is_stop)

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


def _words_in(doc: Doc) -> list[_Word]:
    """As a model reads them: across line breaks and markup, and in one way of typing each."""
    if not len(doc):
        return []
    layout, (starts, ends) = layout_of([doc], ()), token_edges(doc)
    words: list[_Word] = []
    columns = layout.form_of, starts[layout.first_token], ends[layout.last_token], layout.starts
    for number, start, end, opens in zip(*(each.tolist() for each in columns), strict=True):
        form = layout.forms[number]
        if form.endswith(".") and form[:-1].isalnum():  # "hepatitis B." may end a sentence
            words += _Word(form[:-1], start, end - 1, opens), _Word(".", end - 1, end, False)
        else:
            words.append(_Word(form, start, end, opens))
    return words


def _only_key(pattern: list, keys: Iterable[str]) -> str | None:
    def spells(token: object, key: str) -> bool:
        word = token.get(key) if isinstance(token, dict) and len(token) == 1 else None
        return isinstance(word, str) and bool(word) and (key != "LOWER" or word == word.lower())

    return next((key for key in keys if all(spells(token, key) for token in pattern)), None)


def _small(words: Words) -> Words:
    return tuple(word.lower() for word in words)


def _in_small(match: Match) -> Match:
    return match._replace(words=_small(match.words))
