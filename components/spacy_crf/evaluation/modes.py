"""The two ways to read tags that break their scheme."""

from enum import StrEnum

from .alignment import align, judged
from .analysis import Analysis, analyse
from .corpus import Corpus
from .scores import entity_scores


class Mode(StrEnum):
    conlleval = "conlleval"  # a stray I- opens an entity
    strict = "strict"  # only well-formed entities count


def analyse_modes(
    gold: Corpus, system: Corpus, mode: Mode, train: Corpus | None, seed: int
) -> Analysis:
    """The analysis in `mode`, with the entity scores of both modes."""
    pairs = {Mode.conlleval: (gold, system), Mode.strict: (gold.strict(), system.strict())}
    analysis = analyse(*pairs[mode], train, seed)
    scores = analysis.scores
    scores["mode"] = mode.value
    scores["schemes"] = {"gold": gold.scheme, "predicted": system.scheme}
    scores["modes"] = {
        name.value: entity_scores(truth.entities, judged(align(guess, truth), truth))
        for name, (truth, guess) in pairs.items()
    }
    for side, corpus in (("Gold", gold), ("Predicted", system)):
        if corpus.malformed:
            first = corpus.place(min(corpus.malformed).start)
            scores["notes"].append(
                f"{side} entities that break the {corpus.scheme} scheme: "
                f"{len(corpus.malformed):,}, the first at {first}. Strict mode drops them."
            )
    if gold.tags and not gold.scheme:
        scores["notes"].append("No tag is O or has a prefix, so each token is scored on its own.")
    return analysis
