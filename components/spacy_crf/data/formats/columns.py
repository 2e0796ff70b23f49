"""Column files as Docs, and Docs as a column file."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import chain, islice, repeat
from pathlib import Path

import regex
from spacy.tokens import Doc
from spacy.vocab import Vocab

from ...errors import InputError
from ...text.parts_of_speech import UNIVERSAL_TAGS
from ...text.spacing import Spaces, spaces_in, spaces_of
from ..alignment import CharSpan, set_entities, spans_of
from ..docs import TaggedSentence, cut_into_docs, entities_in, make_doc, tagged_sentences
from ..labels import NO_ENTITY
from ..notes import Notes, Place
from ..options import Reading
from ..spans import report_faults
from ..tables.columns import ColumnFile
from ..tables.rows import find_rows
from ..tables.spaces import given_spaces
from ..tags import UNKNOWN, prefix_of
from .base import File, Intake
from .conllu import check_only_words, is_conllu

_WORD = regex.compile(r"[\p{L}\p{N}\p{M}]+")
_RESPACED = "CoNLL has words and no spaces, so {} text(s) lose their spacing"


def read_table(text: str, path: Path) -> ColumnFile:
    if is_conllu(text):
        check_only_words(text.split("\n"), path)
    return ColumnFile(path, *find_rows(text, path))


def read_file(file: File, intake: Intake) -> list[Doc]:
    table = replace(read_table(file.take_text(), file.path), is_one_of_many=intake.has_many_files)
    vocab, reading, predicted_column = intake.vocab, intake.reading, intake.predicted_column
    is_free = reading.nested and reading.tag_column == -1 and predicted_column in (None, -1)
    if reading.tag_columns or (is_free and len(table.layers()) > 1):
        return _read_layers(table, reading.layer_columns or table.layers(), vocab, reading)
    if predicted_column is not None:
        column = table.predicted_column(predicted_column)
        reading = replace(reading, tag_column=column, map=reading.labels)
    reading.labels.apply(docs := _table_docs(table, vocab, reading))
    return docs


def _read_layers(
    table: ColumnFile, columns: list[int], vocab: Vocab, reading: Reading
) -> list[Doc]:
    """The first column says what is unknown."""
    path, (first, *others) = table.path, columns
    outer = replace(
        reading, tag_columns=None, tag_column=first % (table.width + 1), map=reading.labels
    )
    table.check_column(first)
    docs, faults = _table_docs(table, vocab, outer), []
    layers = zip(
        table.sentences, *(table.tags(column, reading.labels) for column in others), strict=True
    )
    for doc in docs:
        spans, origin = spans_of(doc), list[tuple[int, int]]()
        for tokens in list(doc.sents):
            sentence, *inner = next(layers)
            origin += zip((token.idx for token in tokens), sentence.lines, strict=True)
            words = [token.text for token in tokens]
            for start, end, label in (each for tags in inner for each in entities_in(words, tags)):
                spans.append(CharSpan(tokens[start].idx, tokens[start:end].end_char, label))
        spans = [span._replace(label=span.label and reading.labels(span.label)) for span in spans]
        found = set_entities(doc, [span for span in spans if span.label != NO_ENTITY], reading)
        line_at = dict(origin)
        faults += [(Place(path, line_at[span.start]), fault) for span, fault in found]
    report_faults(faults, reading.bad_spans)
    return docs


def _table_docs(table: ColumnFile, vocab: Vocab, reading: Reading) -> list[Doc]:
    table.check_column(reading.tag_column)
    word_column = table.word_column(reading.word_column)
    tag_column = table.tag_column(reading.tag_column)
    pos_column = table.pos_column(reading.pos_column, word_column, tag_column)
    words = table.words(word_column)
    pos = table.cells(pos_column, may_be_empty=True) if pos_column else None
    if pos_column and (pos_column - word_column) % (table.width + 1) == 0:
        raise InputError("--pos-column names the column of the words", table.path)
    if pos_column and (pos_column - tag_column) % (table.width + 1) == 0:
        tag_column = max(table.entity_columns(), default=0)
    tags = table.tags(tag_column, reading.labels) if tag_column else None
    return column_docs(table, words, tags, vocab, reading.n_sents, pos)


def column_docs(
    table: ColumnFile,
    words: list[list[str]],
    tags: list[list[str]] | None,
    vocab: Vocab,
    n_sents: int,
    pos: list[list[str]] | None = None,
) -> list[Doc]:
    """Parts of speech go to `tag_`, and to `pos_` too if all are Universal."""
    if words == tags:
        raise InputError("--word-column and --tag-column name the same column", table.path)
    tags = tags or [[UNKNOWN] * len(cells) for cells in words]
    columns = zip(words, tags, given_spaces(table, words), table.sentences, strict=True)
    sentences = [TaggedSentence(*own, lines=sentence.lines) for *own, sentence in columns]  # type: ignore[arg-type, misc]
    if pos is not None:
        pos = [["" if cell in ("_", " ") else cell for cell in cells] for cells in pos]
        universal = {cell for cells in pos for cell in cells} <= {"", *UNIVERSAL_TAGS}
        sentences = [
            sentence._replace(tags=cells, pos=cells if universal else None)
            for sentence, cells in zip(sentences, pos, strict=True)
        ]
    if table.marks_articles:
        remaining = iter(sentences)
        articles = [list(islice(remaining, len(article))) for article in table.articles]
    else:
        articles = cut_into_docs(sentences, n_sents, table.path, "-DOCSTART- lines")
    return [make_doc(vocab, article, Place(table.path)) for article in articles]


def conll_lines(docs: Iterable[Doc], path: Path, notes: Notes) -> Iterator[str]:
    for number, doc in enumerate(docs, 1):
        sentences = [(each, rows) for each in tagged_sentences(doc) if (rows := _rows_of(each))]
        words = [[word for word, _ in rows] for _, rows in sentences]
        texts = [_joined(each.words, each.spaces) for each, _ in sentences]
        # Not every tool reads comments, so they stand only where words would be joined or cut.
        needs_texts = _WORD.findall(_as_read(words)) != _WORD.findall(doc.text)
        given = list(map(spaces_in, texts, words)) if needs_texts else []
        is_respaced = _as_read(words, given) != doc.text.strip(" ")
        notes.add(_RESPACED, Place(path, item=number), is_respaced)
        yield "-DOCSTART-\tO\n\n"
        for text, (_, rows) in zip(texts, sentences, strict=True):
            if needs_texts:
                yield f"# text = {' '.join(text.split())}\n"
            yield "".join(f"{word}\t{tag}\n" for word, tag in rows) + "\n"


def _rows_of(sentence: TaggedSentence) -> list[tuple[str, str]]:
    rows, opened = [], ""
    for word, tag in zip(sentence.words, sentence.entities, strict=True):
        if word.isspace():  # it has no row, so its B- passes to the next word
            opened = tag if prefix_of(tag) == "B" else opened
            continue
        tag, opened = opened if opened and prefix_of(tag) == "I" else tag, ""
        rows.append((" ".join(word.split()), tag))
    return rows


def _as_read(sentences: list[list[str]], given: Sequence[Spaces] = ()) -> str:
    return _joined(list(chain(*sentences)), spaces_of(sentences, given)).strip(" ")


def _joined(words: list[str], spaces: Spaces | None) -> str:
    pairs = zip(words, spaces or repeat(True), strict=False)
    return "".join(f"{word} " if space else word for word, space in pairs)
