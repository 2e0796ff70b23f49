"""Annotated files of any format as gold Docs. A token whose tag is unknown has `ent_iob == 0`."""

from collections.abc import Iterable, Mapping, Sequence
from contextlib import ExitStack
from itertools import islice
from pathlib import Path

from spacy.language import Language
from spacy.tokens import Doc, DocBin
from spacy.vocab import Vocab

from ..errors import InputError
from ..files import atomic_output
from ..text.parts_of_speech import UNIVERSAL_TAGS
from .alignment import BadSpans
from .columns import ColumnFile, parse_columns
from .conllu import check_only_words, is_conllu, read_conllu
from .docs import TaggedSentence, cut_into_docs, make_doc
from .jsonl import read_jsonl
from .tags import UNKNOWN
from .text import read_lines

N_SENTS = 10


def read_corpus(
    path: Path,
    nlp: Language,
    *,
    encoding: str | None = None,
    n_sents: int = N_SENTS,
    word_column: int | None = None,
    tag_column: int = -1,
    pos_column: int | None = None,
    partial: bool = False,
    bad_spans: BadSpans = BadSpans.stop,
) -> list[Doc]:
    """Read a DocBin (.spacy, or a folder of them), JSONL (by its ending), CoNLL-U or columns.

    With `partial`, whatever is outside an entity is unknown. Notes are logged as warnings.
    """
    path = Path(path)
    if not path.exists():
        raise InputError("no such file or folder", path)
    has_columns = (word_column, tag_column) != (None, -1)
    if is_docbin(path):
        docs = _read_docbins(path, nlp.vocab)
    elif is_jsonl(path):
        docs = read_jsonl(path, nlp, encoding, bad_spans)
    elif (conllu := is_conllu(lines := read_lines(path, encoding))) and not has_columns:
        articles, marks_articles = read_conllu(lines, path, pos_column)
        if not marks_articles:
            articles = cut_into_docs(articles[0], n_sents, path, "# newdoc")
        docs = [make_doc(nlp.vocab, article) for article in articles]
    else:
        if conllu:
            check_only_words(lines, path)
        table = parse_columns(lines, path)
        docs = _read_column_docs(table, nlp.vocab, n_sents, word_column, tag_column, pos_column)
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


def read_docbin(file: Path, vocab: Vocab) -> list[Doc]:
    try:
        return list(DocBin().from_disk(file).get_docs(vocab))
    except (ValueError, KeyError, TypeError):
        raise InputError("is not a DocBin, or is damaged", file) from None


def _read_docbins(path: Path, vocab: Vocab) -> list[Doc]:
    files = [path]
    if path.is_dir():
        found = sorted(path.rglob("*.spacy"))
        files = [f for f in found if not any(p[0] == "." for p in f.relative_to(path).parts)]
        if not files:
            raise InputError("is a folder with no .spacy files; name a file", path)
    docs = [doc for file in files for doc in read_docbin(file, vocab)]
    if not any(docs):
        raise InputError("is empty: it holds no tokens", path)
    return docs


def _read_column_docs(
    table: ColumnFile,
    vocab: Vocab,
    n_sents: int,
    word_column: int | None,
    tag_column: int,
    pos_column: int | None,
) -> list[Doc]:
    table.check_column(tag_column)
    word_column, tag_column = table.word_column(word_column), table.tag_column(tag_column)
    pos_column = table.pos_column(pos_column, word_column, tag_column)
    words = table.cells(word_column)
    pos = table.cells(pos_column, may_be_empty=True) if pos_column else None
    if pos_column and (pos_column - word_column) % (table.width + 1) == 0:
        raise InputError("--pos-column names the column of the words", table.path)
    if pos_column and (pos_column - tag_column) % (table.width + 1) == 0:
        tag_column = max(table.entity_columns(), default=0)
    tags = table.tags(tag_column) if tag_column else [[UNKNOWN] * len(cells) for cells in words]
    return column_docs(table, words, tags, vocab, n_sents, pos)


def column_docs(
    table: ColumnFile,
    words: list[list[str]],
    tags: list[list[str]],
    vocab: Vocab,
    n_sents: int,
    pos: list[list[str]] | None = None,
) -> list[Doc]:
    """Parts of speech go to `tag_`, and to `pos_` too if all are Universal."""
    if words == tags:
        raise InputError("--word-column and --tag-column name the same column", table.path)
    sentences = list(map(TaggedSentence, words, tags))
    if pos is not None:
        pos = [["" if cell == "_" else cell for cell in cells] for cells in pos]
        universal = {cell for cells in pos for cell in cells} <= {"", *UNIVERSAL_TAGS}
        sentences = [
            sentence._replace(tags=cells, pos=cells if universal else None)
            for sentence, cells in zip(sentences, pos, strict=True)
        ]
    if table.marks_articles:
        remaining = iter(sentences)
        articles = [list(islice(remaining, len(article))) for article in table.articles]
    else:
        articles = cut_into_docs(sentences, n_sents, table.path, "-DOCSTART-")
    return [make_doc(vocab, article) for article in articles]
