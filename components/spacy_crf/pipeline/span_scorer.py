from collections import defaultdict
from collections.abc import Callable, Iterable
from typing import Any

from spacy.scorer import PRFScore
from spacy.tokens import Doc
from spacy.training import Example

from ..entities import GROUP, entities_of, unknown_characters, unknown_tokens


def make_span_scorer() -> Callable:
    return score_spans


def score_spans(examples: Iterable[Example], **options: Any) -> dict[str, Any]:
    """As spancat's, but it also takes flat gold, and leaves out what touches an unknown token."""
    total, by_label = PRFScore(), defaultdict[str, PRFScore](PRFScore)
    for example in examples:
        reference = example.reference
        unknown = unknown_characters(reference, unknown_tokens(reference))
        gold = _keys(reference)
        found = {key for key in _keys(example.predicted) if not unknown[key[0] : key[1]].any()}
        total.score_set(found, gold)
        for label in {key[2] for key in found | gold}:
            by_label[label].score_set(
                *({k for k in side if k[2] == label} for side in (found, gold))
            )
    scores: dict[str, Any] = total.to_dict()
    scores["per_type"] = {label: score.to_dict() for label, score in by_label.items()}
    return {f"spans_{GROUP}_{name}": value for name, value in scores.items()}


def _keys(doc: Doc) -> set[tuple[int, int, str]]:
    return {(span.start_char, span.end_char, span.label_) for span in entities_of(doc)}
