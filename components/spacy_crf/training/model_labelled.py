"""Batches of gold and of text that a model or a list labelled. Training ends on the gold.

A student streams its text, one file at a time. A first model's stands in its corpus, marked.
"""

import itertools
import random
from collections.abc import Callable, Iterable, Iterator
from pathlib import Path
from typing import Any

from spacy.tokens import Doc
from spacy.training import Example
from spacy.vectors import Vectors
from spacy.vocab import Vocab

from ..data.corpus import read_docbin
from ..data.origins import fields_in, set_fields
from ..errors import InputError
from ..pipeline.constraints import INSIDE
from .augment import thinned
from .copies import reordered
from .corpus import make_example

Batcher = Callable[[Iterable[Example]], Iterable[list[Example]]]

# Through the text in one epoch. Without a limit, a short text would drown the gold corpus.
_MOST_PASSES = 5
_FLORET_SETTINGS = "data", "mode", "minn", "maxn", "hash_count", "hash_seed", "bow", "eow", "attr"
_GOLD_EPOCHS = 12
_PRELABELLED = "spacy_crf.prelabelled"


def mark_prelabelled(doc: Doc) -> Doc:
    """It is then trained on, but never scored or calibrated on."""
    return set_fields(doc, {_PRELABELLED: True})


def is_prelabelled(example: Example) -> bool:
    return _PRELABELLED in fields_in(example.reference)


def ending_on_gold(
    endless: Callable[[list[Example]], Iterable],
    batcher: Batcher,
    corpus: list[Example],
    steps: int,
) -> Iterable:
    """`endless` gives the batches of some examples, for as many epochs as are asked for."""
    gold = [example for example in corpus if not is_prelabelled(example)]
    if len(gold) in (0, len(corpus)):
        return endless(corpus)
    gold_steps = min(_GOLD_EPOCHS * sum(1 for _ in batcher(gold)), steps // 2)
    return itertools.chain(itertools.islice(endless(corpus), steps - gold_steps), endless(gold))


def is_student(config: dict[str, Any]) -> bool:
    return "path" in config["training"]["batcher"]


def create_mixed_batcher(
    batcher: Batcher,
    path: Path | None,
    tokens: int = 400_000,
    keep_empty: float = 0.25,
    gold_epochs: int = _GOLD_EPOCHS,
    total_steps: int = 0,
) -> Batcher:
    """docs/reference/configuration.md describes each setting."""
    if tokens < 1 or gold_epochs < 0 or not 0 < keep_empty <= 1:
        raise ValueError(
            "`tokens` must be at least 1, `gold_epochs` at least 0, and `keep_empty` a share "
            "above 0."
        )
    stream: Iterator[Doc | None] | None = None
    mixed_steps: int | None = None  # those still to take

    def batches(examples: Iterable[Example]) -> Iterator[list[Example]]:
        nonlocal stream, mixed_steps
        if not (examples := list(examples)):
            return
        if stream is None:
            stream = _endless(path, _apart_from(examples[0].reference.vocab), keep_empty)
            if total_steps:
                gold_steps = gold_epochs * sum(1 for _ in batcher(examples))
                mixed_steps = total_steps - min(gold_steps, total_steps // 4)
        if mixed_steps == 0:
            yield from batcher(examples)
            return
        size = passes = 0
        while size < tokens and passes < _MOST_PASSES:
            if (doc := next(stream)) is None:
                passes += 1
            else:
                examples.append(make_example(doc))
                size += len(doc)
        random.shuffle(examples)
        for batch in itertools.islice(batcher(examples), mixed_steps):
            mixed_steps = mixed_steps and mixed_steps - 1
            yield batch

    return batches


def _apart_from(vocab: Vocab) -> Vocab:
    """A pipeline is saved with every word of its vocab, and the text's may be private."""
    apart: Any = Vocab(lex_attr_getters=vocab.lex_attr_getters, lookups=vocab.lookups)  # type: ignore[attr-defined]
    if vocab.vectors.mode == "floret":  # its table reads each word from its own strings
        apart.vectors = Vectors(**{key: getattr(vocab.vectors, key) for key in _FLORET_SETTINGS})
    else:
        apart.vectors = vocab.vectors
        vocab.vectors = apart.vectors  # a table reads the strings of the last vocab that got it
    return apart


def _endless(path: Path | None, vocab: Vocab, keep_empty: float) -> Iterator[Doc | None]:
    """None ends each pass."""
    if path is None:
        raise InputError("set --paths.model_labelled to the docs folder of `spacy-crf label`")
    files = [Path(path)] if Path(path).is_file() else sorted(Path(path).rglob("*.spacy"))
    while True:
        random.shuffle(files)
        is_empty = True
        for file in files:
            for doc in filter(len, read_docbin(file, vocab)):
                is_empty = False
                marks, iob = doc.to_array(["SENT_START", "ENT_IOB"]).T
                if sentences := thinned((marks == 1) & (iob != INSIDE), iob, keep_empty):
                    yield reordered(doc, sentences)
        if is_empty:
            raise InputError("holds no model-labelled text; `spacy-crf label` writes it", path)
        yield None
