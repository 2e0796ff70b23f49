import functools
from collections.abc import Callable, Iterable, Iterator
from pathlib import Path
from typing import Any

import numpy as np
from spacy.language import Language
from spacy.tokens import Doc
from spacy.training import Example
from spacy.util import resolve_dot_names

from ..data.corpus import read_as_it_is, read_docbin
from ..data.origins import carry_origin
from ..data.source import find_files
from ..errors import InputError
from ..pipeline.recognizer import recognizers_in
from ..text.annotations import source_tokens
from ..text.units import mark_sentences
from .copies import bare


def make_example(reference: Doc) -> Example:
    """Pair a gold Doc with one that has its tokens, spaces and sentence starts, and no more."""
    return Example(bare(reference), reference)


def without_sentences(doc: Doc) -> Doc:
    """In place, it is left with those that the tokenizer finds."""
    doc.from_array(["SENT_START"], (np.arange(len(doc)) == 0).astype(np.uint64))  # type: ignore[arg-type]
    mark_sentences(doc, doc.text)
    return doc


def _as_read(nlp: Language, reference: Doc, sentences: bool) -> Example:
    """In the tokens that the pipeline's recognizer reads. A parse needs its own."""
    given = make_example(reference)
    if not sentences:
        without_sentences(given.predicted)
    busy = (r for pipe in recognizers_in(nlp).values() if not (r := pipe.retokenizer).is_idle)
    if (retokenizer := next(busy, None)) is None or (
        reference.has_annotation("DEP") and not retokenizer.uses_tokenizer
    ):
        return given
    if (example := retokenizer.example(given)) is not given:
        tokens = source_tokens(reference, example.reference).tolist()
        carry_origin(reference, example.reference, tokens)
    return example


def create_corpus(
    path: Path | None, augmenter: Callable | None = None, sentences: bool = True
) -> Callable[[Language], Iterable[Example]]:
    """Read whole Docs, which `spacy.Corpus` cannot. The model is shown their `sentences`."""

    @functools.cache  # so its notes are said once, and not in every epoch
    def converted(nlp: Language) -> list[Doc]:
        return read_as_it_is(Path(str(path)), nlp)

    def docs(nlp: Language) -> Iterator[Doc]:
        if path is None:
            raise InputError("a corpus has no path: set --paths.train and --paths.dev")
        files = find_files(Path(path)).read
        if any(file.suffix != ".spacy" for file in files):
            yield from converted(nlp)
            return
        for file in files:  # one at a time, for a corpus that is streamed
            yield from read_docbin(file, nlp.vocab)

    def read(nlp: Language) -> Iterator[Example]:
        empty = True
        for doc in filter(len, docs(nlp)):
            empty = False
            example = _as_read(nlp, doc, sentences)
            yield from augmenter(nlp, example) if augmenter else [example]
        if empty:
            raise InputError("holds no documents; `spacy-crf convert` writes .spacy files", path)

    return read


def examples_of(nlp: Language, corpus: str) -> Iterable[Example]:
    """Those of its config's "train_corpus" or "dev_corpus"."""
    config = nlp.config.interpolate()
    read: Any = resolve_dot_names(config, [config["training"][corpus]])[0]
    return read(nlp)
