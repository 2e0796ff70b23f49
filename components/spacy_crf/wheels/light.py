"""What a light wheel leaves out of its pipeline."""

from pathlib import Path

import srsly
from spacy.util import load_config

# These know a word by its hash alone. Another component may look up any string that was saved.
_OURS = "crf_ner", "crf_cascade", "crf_spans", "crf_tagger", "crf_sentencizer"
_NEED_NO_STRINGS = {*_OURS, "sentencizer", "tok2vec"}


def drop_strings(pipeline: Path) -> None:
    """spaCy saves the spelling of every vector's word, which takes half of a model's memory."""
    components = load_config(pipeline / "config.cfg", interpolate=True)["components"]
    if {settings.get("factory") for settings in components.values()} <= _NEED_NO_STRINGS:
        labels = srsly.read_json(pipeline / "meta.json").get("labels", {})
        kept = sorted({label for listed in labels.values() for label in listed})
        srsly.write_json(pipeline / "vocab" / "strings.json", kept)
