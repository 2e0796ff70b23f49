import random
from collections.abc import Callable, Iterator

from spacy.language import Language
from spacy.training import Example

from .copies import recase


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
