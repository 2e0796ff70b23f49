from pathlib import Path

import spacy
from spacy.language import Language

from ..choices import Segmenter
from ..errors import InputError

_RULES = {"@tokenizers": "spacy.Tokenizer.v1"}
_SEGMENTERS: dict[str, tuple[str, dict[str, str]]] = {
    Segmenter.jieba: ("zh", {"@tokenizers": "spacy.zh.ChineseTokenizer", "segmenter": "jieba"}),
    Segmenter.sudachi: ("ja", {"@tokenizers": "spacy.ja.JapaneseTokenizer"}),
    Segmenter.mecab: ("ko", {"@tokenizers": "spacy.ko.KoreanTokenizer"}),
    Segmenter.pythainlp: ("th", {"@tokenizers": "spacy.th.ThaiTokenizer"}),
    Segmenter.pyvi: ("vi", {"@tokenizers": "spacy.vi.VietnameseTokenizer"}),
}
_SEGMENTED = {lang for lang, _ in _SEGMENTERS.values()}


def blank_pipeline(lang: str | None, config: Path | None = None) -> Language:
    """A pipeline with no components. A training config gives it its tokenizer and language.

    Without one, spaCy's rules stand in for a segmenter that is not installed.
    """
    if config is None:
        try:
            return _blank(lang or "xx")
        except InputError:
            return new_pipeline(lang or "xx")
    try:
        section = spacy.util.load_config(config, interpolate=True)["nlp"]
        lang, tokenizer = lang or section["lang"], section["tokenizer"]
    except (KeyError, ValueError):
        raise InputError("is not a spaCy config with an [nlp.tokenizer]", config) from None
    return _blank(lang or "xx", tokenizer)


def new_pipeline(lang: str, segmenter: str | None = None) -> Language:
    """For a new model, which is to need no package that its user has not chosen."""
    if segmenter is None:
        return _blank(lang, _RULES if lang.lower() in _SEGMENTED else None)
    own, tokenizer = _SEGMENTERS[segmenter]
    if lang.lower() != own:
        raise InputError(f"--segmenter {segmenter} needs --lang {own}")
    return _blank(lang, tokenizer)


def _blank(lang: str, tokenizer: dict[str, str] | None = None) -> Language:
    settings = {"tokenizer": tokenizer} if tokenizer else {}
    try:
        return spacy.blank(lang.lower(), config={"nlp": settings})
    except (ImportError, ValueError) as error:
        raise InputError(f"cannot set up the language {lang!r}: {str(error).strip()}") from None
