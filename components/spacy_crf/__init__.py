"""Named entities for spaCy with a char-CNN + BiLSTM + CRF."""

__version__ = "0.1.1"


def register_confidence() -> None:
    """Make `ent._.confidence` readable from a DocBin. Loading a model does this too."""
    from . import confidence

    confidence.register_confidence()
