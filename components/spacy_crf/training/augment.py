import random
from collections.abc import Callable, Iterator

from spacy.language import Language
from spacy.tokens import Doc, Span
from spacy.training import Example

_ANNOTATIONS = ["ENT_IOB", "ENT_TYPE", "ENT_KB_ID", "TAG", "POS", "MORPH", "LEMMA"]


def create_casing_augmenter(
    lower: float = 0.15, upper: float = 0.05
) -> Callable[[Language, Example], Iterator[Example]]:
    """Lower-case one share of the examples and upper-case another."""
    if min(lower, upper) < 0 or lower + upper > 1:
        raise ValueError("`lower` and `upper` are shares: at least 0, and at most 1 together.")

    def augment(nlp: Language, example: Example) -> Iterator[Example]:
        draw = random.random()
        if draw < lower + upper:
            change = str.lower if draw < lower else str.upper
            example = Example(recase(example.predicted, change), recase(example.reference, change))
        yield example

    return augment


def recase(doc: Doc, change: Callable[[str], str]) -> Doc:
    """A copy with the same tokens and annotations, in another letter case."""
    words = [change(token.text) for token in doc]
    copy = Doc(doc.vocab, words, doc.to_array("SPACY").astype(bool).tolist())
    attrs = _ANNOTATIONS + (["HEAD", "DEP"] if doc.has_annotation("DEP") else ["SENT_START"])
    if words:
        copy.from_array(attrs, doc.to_array(attrs))
    copy.cats = dict(doc.cats)
    for key, group in doc.spans.items():
        copy.spans[key] = [Span(copy, span.start, span.end, span.label) for span in group]
    return copy
