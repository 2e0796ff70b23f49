from pathlib import Path

import spacy
from spacy.language import Language

from ..errors import InputError


def blank_pipeline(lang: str | None, config: Path | None = None) -> Language:
    """A pipeline with no components. A training config gives it its tokenizer and language."""
    settings = {}
    if config is not None:
        try:
            section = spacy.util.load_config(config, interpolate=True)["nlp"]
            lang, settings = lang or section["lang"], {"tokenizer": section["tokenizer"]}
        except (KeyError, ValueError):
            raise InputError("is not a spaCy config with an [nlp.tokenizer]", config) from None
    lang = lang or "xx"
    try:
        return spacy.blank(lang.lower(), config={"nlp": settings})
    except (ImportError, ValueError) as error:
        raise InputError(f"cannot set up the language {lang!r}: {str(error).strip()}") from None
