"""What cross-validation says of the model that is trained on everything."""

import math
from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

import numpy as np
from spacy.language import Language
from spacy.tokens import Doc
from spacy.training import Example

from ..evaluation.analysis import analyse
from ..evaluation.corpus import Corpus
from ..evaluation.scores import Scores
from ..layers.known_states import forget_states
from ..pipeline.candidates import ask_for_candidates
from .corpus import without_sentences
from .folds import Stretch
from .held_out import LEAST_LIKELY, Opinion

_LEAST_TO_EXTEND = 0.2  # F1. Below it, a model has hardly begun to learn, and the curve misleads


class Trial(NamedTuple):
    """Both are folds."""

    trained_on: Sequence[int]
    judged: Sequence[int]


def rounds_of(n_folds: int) -> list[list[Trial]]:
    """Each round judges all folds once. The first trains on most, and each later one on less."""
    folds = range(n_folds)
    rounds = [[Trial([other for other in folds if other != fold], [fold]) for fold in folds]]
    one, other = folds[: n_folds // 2], folds[n_folds // 2 :]
    if n_folds > 3:
        rounds.append([Trial(one, other), Trial(other, one)])
    if n_folds > 2:
        rounds.append([Trial(one[:1], other), Trial(other[:1], one)])
    return rounds


def opinions_of(
    stretches: list[Stretch], trials: list[Trial], models: list[Language]
) -> list[Opinion]:
    """One for each document."""
    parts: list[list[tuple[int, Doc]]] = [[] for _ in range(stretches[-1].document + 1)]
    for trial, nlp in zip(trials, models, strict=True):
        ask_for_candidates(nlp, LEAST_LIKELY)
        own = [stretch for stretch in stretches if stretch.fold in trial.judged]
        docs = (stretch.example.predicted.copy() for stretch in own)
        is_raw = not nlp.config["corpora"].get("dev", {}).get("sentences", True)
        tagged = nlp.pipe(map(without_sentences, docs) if is_raw else docs)
        for stretch, doc in zip(own, tagged, strict=True):
            forget_states(doc)
            parts[stretch.document].append((stretch.first_char, doc))
    return [Opinion.of(sorted(each, key=lambda part: part[0])) for each in parts]


def score_opinions(examples: list[Example], opinions: list[Opinion]) -> Scores:
    gold = Corpus.from_docs((example.reference for example in examples), "the data")
    tagged = (o.written_on(e.predicted) for o, e in zip(opinions, examples, strict=True))
    return analyse(gold, Corpus.from_docs(tagged, "cross-validation")).scores


def summary_of(scores: list[Scores], words: list[float], total: int) -> dict[str, Any]:
    """From each round's scores, and the mean words that its models were trained on."""
    curve = [{"words": round(n), "f1": each["f1"]} for n, each in zip(words, scores, strict=True)]
    interval = scores[0]["interval"]
    return {
        "f1": scores[0]["f1"],
        "interval": interval["f1"],
        "over": interval["over"],
        "notes": [note for note in scores[0]["notes"] if "interval" in note],
        "curve": curve[::-1],
        "gain_of_twice_the_data": _gain(curve, total),
    }


def _gain(curve: list[dict[str, Any]], total: int) -> float | None:
    """Errors fall as a power of the data's size."""
    sizes = np.log([point["words"] for point in curve])
    if np.ptp(sizes) < math.log(1.5) or curve[0]["f1"] < _LEAST_TO_EXTEND:
        return None
    slope, level = np.polyfit(sizes, np.log([max(1 - p["f1"], 1e-3) for p in curve]), 1)
    return float(max(math.exp(level + slope * math.log(total)) * (1 - 2**slope), 0))


def in_lines(summary: dict[str, Any]) -> Iterator[str]:
    low, high = (f"{100 * bound:.1f}" for bound in summary["interval"])
    yield (
        f"Cross-validated F1: {100 * summary['f1']:.1f} "
        f"(95% interval over {summary['over']}: {low} to {high})."
    )
    yield from summary["notes"]
    yield "  Words trained on      F1"
    yield from (f"  {p['words']:>16,}  {100 * p['f1']:6.1f}" for p in summary["curve"])
    if (gain := summary["gain_of_twice_the_data"]) is not None:
        amount = "under 1" if gain < 0.01 else f"about {100 * gain:.0f}"
        yield f"At this rate, twice as much annotation would add {amount} F1."
