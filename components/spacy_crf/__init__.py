"""Named entities for spaCy with a char-CNN + BiLSTM + CRF."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from .installs import __version__ as __version__

if TYPE_CHECKING:
    from pathlib import Path

    from spacy.language import Language
    from spacy.tokens import Doc

    from . import api as api


def add_to(
    nlp: "Language", model: "Language | str | Path", *, ner: str = "replace", name: str = "crf"
) -> "Language":
    """Have `nlp` find the entities of `model`, a pipeline or its folder or name. Returns `nlp`.

    `ner` says what becomes of its own recognizer: "replace" it, "merge" the entities of both, or
    "keep" `doc.ents` as it is. In each case `doc.spans[name]` has the model's entities.
    """
    from .pipeline import adding

    return adding.add_to(nlp, model, ner, name)


def register_confidence() -> None:
    """Make `ent._.confidence` readable from a DocBin. Loading a model does this too."""
    from . import confidence

    confidence.register_confidence()


def to_json(doc: "Doc") -> dict[str, Any]:
    """`doc.to_json()`, with a "confidence" in each entity and span that has one."""
    from . import confidence

    return confidence.to_json(doc)


def __getattr__(name: str) -> Any:
    # Not on import: spaCy imports this package in every program.
    if name == "api":
        return import_module(f"{__name__}.api")
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
