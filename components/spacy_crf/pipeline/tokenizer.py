from collections.abc import Callable, Iterable, Iterator
from itertools import pairwise
from typing import Any
from weakref import WeakKeyDictionary

import numpy as np
from spacy.language import Language
from spacy.tokenizer import Tokenizer
from spacy.tokens import Doc

from ..errors import SurrogateError
from ..text.lexemes import quicken_lexemes
from ..text.marks import set_marks
from ..text.plain import PlainText
from ..text.tokens import token_pattern
from ..text.units import has_other_scripts, mark_sentences

_NAME = "spacy_crf.Tokenizer.v2"
_CACHED_CHUNKS = 50_000  # spaCy stops at 10,000, which a few dozen articles fill
_SET_BY_TOKENIZERS: Any = ["NORM", "TAG", "POS", "LEMMA", "MORPH"]


def create_tokenizer(abbreviations: list[str] = []) -> Callable[[Language], Tokenizer]:  # noqa: B006
    """`abbreviations` keep their full stop, in any letter case, and so end no sentence."""

    def create(nlp: Language) -> Tokenizer:
        quicken_lexemes(nlp.vocab)
        # One pass that matches whole tokens. Stripping prefixes and suffixes one by one, as
        # spaCy does by default, takes quadratic time on a long run of punctuation.
        find_tokens = token_pattern(abbreviations).finditer
        return Tokenizer(nlp.vocab, infix_finditer=find_tokens, max_cache_size=_CACHED_CHUNKS)

    return create


def create_markup_tokenizer(
    abbreviations: list[str] = [],  # noqa: B006
    markup: bool = True,
    base: Callable | None = None,
    any_script: bool = False,
) -> Callable[[Language], "MarkupTokenizer"]:
    """`base` is another tokenizer to cut the words, in place of that of `create_tokenizer`.

    `any_script` adds the rules of text/units.py.
    """
    if base and abbreviations:
        raise ValueError("`abbreviations` have no effect on a `base` tokenizer: leave one out.")
    create_base = base or create_tokenizer(abbreviations)

    def create(nlp: Language) -> MarkupTokenizer:
        quicken_lexemes(nlp.vocab)
        if isinstance(cutter := create_base(nlp), Tokenizer):
            cutter.max_cache_size = _CACHED_CHUNKS  # type: ignore[attr-defined]
        return MarkupTokenizer(cutter, markup, any_script)

    return create


def read_markup(nlp: Language, markup: bool, any_script: bool = False) -> None:
    """Put a pipeline's tokenizer, whichever it is, under a MarkupTokenizer."""
    settings = nlp.config.interpolate()["nlp"]["tokenizer"]
    if isinstance(nlp.tokenizer, MarkupTokenizer):
        nlp.tokenizer.markup = settings["markup"] = markup and nlp.tokenizer.markup
    else:
        nlp.tokenizer = MarkupTokenizer(nlp.tokenizer, markup, any_script)  # type: ignore[assignment]
        # With every default, as spaCy copies a base's tokenizer only if the two configs are equal.
        own = {"@tokenizers": _NAME, "markup": markup, "abbreviations": []}
        settings = own | {"any_script": any_script, "base": settings}
    nlp.config["nlp"]["tokenizer"] = settings


def fill_tokenizer_config(nlp: Language) -> None:
    """spaCy fills in a new config's defaults, and then wants a stored base's to be equal to it."""
    if (settings := nlp.config["nlp"]["tokenizer"]).get("@tokenizers") == _NAME:
        settings.setdefault("any_script", False)


class MarkupTokenizer:
    """Makes tokens of the markup, and has `base` cut the rest. All its other attributes, and what
    it saves, are those of `base`."""

    base: Any
    markup: bool
    any_script: bool
    _lengths: WeakKeyDictionary[Doc, int]

    def __init__(self, base: Any, markup: bool, any_script: bool = False):
        vars(self).update(base=base, markup=markup, any_script=any_script)
        vars(self).update(_lengths=WeakKeyDictionary())

    def __getattr__(self, name: str) -> Any:
        return getattr(self.base, name)

    def __setattr__(self, name: str, value: Any) -> None:
        if name in vars(self):
            vars(self)[name] = value
        else:
            setattr(self.base, name, value)

    def __reduce__(self) -> tuple:
        return type(self), (self.base, self.markup, self.any_script)

    @property
    def cuts_units(self) -> bool:
        return self.any_script and isinstance(self.base, Tokenizer)  # a segmenter knows better

    def made(self, doc: Doc) -> bool:
        """Whether these are its own tokens, which nobody has merged or split since."""
        return self._lengths.get(doc) == len(doc)

    def pipe(self, texts: Iterable[str], batch_size: int = 1000) -> Iterator[Doc]:
        return map(self, texts)

    def __call__(self, text: str) -> Doc:
        try:
            text.encode()
        except UnicodeEncodeError as error:
            raise SurrogateError(*error.args) from None
        is_slow = getattr(self.base, "suffix_search", None) is not None
        scripts = self.any_script and has_other_scripts(text)
        plain = PlainText(
            text,
            markup=self.markup,
            cut_long_chunks=is_slow,
            cut_unseen=scripts,
            cut_units=scripts and self.cuts_units,
        )
        doc = self.base(plain.text)
        if plain.text != text or plain.marks:
            doc = _restore(text, plain, doc)
        if scripts and doc.text == text:
            mark_sentences(doc, text)
        self._lengths[doc] = len(doc)
        return doc


def _restore(text: str, plain: PlainText, plain_doc: Doc) -> Doc:
    """A Doc of `text`, cut where that of the plain text is."""
    edges: list[int] = []
    kept, end = [], 0
    for place, word in enumerate(map(str, plain_doc)):
        # Not `token.idx`, since some languages' tokenizers drop whitespace.
        if not word.isspace() and (start := plain.text.find(word, end)) >= 0:
            kept.append(place)
            edges += start, (end := start + len(word))
    cuts = plain.to_source(edges + plain.cuts)
    of_marks = (edge for mark in plain.marks for edge in mark[:2])
    doc = Doc(plain_doc.vocab, *_cut(text, sorted({0, len(text), *cuts.tolist(), *of_marks})))
    if kept:
        table: Any = doc.to_array(_SET_BY_TOKENIZERS)
        places = doc.to_array("IDX").astype(np.int64).searchsorted(cuts[: len(edges) : 2])
        table[places] = plain_doc.to_array(_SET_BY_TOKENIZERS)[kept]
        doc.from_array(_SET_BY_TOKENIZERS, table)
    return set_marks(doc, plain.marks)


def _cut(text: str, cuts: list[int]) -> tuple[list[str], list[bool]]:
    """As in spaCy's tokenizer, one space belongs to the token before it."""
    words: list[str] = []
    spaces: list[bool] = []
    for start, end in pairwise(cuts):
        if text[start] == " " and spaces and not spaces[-1]:
            spaces[-1] = True
            start += 1
        if start < end:
            words.append(text[start:end])
            spaces.append(False)
    return words, spaces
