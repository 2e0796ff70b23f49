"""Rows of `tokens` and `ner_tags`, as Hugging Face's datasets have them, in JSON or Parquet."""

import io
import json
from collections import Counter
from collections.abc import Iterable, Iterator
from contextlib import suppress
from itertools import accumulate, groupby
from numbers import Integral
from pathlib import Path
from typing import Any

from spacy.tokens import Doc

from ...errors import InputError
from ...extras import require_extra
from ...text.spacing import spaces_in, with_space_tokens
from ..docs import TaggedSentence, cut_into_docs, make_doc, tagged_sentences
from ..json_records import Records, fields_of, list_in, to_json
from ..notes import Place
from ..origins import fields_in, set_fields
from ..spellings import usual_spellings
from ..tags import UNKNOWN, read_tags
from ..text import read_bytes
from .base import Intake

_INFO = "dataset_info.json"
_WORD_KEYS = "tokens", "words"
_TAG_KEYS = "ner_tags", "ner", "tags", "labels"
_TEXT_KEYS = "text", "full_text", "sentence"
_SPACE_KEYS = "spaces", "trailing_whitespace"
_DOCUMENT_KEYS = "document", "document_id", "doc_id"
_READ_KEYS = {*_WORD_KEYS, *_TAG_KEYS, *_SPACE_KEYS, "document", "text"}
_IGNORED = -100  # by torch's losses


def _key(fields: dict[str, Any], keys: Iterable[str]) -> str:
    return next((key for key in keys if isinstance(fields.get(key), list | tuple)), "")


def is_row(record: Any) -> bool:
    fields = fields_of(record)
    words, tags = (list_in(fields, _key(fields, keys)) for keys in (_WORD_KEYS, _TAG_KEYS))
    has_both = _key(fields, _WORD_KEYS) and _key(fields, _TAG_KEYS)
    return bool(has_both) and all(isinstance(each, str | Integral) for each in words + tags)


def info_beside(path: Path) -> list[Path]:
    return [info] if (info := path.with_name(_INFO)).is_file() else []


def features_beside(path: Path) -> Any:
    with suppress(OSError, ValueError):  # a number without a name is reported where it stands
        return fields_of(json.loads(path.with_name(_INFO).read_bytes())).get("features")


def read_parquet(path: Path) -> tuple[Records, Any]:
    """Its rows, and their features."""
    require_extra("parquet", "Reading Parquet")
    import pyarrow.parquet as pq

    try:
        table = pq.read_table(io.BytesIO(read_bytes(path)), use_threads=False)
        described = json.loads((table.schema.metadata or {}).get(b"huggingface", "{}"))
    except (OSError, ValueError) as error:
        raise InputError(f"is not Parquet, or is damaged: {error}", path) from None
    rows = (row for batch in table.to_batches(1000) for row in batch.to_pylist())
    features = fields_of(fields_of(described).get("info")).get("features")
    return ((Place(path, item=number), row) for number, row in enumerate(rows, 1)), features


def read_records(rows: Records, intake: Intake) -> list[Doc]:
    reading = intake.reading
    sentences, places, documents, others = [], [], [], []
    for place, row in rows:
        with place.blamed():
            if not is_row(row):
                raise InputError('needs lists of "tokens" and "ner_tags", as the first row has')
            fields = fields_of(row)
            sentence = _sentence(fields, intake.features, reading.names_of_tags)
        n_empty = len(fields[_key(fields, _WORD_KEYS)]) - len(sentence.words)
        intake.notes.add("left out {} empty token(s)", place, n_empty)
        if sentence.words:
            sentences.append(sentence)
            places.append(place)
            others.append({k: v for k, v in row.items() if str(k).lower() not in _READ_KEYS})
            documents.append(next((fields[key] for key in _DOCUMENT_KEYS if key in fields), None))
    if not sentences:
        return []
    usual, notes = usual_spellings(Counter(tag for each in sentences for tag in each.entities))
    for note in notes:
        intake.notes.add(note, Place(places[0].path))
    tags = [[usual.get(tag, tag) for tag in each.entities] for each in sentences]
    tags = read_tags(tags, lambda at, _: places[at], reading.labels)
    sentences = [each._replace(entities=row) for each, row in zip(sentences, tags, strict=True)]
    if all(document is None for document in documents):
        articles = cut_into_docs(sentences, reading.n_sents, places[0].path, '"document" keys')
    else:
        runs = groupby(zip(documents, sentences, strict=True), lambda pair: pair[0])
        articles = [[sentence for _, sentence in run] for _, run in runs]
    firsts = accumulate(map(len, articles), initial=0)
    docs = [
        set_fields(make_doc(intake.vocab, each, places[at]), _shared(others[at : at + len(each)]))
        for each, at in zip(articles, firsts, strict=False)
    ]
    reading.labels.apply(docs)
    return docs


def _shared(rows: list[dict[str, Any]]) -> dict[str, Any]:
    """The fields of a document, and not of its sentences or tokens."""
    first = {k: v for k, v in rows[0].items() if not (v is None or isinstance(v, list | tuple))}
    return {k: v for k, v in first.items() if all(repr(row.get(k)) == repr(v) for row in rows)}


def _sentence(fields: dict[str, Any], features: Any, names: list[str]) -> TaggedSentence:
    key = _key(fields, _TAG_KEYS)
    words, tags = list(map(str, fields[_key(fields, _WORD_KEYS)])), fields[key]
    spaces = list_in(fields, _key(fields, _SPACE_KEYS))
    if len(tags) != len(words) or len(spaces) not in (0, len(words)):
        raise InputError(f"has {len(words)} tokens, {len(tags)} tags and {len(spaces)} spaces")
    check_characters([*words, *map(str, tags)])
    names = names or _names_in(fields_of(features).get(key))
    kept = [at for at, word in enumerate(words) if word]
    words, tags = [words[at] for at in kept], [_named(tags[at], names) for at in kept]
    if spaces:
        return TaggedSentence(words, tags, [bool(spaces[at]) for at in kept])
    return listed_sentence(words, tags, fields)


def check_characters(strings: Iterable[str]) -> None:
    try:
        "".join(strings).encode()
    except UnicodeEncodeError:
        raise InputError("holds half of a surrogate pair, which is no character") from None


def listed_sentence(words: list[str], tags: list[str], fields: dict[str, Any]) -> TaggedSentence:
    """With the spaces of its record's text, unless that is only its words with spaces between."""
    text = next((fields[key] for key in _TEXT_KEYS if isinstance(fields.get(key), str)), "")
    if text.split() in ([], words):
        return TaggedSentence(with_space_tokens(words), tags)
    return TaggedSentence(words, tags, spaces_in(text, words))


def _names_in(feature: Any) -> list[str]:
    """A ClassLabel inside a list, which versions of `datasets` describe in several ways."""
    if isinstance(feature, list):
        return _names_in(feature[0]) if feature else []
    fields = fields_of(feature)
    return _names_in(fields["feature"]) if "feature" in fields else list_in(fields, "names")


def _named(tag: Any, names: list[str]) -> str:
    if isinstance(tag, str) and not (names and tag.isdecimal()):
        return tag
    tag = int(tag)
    if tag == _IGNORED:
        return UNKNOWN
    if not 0 <= tag < len(names):
        raise InputError(
            f"the tag {tag} has no name. List the names of all numbers from 0 on, "
            "as in --tag-names O,B-PER,I-PER"
        )
    return str(names[tag])


def token_rows(docs: Iterable[Doc]) -> Iterator[dict[str, Any]]:
    """One for each sentence."""
    for number, doc in enumerate(docs, 1):
        for words, tags, spaces, *_ in tagged_sentences(doc):
            own = {"document": number, "tokens": words, "ner_tags": tags, "spaces": spaces}
            yield fields_in(doc) | own


def to_parquet(rows: Iterable[dict[str, Any]]) -> bytes:
    require_extra("parquet", "Writing Parquet")
    import pyarrow as pa
    import pyarrow.parquet as pq

    rows, columns = list(rows), {}
    for name in dict.fromkeys(name for row in rows for name in row):
        values = [row.get(name) for row in rows]
        try:
            pq.write_table(pa.table({name: values}), io.BytesIO())
        except (pa.ArrowException, OverflowError):  # no one type fits them
            values = [v if v is None or isinstance(v, str) else to_json(v) for v in values]
        columns[name] = values
    pq.write_table(pa.table(columns), sink := io.BytesIO())
    return sink.getvalue()
