from collections.abc import Callable

from spacy.language import Language
from spacy.tokenizer import Tokenizer

from ..text.tokens import token_pattern


def create_tokenizer(abbreviations: list[str] = []) -> Callable[[Language], Tokenizer]:  # noqa: B006
    """`abbreviations` keep their full stop, in any letter case, and so end no sentence."""

    def create(nlp: Language) -> Tokenizer:
        # One pass that matches whole tokens. Stripping prefixes and suffixes one by one, as
        # spaCy does by default, takes quadratic time on a long run of punctuation.
        return Tokenizer(nlp.vocab, infix_finditer=token_pattern(abbreviations).finditer)

    return create
