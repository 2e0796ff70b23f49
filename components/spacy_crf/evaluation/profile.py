"""What corpora hold, and what in them will mislead training or scoring."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterator
from itertools import combinations, groupby

import numpy as np

from .analysis import LENGTHS, describe, lengths
from .corpus import Corpus, outer_ones, spelling
from .scores import Scores, bio_tags, ratio

UNITS = ("sentences", "documents")


def profile(corpora: list[Corpus], has_vector: Callable[[str], bool] | None = None) -> Scores:
    """The first corpus is taken to be the training data."""
    train = corpora[0]
    return {
        "corpora": [
            _profile(corpus, None if corpus is train else train, has_vector) for corpus in corpora
        ],
        "conflicts": _conflicts(corpora),
        "shared": _shared(corpora),
    }


def _profile(
    corpus: Corpus, train: Corpus | None, has_vector: Callable[[str], bool] | None
) -> Scores:
    inside = np.array([tag != "O" for tag in bio_tags(corpus, corpus.entities)], dtype=bool)
    outside = ~inside & ~corpus.unknown
    words = np.array(corpus.words, dtype=object)
    entity_words = Counter(words[inside])
    sizes = Counter(lengths(corpus, corpus.entities))
    result = describe(corpus) | {
        "unknown_tokens": int(corpus.unknown.sum()),
        "inner_entities": len(corpus.entities) - len(outer_ones(corpus.entities)),
        "o_share": ratio(outside.sum(), (~corpus.unknown).sum()),
        "labels": dict(Counter(entity.label for entity in corpus.entities).most_common()),
        "entity_lengths": {size: sizes[size] for size in LENGTHS},
        "sentence_length": _spread(corpus.sizes(corpus.sentences)),
        "document_length": _spread(corpus.sizes(corpus.documents)),
        "capitalised_entity_tokens": _share(entity_words, _capitalised),
        "capitalised_o_tokens": _share(Counter(words[outside]), _capitalised),
        "invalid_sequences": list(_invalid_sequences(corpus)),
    }
    if train is not None:
        known = set(map(spelling, set(train.words)))
        names = {train.spelling(entity) for entity in train.entities}
        spellings = Counter(map(corpus.spelling, corpus.entities))
        result["unseen_entity_tokens"] = _share(
            entity_words, lambda word: spelling(word) not in known
        )
        result["unseen_entities"] = _share(spellings, lambda name: name not in names)
    if has_vector:
        result["tokens_with_vector"] = _share(Counter(words), has_vector)
        result["entity_tokens_with_vector"] = _share(entity_words, has_vector)
    return result


def _capitalised(word: str) -> bool:
    return word[:1].istitle()


def _share(counts: Counter[str], test: Callable[[str], bool]) -> float:
    return ratio(sum(count for word, count in counts.items() if test(word)), counts.total())


def _spread(sizes: np.ndarray) -> Scores:
    return {"mean": ratio(sizes.sum(), len(sizes)), "max": int(sizes.max(initial=0))}


def _invalid_sequences(corpus: Corpus) -> Iterator[Scores]:
    entities = sorted(corpus.malformed)
    for entity, first, after in zip(entities, *corpus.token_spans(entities), strict=True):
        yield {
            "place": corpus.place(entity.start),
            "text": corpus.quote(entity),
            "tags": corpus.tags[first:after] if corpus.tags else [],
            "scheme": corpus.scheme,
        }


def _conflicts(corpora: list[Corpus]) -> list[Scores]:
    """Names with more than one label, those with most against the majority first."""
    labels: dict[str, Counter[str]] = defaultdict(Counter)
    for corpus in corpora:
        # Of two labels on the same words, only the outer counts: they do not conflict.
        for entity in (next(same) for _, same in groupby(corpus.entities, lambda each: each[:2])):
            labels[corpus.quote(entity)][entity.label] += 1
    names = [name for name, counts in labels.items() if len(counts) > 1]
    names.sort(key=lambda name: max(labels[name].values()) - labels[name].total())
    return [{"text": name, "labels": dict(labels[name].most_common())} for name in names]


def _shared(corpora: list[Corpus]) -> list[Scores]:
    """How many of each corpus's sentences and documents also stand in an earlier one."""
    indexed = [
        (corpus.name, {unit: _index(corpus, getattr(corpus, unit)) for unit in UNITS})
        for corpus in corpora
    ]
    pairs = []
    for (earlier_name, earlier), (name, later) in combinations(indexed, 2):
        pair: Scores = {"corpus": name, "also_in": earlier_name}
        for unit in UNITS:
            pair[unit] = sum(
                len(texts) for key, texts in later[unit].items() if key in earlier[unit]
            )
        repeated = [
            texts[0] for key, texts in later["sentences"].items() if key in earlier["sentences"]
        ]
        pairs.append(pair | {"sentence_texts": sorted(repeated, key=len, reverse=True)})
    return pairs


def _index(corpus: Corpus, parts: np.ndarray) -> dict[str, list[str]]:
    """The texts of the parts, by their spelling."""
    index = defaultdict(list)
    lasts = parts + corpus.sizes(parts) - 1
    for start, end in zip(corpus.starts[parts], corpus.ends[lasts], strict=True):
        text = " ".join(corpus.text[start:end].split())
        index[spelling(text)].append(text)
    return index
