"""What a project has offered for annotation, which its folder `rounds` remembers."""

from collections.abc import Iterable
from pathlib import Path
from typing import NamedTuple

from spacy.tokens import Doc
from spacy.vocab import Vocab

from ...data.formats.docbin import read_docbin
from ...errors import InputError
from ...shipping.card import read_object

ANNOTATIONS, ROUNDS, CORPUS = "annotations", "rounds", "corpus"
OFFERED, MODELS, RANDOM = "offered.json", "models", "random"


class Offer(NamedTuple):
    round: int
    text: str
    is_test: bool


def key_of(text: str) -> str:
    """What any tool's export keeps of a passage."""
    return "".join(text.split())


def numbered_in(folder: Path) -> dict[int, Path]:
    """Its folders that have a number for a name, in their order."""
    return dict(
        sorted((int(each.name), each) for each in folder.glob("*") if each.name.isdecimal())
    )


def read_offers(project: Path) -> dict[str, Offer]:
    offers: dict[str, Offer] = {}
    for number, folder in numbered_in(project / ROUNDS).items():
        listed = read_object(folder / OFFERED)
        for part in "train", "test":
            if not isinstance(texts := listed.get(part), list):
                raise InputError(f"has no list {part!r}; restore the file", folder / OFFERED)
            offers |= {key_of(text): Offer(number, text, part == "test") for text in texts}
    return offers


def read_part(project: Path, name: str, vocab: Vocab) -> list[Doc]:
    return read_docbin(project / CORPUS / f"{name}.spacy", vocab)


class Stage(NamedTuple):
    """How far annotation had come when a model was trained."""

    round: int  # the last of which any passage was annotated
    words: int  # annotated, and trained on

    @classmethod
    def of(cls, offers: dict[str, Offer], train: list[Doc], test: Iterable[Doc]) -> "Stage":
        known = (offers.get(key_of(doc.text)) for doc in (*train, *test))
        words = sum(not token.is_space for doc in train for token in doc)
        return cls(max((offer.round for offer in known if offer), default=0), words)
