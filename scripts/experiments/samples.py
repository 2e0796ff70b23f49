"""Smaller and plainer versions of a corpus."""

import itertools
import random
import shutil
from collections.abc import Collection, Iterable
from pathlib import Path

import numpy as np
from spacy.tokens import Doc, DocBin
from spacy.util import minibatch
from spacy.vocab import Vocab

from spacy_crf.data.corpus import read_docbin
from spacy_crf.files import atomic_output
from spacy_crf.training.copies import pieces

SEED = 42


def read_docs(path: Path) -> list[Doc]:
    return read_docbin(path, Vocab())


def write_docs(docs: Iterable[Doc], path: Path) -> None:
    with atomic_output(path) as draft:
        DocBin(docs=docs).to_disk(draft)


def sample_sentences(docs: list[Doc], sentences: int | None, per_doc: int) -> list[Doc]:
    """A seeded sample, or all of them, as Docs of `per_doc` sentences."""
    found = [sentence for doc in docs for sentence in _sentences(doc)]
    chosen = found if sentences is None else [found[i] for i in _sampled(len(found), sentences)]
    return chosen if per_doc == 1 else list(map(Doc.from_docs, minibatch(chosen, per_doc)))


def unsampled(docs: list[Doc], sentences: int) -> list[Doc]:
    """The Docs without the sentences that `sample_sentences` takes."""
    by_doc = list(map(_sentences, docs))
    taken, numbers = set(_sampled(sum(map(len, by_doc)), sentences)), itertools.count()
    left = ([sentence for sentence in found if next(numbers) not in taken] for found in by_doc)
    return [Doc.from_docs(found) for found in left if found]


def _sentences(doc: Doc) -> list[Doc]:
    return list(pieces(doc, np.array([0, *(span.end for span in doc.sents)])))


def _sampled(total: int, size: int) -> list[int]:
    return random.Random(SEED).sample(range(total), size)


def copy_every(nth: int, source: Path, target: Path) -> None:
    """Part of a model-labelled text. Its files are in the text's order, so the mix is kept."""
    shutil.rmtree(target, ignore_errors=True)
    target.mkdir(parents=True)
    for file in sorted(source.glob("*.spacy"))[::nth]:
        shutil.copy(file, target)


def keep_labels(docs: list[Doc], labels: Collection[str]) -> list[Doc]:
    copies = [doc.copy() for doc in docs]
    for doc in copies:
        doc.set_ents([entity for entity in doc.ents if entity.label_ in labels])
    return copies
