"""Chooses the sentences of a long text that show the most names of a list."""

import heapq
import random
from collections import Counter, defaultdict
from collections.abc import Iterator
from itertools import pairwise
from typing import NamedTuple

from spacy.language import Language

from ...data.labels import NO_ENTITY
from ...data.repeats import letters_of
from .duplicates import sentence_edges
from .matching import Match, NameList

# Of the words. The rest shows what is no entity or, with a teacher, what only that one finds.
_WITH_NAMES, _WITH_NAMES_BESIDE_A_TEACHER = 0.85, 0.5


class _Sentence(NamedTuple):
    text: int  # its number
    start: int
    end: int
    words: int
    matches: list[Match]


def choose_texts(
    texts: list[str], nlp: Language, names: NameList | None, has_teacher: bool, words: int
) -> list[str]:
    """What is kept of each text, with about so many words in all."""
    chance = random.Random(0)
    order = chance.sample(range(len(texts)), len(texts))
    sentences = _sentences(texts, order, nlp, names)  # lazily, since a teacher alone needs few
    chosen: list[_Sentence] = []
    if names:
        chance.shuffle(everything := list(sentences))
        shown = {
            at: [texts[s.text][a:b] for a, b, label, p in found if p == 1 and label != NO_ENTITY]
            for at, s in enumerate(everything)
            for found in [names.judged(s.matches)]
        }
        share = _WITH_NAMES_BESIDE_A_TEACHER if has_teacher else _WITH_NAMES
        numbers = _covering(everything, shown, round(share * words))
        chosen = [everything[at] for at in sorted(numbers)]
        if has_teacher:  # whole texts, which it reads better
            place = {number: at for at, number in enumerate(order)}
            rest = (s for at, s in enumerate(everything) if at not in numbers)
            sentences = iter(sorted(rest, key=lambda s: (place[s.text], s.start)))
        else:
            sentences = (s for at, s in enumerate(everything) if not shown[at])
            words = min(words, round(sum(s.words for s in chosen) / share))
    room = words - sum(sentence.words for sentence in chosen)
    while room > 0 and (sentence := next(sentences, None)):
        chosen.append(sentence)
        room -= sentence.words
    kept = defaultdict(list)
    for number, start, end, _, _ in sorted(chosen):
        kept[number].append(texts[number][start:end])
    return ["".join(parts).strip() for parts in kept.values()]


def _sentences(
    texts: list[str], order: list[int], nlp: Language, names: NameList | None
) -> Iterator[_Sentence]:
    """Each only once, and none that ends inside a name."""
    known = {""}
    for number in order:
        doc = nlp.tokenizer(text := texts[number])
        edges = [(at, doc[at].idx if at < len(doc) else len(text)) for at in sentence_edges(doc)]
        matches = names.counted(names.find(doc)) if names else []
        inside = {at for match in matches for at in range(match.start + 1, match.end)}
        for (first, start), (stop, end) in pairwise(e for e in edges if e[1] not in inside):
            if (key := letters_of(text[start:end])) not in known:
                known.add(key)
                own = [match for match in matches if start <= match.start < end]
                yield _Sentence(number, start, end, stop - first, own)


def _covering(sentences: list[_Sentence], shown: dict[int, list[str]], room: int) -> set[int]:
    """Always the sentence with the name that has been shown least, so each is shown early."""
    seen: Counter[str] = Counter()
    waiting, chosen = [(0, at) for at, names in shown.items() if names], set()
    while waiting and room > 0:
        count, at = heapq.heappop(waiting)
        if (now := min(seen[name] for name in shown[at])) >= 2 * count + 1:
            heapq.heappush(waiting, (now, at))  # only once it has doubled, which bounds the work
        else:
            chosen.add(at)
            seen.update(shown[at])
            room -= sentences[at].words
    return chosen
