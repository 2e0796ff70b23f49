"""Adds the exports in a project's folder `annotations` to its corpus."""

from collections.abc import Container, Iterator, Sequence
from pathlib import Path

from spacy.tokens import Doc
from spacy.vocab import Vocab

from ...data.corpus import write_parts
from ...data.language import blank_pipeline
from ...data.notes import Place
from ...data.options import Reading
from ...data.origins import carry_origin, mark_offered
from ...entities import entities_of
from ...errors import InputError
from ...outputs import say
from ...training.copies import reordered
from ..distill.docs import unseen_sentences
from ..distill.duplicates import HeldOut
from .exports import latest_passages
from .ledger import ANNOTATIONS, CORPUS, RANDOM, ROUNDS, key_of, read_offers, read_part


def gather(project: Path, converted: Sequence[str], prelabelled: Path | None, how: Reading) -> None:
    """`converted` names the parts of the corpus that have just been written anew."""
    nlp = blank_pipeline(None, project / "config.cfg")
    parts: dict[str, list[Doc]] = {"train": [], RANDOM: []}
    parts |= {name: read_part(project, name, nlp.vocab) for name in converted}
    offers = read_offers(project)
    latest = latest_passages(project, nlp, how, offers)
    _check_ledger(project, offers, latest)
    _check_spellings(project, parts["train"], list(latest.values()), how)
    new = latest.copy()
    for docs in parts.values():
        for at, doc in enumerate(docs if latest else ()):
            docs[at] = latest.get(key := key_of(doc.text), doc)
            new.pop(key, None)
    for key, doc in new.items():
        part = RANDOM if key in offers and offers[key].is_test else "train"
        parts[part].append(mark_offered(doc) if key in offers else doc)
    if parts[RANDOM]:
        parts["train"] = list(_without(parts[RANDOM], parts["train"], offers))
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


def _check_ledger(project: Path, offers: Container[str], annotated: Container[str]) -> None:
    path = project / CORPUS / f"{RANDOM}.spacy"
    tested = (
        key_of(d.text) for d in (read_part(project, RANDOM, Vocab()) if path.exists() else ())
    )
    if lost := sum(key in annotated and key not in offers for key in tested):
        raise InputError(
            f"no longer lists {lost:,} passages of the test set, so they would be trained on. "
            f"Restore that folder, or to give them up delete {path}",
            project / ROUNDS,
        )


def _check_spellings(project: Path, first: list[Doc], exported: list[Doc], how: Reading) -> None:
    places: dict[str, Place] = {}
    for docs, folder in (first, "assets"), (exported, ANNOTATIONS):
        for entity in (entity for doc in docs for entity in entities_of(doc)):
            places.setdefault(entity.label_, Place(project / folder))
    how.labels.check_spellings(places, renamed=True)


def _without(tested: list[Doc], docs: list[Doc], offers: Container[str]) -> Iterator[Doc]:
    """A document that was annotated whole may hold a test passage. No other offered one does."""
    held_out = HeldOut(doc.copy() for doc in tested)
    for doc in docs:
        is_own = len(doc) and key_of(doc.text) not in offers
        kept, dropped = unseen_sentences(doc.copy(), held_out) if is_own else ([], 0)
        if not dropped:
            yield doc
        elif kept:
            yield carry_origin(doc, reordered(doc, kept), (at for own in kept for at in own))
