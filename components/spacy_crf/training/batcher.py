"""Batches made of runs: stretches of whole sentences from one Doc.

A run is long enough for document memory to matter, and short enough for a batch to mix Docs.
spaCy reads and augments a corpus only once, so runs are cut and augmented here, every epoch.
"""

import functools
import random
from collections.abc import Callable, Iterable, Iterator
from itertools import pairwise
from typing import Any

import numpy as np
from spacy.language import Language
from spacy.training import Example
from spacy.util import get_lang_class, registry
from spacy.vocab import Vocab

from ..pipeline.constraints import INSIDE, same_tokens
from ..text.layout import IGNORABLE, Layout
from .copies import moves_with_its_entities, pieces, reordered

_LONG_SENTENCE = 80  # tokens. Shorter runs than this are single sentences, or a few


def create_run_batcher(
    size: int = 1700,
    run_length: int = 500,
    augmenter: Callable | None = None,
    shuffle_sentences: bool = False,
) -> Callable[[Iterable[Example]], Iterator[list[Example]]]:
    """Both sizes count tokens. Every epoch has the same number of batches."""
    if min(size, run_length) < 1:
        raise ValueError("`size` and `run_length` must be at least 1.")
    language_of = functools.cache(_language_of)

    def batches(examples: Iterable[Example]) -> Iterator[list[Example]]:
        if shuffle_sentences:
            examples = map(_shuffled, examples)
        runs = [
            run
            for example in examples
            if len(example)
            for run in cut_runs(example, run_length, longest=size // 2)
        ]
        if not runs:
            return
        random.shuffle(runs)
        ends = np.cumsum([len(run) for run in runs])
        edges = np.linspace(0, ends[-1], max(round(ends[-1] / size), 1) + 1)
        for first, stop in pairwise(np.searchsorted(ends, edges, side="right")):
            batch = runs[first:stop] or runs[first : first + 1]
            if augmenter is not None:
                nlp = language_of(batch[0].reference.vocab)
                batch = [augmented for run in batch for augmented in augmenter(nlp, run)]
            yield batch

    return batches


def _language_of(vocab: Vocab) -> Language:
    """For the augmenter. The language's own tokenizer may need a package that is not here."""
    rules = registry.tokenizers.get("spacy.Tokenizer.v1")()
    return get_lang_class(vocab.lang or "xx")(vocab, create_tokenizer=rules)


def _shuffled(example: Example) -> Example:
    """Its sentences in another order, where the tokens agree and nothing would be torn apart."""
    predicted, reference = example.predicted, example.reference
    if len(example) < 2 or not (moves_with_its_entities(reference) and same_tokens(example)):
        return example
    layout = Layout([reference], IGNORABLE)
    starts = layout.first_token[layout.starts][1:]
    starts = starts[reference.to_array("ENT_IOB")[starts] != INSIDE]
    sentences = np.split(np.arange(len(reference)), starts)
    random.shuffle(sentences)
    return Example(reordered(predicted, sentences), reordered(reference, sentences))


def cut_runs(
    example: Example, run_length: int, chance: Any = random, longest: int = _LONG_SENTENCE
) -> list[Example]:
    """Cut near every `run_length` tokens, at a sentence's start if one is near.

    A short run grows by up to `longest` tokens, to end with its sentence.
    """
    predicted, reference = example.predicted, example.reference
    n_runs = round(len(predicted) / run_length)
    if n_runs < 2:
        return [example]
    # A cut needs a token boundary in both Docs, outside every gold entity.
    offsets = predicted.to_array("IDX"), reference.to_array("IDX")
    _, here, there = np.intersect1d(*offsets, return_indices=True)
    free = reference.to_array("ENT_IOB")[there] != INSIDE
    here, there = here[free], there[free]
    layout = Layout([predicted], IGNORABLE)
    sentences = np.flatnonzero(np.isin(here, layout.first_token[layout.starts]))

    stride = len(predicted) / n_runs
    targets = (np.arange(1, n_runs) + chance.uniform(-0.4, 0.4)) * stride
    cuts = np.searchsorted(here, targets)
    next_sentence = np.append(sentences, len(here))[np.searchsorted(sentences, cuts)]
    here, there = np.append(here, len(predicted)), np.append(there, len(reference))
    reach = (
        stride / 2 if run_length > _LONG_SENTENCE else max(min(longest, _LONG_SENTENCE), stride / 2)
    )
    cuts = np.where(here[next_sentence] - targets < reach, next_sentence, cuts)
    cuts = np.unique([0, *cuts, len(here) - 1])
    return list(map(Example, pieces(predicted, here[cuts]), pieces(reference, there[cuts])))
