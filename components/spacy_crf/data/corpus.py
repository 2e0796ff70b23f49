"""Annotated files of any format as gold Docs. A token whose tag is unknown has `ent_iob == 0`."""

import logging
from collections.abc import Iterable, Mapping, Sequence
from contextlib import ExitStack
from itertools import islice
from pathlib import Path

from spacy.language import Language
from spacy.tokens import Doc, DocBin, Span
from spacy.vocab import Vocab

from ..core.errors import InputError
from ..core.files import atomic_output
from ..core.tags import UNKNOWN, parse_tag, tags_to_spans
from .alignment import BadSpans
from .columns import ColumnFile, read_columns
from .jsonl import read_jsonl

N_SENTS = 10

logger = logging.getLogger(__name__)


def read_corpus(
    path: Path,
    nlp: Language,
    *,
    encoding: str | None = None,
    n_sents: int = N_SENTS,
    word_column: int | None = None,
    tag_column: int = -1,
    partial: bool = False,
    bad_spans: BadSpans = BadSpans.stop,
) -> list[Doc]:
    """Read a DocBin (.spacy, or a folder of them), JSONL (.jsonl, .ndjson, .json) or columns.

    With `partial`, whatever is outside an entity is unknown. Notes are logged as warnings.
    """
    path = Path(path)
    if not path.exists():
        raise InputError("no such file or folder", path)
    if is_docbin(path):
        docs = _read_docbins(path, nlp.vocab)
    elif is_jsonl(path):
        docs = read_jsonl(path, nlp, encoding, bad_spans)
    else:
        table = read_columns(path, encoding)
        words, tags = table.words(word_column), table.tags(table.tag_column(tag_column))
        docs = column_docs(table, words, tags, nlp.vocab, n_sents)
    if partial:
        for doc in docs:
            doc.set_ents(list(doc.ents), default="missing")
    return docs


def is_docbin(path: Path) -> bool:
    return path.is_dir() or path.suffix.lower() == ".spacy"


def is_jsonl(path: Path) -> bool:
    return not path.is_dir() and path.suffix.lower() in (".jsonl", ".ndjson", ".json")


def write_docbin(docs: Iterable[Doc], path: Path) -> None:
    if path.suffix != ".spacy":
        raise InputError("must be named NAME.spacy, or spaCy will not read it", path)
    with atomic_output(path) as draft:
        DocBin(docs=docs, store_user_data=True).to_disk(draft)


def write_parts(parts: Mapping[str, Sequence[Doc]], folder: Path) -> None:
    """Write NAME.spacy for each part. None replaces an older file until all are complete."""
    with ExitStack() as outputs:
        for name, docs in parts.items():
            write_docbin(docs, outputs.enter_context(atomic_output(folder / f"{name}.spacy")))


def _read_docbins(path: Path, vocab: Vocab) -> list[Doc]:
    files = [path]
    if path.is_dir():
        found = sorted(path.rglob("*.spacy"))
        files = [f for f in found if not any(p[0] == "." for p in f.relative_to(path).parts)]
        if not files:
            raise InputError("is a folder with no .spacy files; name a file", path)
    docs: list[Doc] = []
    for file in files:
        try:
            docs.extend(DocBin().from_disk(file).get_docs(vocab))
        except (ValueError, KeyError, TypeError):
            raise InputError("is not a DocBin, or is damaged", file) from None
    if not any(docs):
        raise InputError("is empty: it holds no tokens", path)
    return docs


def column_docs(
    table: ColumnFile, words: list[list[str]], tags: list[list[str]], vocab: Vocab, n_sents: int
) -> list[Doc]:
    if n_sents < 1:
        raise InputError("--n-sents must be 1 or more")
    if words == tags:
        raise InputError("--word-column and --tag-column name the same column", table.path)
    if table.marks_articles:
        sizes = [len(article) for article in table.articles]
    else:
        sizes = [n_sents] * len(words[::n_sents])
        note = "%s: no -DOCSTART- lines mark articles, so it is cut into Docs of %d sentence(s)"
        logger.warning(note, table.path, n_sents)
    sentences = zip(words, tags, strict=True)
    return [_make_doc(vocab, list(islice(sentences, size))) for size in sizes]


def _make_doc(vocab: Vocab, sentences: Sequence[tuple[list[str], list[str]]]) -> Doc:
    starts: list[bool | int | None] = [i == 0 for words, _ in sentences for i in range(len(words))]
    doc = Doc(vocab, [word for words, _ in sentences for word in words], sent_starts=starts)
    entities: list[Span] = []
    unknown: list[Span] = []
    offset = 0
    for _, tags in sentences:
        for start, end, label in tags_to_spans(tags):
            entities.append(Span(doc, offset + start, offset + end, label))
        for i, tag in enumerate(tags, offset):
            if parse_tag(tag)[0] == UNKNOWN:
                unknown.append(doc[i : i + 1])
        offset += len(tags)
    doc.set_ents(entities, missing=unknown, default="outside")
    return doc
