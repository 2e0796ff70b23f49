"""Reads the exports in a project's folder `annotations`, and keeps each passage's last version."""

import hashlib
import logging
from collections import Counter
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

import numpy as np
from spacy.language import Language
from spacy.tokens import Doc

from ...data.corpus import NothingAnnotated, Source
from ...data.options import Reading
from ...data.source import is_clutter
from ...entities import entities_of, in_layers
from ...errors import InputError
from ...outputs import say, write_json
from ...shipping.card import read_object
from ...training.copies import pieces
from .ledger import ANNOTATIONS, ROUNDS, Offer, key_of

_ARRIVALS = "exports.json"
_FEW_EMPTIED = 3  # passages, which one person may well have corrected to have no entity

logger = logging.getLogger(__name__)


class _Version(NamedTuple):
    export: Path
    doc: Doc

    @property
    def digest(self) -> str:
        spans = [(each.start_char, each.end_char, each.label_) for each in entities_of(self.doc)]
        described = ascii((self.export.name, self.doc.text, spans))
        return hashlib.sha256(described.encode()).hexdigest()[:16]


def latest_passages(
    project: Path, nlp: Language, how: Reading, offers: dict[str, Offer]
) -> dict[str, Doc]:
    """By their `key_of`."""
    exports = [each for each in (project / ANNOTATIONS).glob("*") if not is_clutter(each.name)]
    exports.sort(key=lambda export: (export.stat().st_mtime_ns, export.name))
    versions = [_Version(e, doc) for e in exports for doc in _passages_in(e, nlp, how, offers)]
    if not versions:
        return {}
    # Their order is written down, since a copy of the project has other times. It is that of the
    # passages, so that mending one in an old export does not bring back all its others.
    record, by_digest = project / ROUNDS / _ARRIVALS, {each.digest: each for each in versions}
    earlier = read_object(record) if record.exists() else {}
    order = {key: by_digest[key] for key in (*earlier, *by_digest) if key in by_digest}
    latest = _last_of_each(list(order.values()))
    for export, doc in () if how.nested else latest.values():
        _check_flat(doc, export)
    write_json(record, {key: each.export.name for key, each in order.items()})
    return {key: each.doc for key, each in latest.items()}


def _last_of_each(versions: list[_Version]) -> dict[str, _Version]:
    latest: dict[str, _Version] = {}
    shared, emptied = Counter[tuple[Path, Path]](), Counter[tuple[Path, Path]]()
    for version in versions:
        older = latest.get(key := key_of(version.doc.text))
        if older and older.export != version.export and entities_of(older.doc):
            shared[older.export, version.export] += 1
            emptied[older.export, version.export] += not entities_of(version.doc)
        latest[key] = version
    for (first, second), count in emptied.items():
        if count > max(_FEW_EMPTIED, shared[first, second] / 4):
            raise InputError(
                f"has no entity in {count:,} passages that {first.name} marks. If these are the "
                "files of two annotators, move them into one folder there. If this one is right, "
                "take those passages out of the other",
                second,
            )
        if count:
            say(f"{second} takes all entities off {count} passage(s) that {first.name} marks.")
    return latest


def _passages_in(
    export: Path, nlp: Language, how: Reading, offers: dict[str, Offer]
) -> Iterator[Doc]:
    try:
        docs = Source(export, how).read(nlp)
    except NothingAnnotated as error:
        logger.warning("%s", error)
        return
    for doc in filter(len, docs):
        parts = [doc]
        if key_of(doc.text) not in offers:  # CoNLL runs the passages together, as sentences
            starts = np.flatnonzero(doc.to_array("SENT_START") == 1)
            parts = list(pieces(doc, np.unique([0, *starts, len(doc)])))
        is_joined = len(parts) > 1 and any(key_of(part.text) in offers for part in parts)
        yield from parts if is_joined else [doc]


def _check_flat(doc: Doc, export: Path) -> None:
    for inner, *_ in in_layers(entities_of(doc))[1:]:
        raise InputError(
            f"{inner.label_} {inner.text[:60]!r} overlaps another entity in {doc.text[:60]!r}, "
            "and this model is flat. Delete one of them, or to keep the longest pass --bad-spans "
            "widen",
            export,
        )
