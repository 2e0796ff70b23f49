"""Adds the exports in a project's folder `annotations` to its corpus."""

import hashlib
from collections.abc import Iterator, Sequence
from pathlib import Path

import numpy as np
from spacy.language import Language
from spacy.tokens import Doc

from ...data.corpus import Source, write_parts
from ...data.language import blank_pipeline
from ...data.options import Reading
from ...outputs import say, write_json
from ...shipping.card import read_object
from ...training.copies import pieces
from .ledger import ANNOTATIONS, CORPUS, RANDOM, ROUNDS, Offer, key_of, read_offers, read_part

_ORDER = "exports.json"


def gather(project: Path, converted: Sequence[str], prelabelled: Path | None, how: Reading) -> None:
    """`converted` names the parts of the corpus that have just been written anew."""
    nlp = blank_pipeline(None, project / "config.cfg")
    parts = {"train": [], RANDOM: []} | {n: read_part(project, n, nlp.vocab) for n in converted}
    offers, latest = read_offers(project), {}
    for export in _in_order(project):
        latest |= {key_of(doc.text): doc for doc in _passages_in(export, nlp, how, offers)}
    new = latest.copy()
    for docs in parts.values():
        for at, doc in enumerate(docs if latest else ()):
            docs[at] = latest.get(key := key_of(doc.text), doc)
            new.pop(key, None)
    for key, doc in new.items():
        parts[RANDOM if key in offers and offers[key].is_test else "train"].append(doc)
    changed = {name: docs for name, docs in parts.items() if latest or name not in converted}
    write_parts(changed, project / CORPUS)
    if latest:
        tested = len(parts[RANDOM])
        say(
            f"{ANNOTATIONS}: {len(new) - tested:,} new texts to train on, {tested:,} to test on, "
            f"and {len(latest) - len(new):,} that correct the data."
        )
    if prelabelled:
        from ..distill.mixing import MIXED, mix  # which imports torch

        mix(prelabelled, parts, nlp.vocab, project / CORPUS / MIXED)


def _in_order(project: Path) -> list[Path]:
    """That of their arrival. It is written down, since a copy of the project has other times."""
    entries = [each for each in (project / ANNOTATIONS).glob("[!.~]*") if each.name != "README.md"]
    if not entries:
        return []
    entries.sort(key=lambda entry: (entry.stat().st_mtime_ns, entry.name))
    by_digest, record = {_digest(entry): entry for entry in entries}, project / ROUNDS / _ORDER
    earlier = read_object(record) if record.exists() else {}
    order = {key: by_digest[key] for key in (*earlier, *by_digest) if key in by_digest}
    write_json(record, {key: entry.name for key, entry in order.items()})
    return list(order.values())


def _digest(entry: Path) -> str:
    files = sorted(filter(Path.is_file, [entry, *entry.rglob("*")]))
    return hashlib.sha256(b"".join(map(Path.read_bytes, files))).hexdigest()


def _passages_in(
    export: Path, nlp: Language, how: Reading, offers: dict[str, Offer]
) -> Iterator[Doc]:
    for doc in filter(len, Source(export, how).read(nlp)):
        parts = [doc]
        if key_of(doc.text) not in offers:  # CoNLL runs the passages together, as sentences
            starts = np.flatnonzero(doc.to_array("SENT_START") == 1)
            parts = list(pieces(doc, np.unique([0, *starts, len(doc)])))
        is_joined = len(parts) > 1 and any(key_of(part.text) in offers for part in parts)
        yield from parts if is_joined else [doc]
