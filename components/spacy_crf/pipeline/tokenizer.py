from collections.abc import Callable

from spacy.language import Language
from spacy.tokenizer import Tokenizer

from ..text.lexemes import quicken_lexemes
from ..text.tokens import token_pattern

_CACHED_CHUNKS = 50_000  # spaCy stops at 10,000, which a few dozen articles fill


def create_tokenizer(abbreviations: list[str] = []) -> Callable[[Language], Tokenizer]:  # noqa: B006
    """`abbreviations` keep their full stop, in any letter case, and so end no sentence."""

    def create(nlp: Language) -> Tokenizer:
        quicken_lexemes(nlp.vocab)
        # One pass that matches whole tokens. Stripping prefixes and suffixes one by one, as
        # spaCy does by default, takes quadratic time on a long run of punctuation.
        find_tokens = token_pattern(abbreviations).finditer
        return Tokenizer(nlp.vocab, infix_finditer=find_tokens, max_cache_size=_CACHED_CHUNKS)

    return create
