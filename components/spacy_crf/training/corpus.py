from collections.abc import Callable, Iterable, Iterator
from pathlib import Path

from spacy.language import Language
from spacy.tokens import Doc
from spacy.training import Corpus, Example
from spacy.training.corpus import FILE_TYPE, walk_corpus

from ..errors import InputError
from .copies import bare


def make_example(reference: Doc) -> Example:
    """Pair a gold Doc with one that has its tokens, spaces and sentence starts, and no more."""
    return Example(bare(reference), reference)


def create_corpus(
    path: Path | None, augmenter: Callable | None = None
) -> Callable[[Language], Iterable[Example]]:
    """Read whole Docs with their own tokens and sentences, which `spacy.Corpus` cannot."""

    def read(nlp: Language) -> Iterator[Example]:
        if path is None:
            raise InputError("a corpus has no path: set --paths.train and --paths.dev")
        if not Path(path).exists():
            raise InputError("no such file or folder", path)
        empty = True
        for doc in Corpus(path).read_docbin(nlp.vocab, walk_corpus(path, FILE_TYPE)):
            empty = False
            example = make_example(doc)
            yield from augmenter(nlp, example) if augmenter else [example]
        if empty:
            raise InputError("holds no documents; `spacy-crf convert` writes .spacy files", path)

    return read
