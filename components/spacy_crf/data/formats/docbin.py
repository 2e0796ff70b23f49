"""spaCy's DocBin."""

import zlib
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import ExitStack
from itertools import chain
from pathlib import Path
from typing import Any

import srsly
from spacy.tokens import Doc, DocBin
from spacy.vocab import Vocab
from srsly.msgpack import Packer

from ...entities import GROUP, MARK, group_of, outermost, set_group
from ...errors import InputError
from ...outputs import atomic_output
from ...shell import command_line
from ..alignment import set_entities, spans_of
from ..annotations import UNREAD_GROUP
from ..docs import respaced
from ..notes import Place
from ..origins import fields_in, set_fields
from ..spans import Faults, report_faults
from ..text import read_bytes
from .base import File, Intake

_BIN_32 = b"\xc6"  # in the msgpack specification, bytes follow this and their number


def read_docbin(file: Path, vocab: Vocab) -> list[Doc]:
    # Only what has to be unpacked has a limit on its size.
    data = read_bytes(file) if file.suffix.lower() == ".gz" else file.read_bytes()
    try:
        docs = list(DocBin().from_bytes(data).get_docs(vocab))
    except (ValueError, KeyError, TypeError):
        raise InputError("is not a DocBin, or is damaged", file) from None
    return list(map(respaced, docs))


def read_file(file: File, intake: Intake) -> list[Doc]:
    return settle_entities(read_docbin(file.path, intake.vocab), file.path, intake)


def settle_entities(docs: list[Doc], name: Path | str, intake: Intake) -> list[Doc]:
    """Rename their labels, and take them from a span group if they lie there."""
    reading, notes = intake.reading, intake.notes
    use_groups = not intake.predicted  # a model that found no entities may have left candidates
    is_wanted = use_groups or reading.spans_key in {key for doc in docs for key in doc.spans}
    key = _group_of(docs, name, reading.spans_key, reading.nested) if is_wanted else None
    faults: Faults = []
    for number, doc in enumerate(docs, 1):
        place = Place(name, item=number)
        if key is not None:
            group = [span for span in doc.spans.pop(key, ()) if len(span)]
            notes.add(f"read the span group {key!r}, which has {{}} span(s)", place, len(group))
            doc.set_ents(outermost(group))
            set_group(doc, group)
        elif use_groups and group_of(doc) is None:
            notes.add(UNREAD_GROUP, place, len(doc.spans.get(GROUP, ())) > len(doc.ents))
        reading.labels.apply([doc])
        if (key is not None or not reading.keeps_overlaps) and (own := group_of(doc)) is not None:
            spans = spans_of(doc)
            del doc.spans[own.name or GROUP]
            faults += [(place, fault) for _, fault in set_entities(doc, spans, reading)]
    report_faults(faults, reading.bad_spans)
    return docs


def _group_of(docs: list[Doc], name: Path | str, given: str | None, nested: bool) -> str | None:
    groups = [pair for doc in docs for pair in doc.spans.items()]
    if any(group.attrs.get(MARK) and given in (None, key) for key, group in groups):
        return None
    keys = sorted({key for key, group in groups if len(group)})
    if given is not None:
        if given not in keys:
            cause = (
                f"has no spans in a group {given!r}; its groups are: {', '.join(keys) or 'none'}"
            )
            raise InputError(cause, name)
        return given
    if not keys or (any(doc.ents for doc in docs) and not (nested and GROUP in keys)):
        return None
    if len(keys) > 1 and GROUP not in keys:
        options = " or ".join(command_line("--spans-key", key) for key in keys)
        raise InputError(f"has no entities, and several span groups; pass {options}", name)
    return GROUP if GROUP in keys else keys[0]


def copied(docs: list[Doc], vocab: Vocab, keep_user_data: bool) -> list[Doc]:
    """As a file would give them. Not all that users keep in `user_data` could be written to one."""
    copies = list(DocBin(docs=docs).get_docs(vocab))
    for copy, doc in zip(copies, docs, strict=True):
        if keep_user_data:
            copy.user_data = {
                k: dict(v) if type(v) is dict else v for k, v in doc.user_data.items()
            }
        set_fields(copy, fields_in(doc))
    return list(map(respaced, copies))


def check_name(path: Path) -> None:
    if path.suffix != ".spacy":
        raise InputError("must be named NAME.spacy, or spaCy will not read it", path)


def write_docbin(docs: Iterable[Doc], path: Path) -> None:
    check_name(path)
    with atomic_output(path) as draft, draft.open("wb") as file:
        file.writelines(docbin_bytes(list(docs)))


def docbin_bytes(docs: Sequence[Doc]) -> Iterator[bytes]:
    compressor = zlib.compressobj()
    yield from map(compressor.compress, _message(docs))
    yield compressor.flush()


def _message(docs: Sequence[Doc]) -> Iterator[bytes]:
    """The map that https://spacy.io/api/docbin describes, with the tokens last, Doc by Doc.

    `DocBin.to_bytes` holds five copies of the tokens' table, so it is given one column of that.
    """
    attrs = _fields_of(DocBin())["attrs"]
    fields = _fields_of(DocBin(["ORTH"], store_user_data=True, docs=docs)) | {"attrs": attrs}
    size = len(fields.pop("tokens")) * len(attrs)
    yield Packer().pack_map_header(len(fields) + 1)
    yield from map(srsly.msgpack_dumps, [*chain(*fields.items()), "tokens"])
    yield _BIN_32 + size.to_bytes(4)
    yield from (doc.to_array(attrs).tobytes("C") for doc in docs)


def _fields_of(docbin: DocBin) -> dict[str, Any]:
    return srsly.msgpack_loads(zlib.decompress(docbin.to_bytes()))


def write_parts(parts: Mapping[str, Sequence[Doc]], folder: Path) -> None:
    """Write NAME.spacy for each part. None replaces an older file until all are complete."""
    with ExitStack() as outputs:
        for name, docs in parts.items():
            write_docbin(docs, outputs.enter_context(atomic_output(folder / f"{name}.spacy")))
