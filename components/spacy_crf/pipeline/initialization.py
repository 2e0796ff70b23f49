"""Shows the training data to a component's encoder, whichever it is."""

import string
import warnings
from collections.abc import Callable, Iterable, Sequence
from typing import Any

from spacy.language import Language
from spacy.tokens import Doc, Token
from spacy.training import Example
from thinc.api import Model

from ..entities import entities_of
from ..layers.encoder import ENCODER_NAME
from ..layers.kinds import TABLE, encoders_in
from ..layers.transformer import TRANSFORMER_NAME
from ..text.layout import IGNORABLE
from ..text.marks import BORDER, INLINE
from ..text.words import describe
from .retokenizing import Retokenizer

_LATIN = string.printable.strip() + "".join(map(chr, range(0xC0, 0x180)))
_SAMPLED_DOCS, _ENOUGH_TOKENS, _MOST_TOKENS_FOR_ONE = 5, 100, 1.3


def initialize_model(
    model: Model, examples: list[Example], nlp: Language | None, name: str, ignore: Sequence[str]
) -> None:
    own = [node for node in model.walk() if node.name == ENCODER_NAME]
    pipes: list[Any] = [pipe for _, pipe in nlp.pipeline] if nlp else []
    shared = [pipe.model for pipe in pipes if name in getattr(pipe, "listening_components", [])]
    for encoder in model, *shared:
        read_tagged_tokens(encoder, ignore)
    shared = [encoder for encoder in shared if encoder.name == ENCODER_NAME]

    docs = [example.predicted for example in examples]
    if (own or shared) and not any(
        eg.reference.has_annotation(attr) or eg.reference.spans
        for eg in examples
        for attr in ("ENT_IOB", "TAG", "POS")
    ):
        warnings.warn(
            f"'{name}' was initialized without its training data, so it has no word embeddings "
            "and reads only Latin letters. Call nlp.initialize(lambda: examples).",
            stacklevel=2,
        )
        docs.append(Doc(docs[0].vocab, list(_LATIN * 2)))  # once is too rare to be embedded
    # spaCy's own layers run what they are given, and a shared tok2vec shows its model only
    # ten Docs. Our encoder needs them all, to learn its words.
    model.initialize(X=docs if own else [doc[:100].as_doc() for doc in docs[:10]])
    for encoder in shared:
        encoder.initialize(X=docs)
    if nlp and name in nlp.pipe_names and not any("table" in n.attrs["lexicon"] for n in own):
        # Or the card would credit the encoder of an optional table that could not be made.
        for section in list(encoders_in(nlp.get_pipe_config(name), TABLE)):
            section["name"] = None


def read_tagged_tokens(model: Model, ignore: Sequence[str]) -> None:
    """A token that the component tags must be one that its encoder reads."""
    for node in model.walk():
        if node.name in (ENCODER_NAME, TRANSFORMER_NAME):
            settings = node.attrs["settings"]
            settings["ignore"] = [kind for kind in settings["ignore"] if kind in ignore]


def listens(model: Model) -> bool:
    return any(node.name.endswith("-listener") for node in model.walk())


def needs_all_tokens(docs: Iterable[Doc]) -> bool:
    """Whether a gold entity starts or ends on a token that a recognizer would read past."""
    edges = {end.text for doc in docs for ent in entities_of(doc) for end in (ent[0], ent[-1])}
    return any(describe(text).kind in IGNORABLE.values() for text in edges)


def warn_of_ignored_entities(examples: list[Example], name: str, ignore: Sequence[str]) -> None:
    kinds = {IGNORABLE[kind] for kind in ignore}
    reasons: dict[str, Callable[[Token], bool]] = {
        f"the tokens in `ignore = {list(ignore)}`. Set `ignore = []` in its config": (
            lambda token: describe(token.text).kind in kinds
        ),
        "markup. Set `markup = false` in [nlp.tokenizer], and convert the data again,": (
            lambda token: token.norm_ in (INLINE, BORDER)
        ),
    }
    entities = [ent for example in examples for ent in entities_of(example.reference)]
    for reason, is_skipped in reasons.items():
        if lost := [ent for ent in entities if is_skipped(ent[0]) or is_skipped(ent[-1])]:
            warnings.warn(
                f"'{name}' cannot learn {len(lost)} of the training entities, such as "
                f"{lost[0].text[:60]!r} ({lost[0].label_}): it skips {reason} to tag those too.",
                stacklevel=2,
            )


def warn_of_missed_edges(words: list[str], name: str) -> None:
    if words:
        warnings.warn(
            f"'{name}' cannot learn {len(words)} edge(s) of entities inside words, such as "
            f"{words[0][:60]!r}: too few of the words that look so have one.",
            stacklevel=2,
        )


def warn_of_other_tokens(examples: list[Example], name: str, retokenizer: Retokenizer) -> None:
    """As with Chinese words under a tokenizer of characters, or the other way round."""
    docs = [] if retokenizer.uses_tokenizer else [eg.predicted for eg in examples[:_SAMPLED_DOCS]]
    cut = (retokenizer.nlp.tokenizer(doc.text) for doc in docs)
    given, own = sum(map(len, docs)), sum(map(len, cut))
    if max(given, own) > max(_MOST_TOKENS_FOR_ONE * min(given, own), _ENOUGH_TOKENS):
        warnings.warn(
            f"'{name}' learns from {given:,} tokens where the tokenizer finds {own:,}, so it will "
            "do badly on raw text. Set `retokenize = true` in its config, and give [nlp.tokenizer] "
            "what `spacy-crf init` gives it.",
            stacklevel=2,
        )
