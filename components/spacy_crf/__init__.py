"""Named entities for spaCy with a char-CNN + BiLSTM + CRF."""

from .installs import __version__ as __version__


def register_confidence() -> None:
    """Make `ent._.confidence` readable from a DocBin. Loading a model does this too."""
    from . import confidence

    confidence.register_confidence()
