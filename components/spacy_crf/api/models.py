"""Runs any spaCy pipeline over the text of gold Docs."""

from collections.abc import Callable
from pathlib import Path

import spacy
from spacy.language import Language
from spacy.tokens import Doc

from ..core.errors import InputError
from ..data.corpus import is_jsonl
from ..data.vectors import load_vectors
from ..evaluation.corpus import Corpus
from .reading import Data, Reader

Model = str | Path | Language


def is_model(system: Model | Data) -> bool:
    if isinstance(system, str | Path):
        return Path(system, "config.cfg").is_file() or spacy.util.is_package(str(system))
    return isinstance(system, Language)


def load(model: Model) -> Language:
    if isinstance(model, Language):
        return model
    if not is_model(model):
        raise InputError("is neither a pipeline's folder nor an installed pipeline", model)
    try:
        return spacy.load(model if Path(model).is_dir() else str(model))
    except (ValueError, ImportError, AttributeError, KeyError, TypeError) as error:
        raise InputError(f"cannot be loaded: {str(error).strip()}", model) from error


def predict(
    model: Model, data: Data, reader: Reader, column: int, raw_text: bool
) -> tuple[Corpus, Corpus]:
    """The gold corpus, and the model's entities in its text."""
    nlp = load(model)
    gold, docs = reader.with_docs(data, nlp, column)
    # The tokens of JSONL were cut to fit its gold spans, which would give those away.
    raw_text = raw_text or (isinstance(data, str | Path) and is_jsonl(Path(data)))
    if raw_text and any(len(doc.text) > nlp.max_length for doc in docs):
        raise InputError(f"has a document of over {nlp.max_length:,} characters", gold.name)
    inputs = (doc.text if raw_text else _unlabelled(doc, nlp) for doc in docs)
    name = f"{nlp.lang}_{nlp.meta['name']}" if model is nlp else str(model)
    return gold, Corpus.from_docs(nlp.pipe(inputs), name)


def _unlabelled(doc: Doc, nlp: Language) -> Doc:
    # Made anew, because a Doc finds vectors through its vocabulary.
    return Doc(
        nlp.vocab,
        [token.text for token in doc],
        [bool(token.whitespace_) for token in doc],
        sent_starts=[token.is_sent_start for token in doc],
    )


def vector_test(source: Model) -> Callable[[str], bool]:
    """Whether a word has a vector as written, lower-cased or title-cased."""
    nlp = source if isinstance(source, Language) else spacy.blank("xx")
    if not isinstance(source, Language):
        load_vectors(nlp, source)
    return lambda word: any(map(nlp.vocab.has_vector, (word, word.lower(), word.title())))
