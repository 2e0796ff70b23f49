from collections import Counter

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from spacy_crf.data.tags import tags_to_spans
from spacy_crf.evaluation.corpus import Entity
from spacy_crf.evaluation.mistakes import confusion, count_kinds, find_mistakes


def entities(tags):
    return [Entity(*span) for span in tags_to_spans(tags)]


@pytest.mark.parametrize(
    ("gold", "predicted", "kinds"),
    [
        ("B-A O", "B-A O", []),
        ("B-A O", "O B-A", ["missed", "spurious"]),
        ("B-A I-A", "B-B I-B", ["wrong_label"]),
        ("B-A I-A", "B-A O", ["wrong_boundary"]),
        ("B-A I-A", "O B-B", ["wrong_both"]),
        ("B-A I-A", "B-A B-A", ["wrong_boundary", "split"]),
        ("B-B B-A", "B-A I-A", ["wrong_boundary", "merged"]),
    ],
)
def test_kinds(gold, predicted, kinds):
    mistakes = find_mistakes(entities(gold.split()), entities(predicted.split()))
    assert Counter(mistake.kind for mistake in mistakes) == Counter(kinds)


TAGS = st.sampled_from(["O", "B-A", "I-A", "B-B", "I-B"])


@settings(derandomize=True, deadline=None)
@given(st.lists(st.tuples(TAGS, TAGS), min_size=1, max_size=30))
def test_counts_add_up(rows):
    gold, predicted = map(entities, zip(*rows, strict=True))
    mistakes = find_mistakes(gold, predicted)
    counts = count_kinds(mistakes)
    assert len(mistakes) - counts["missed"] - counts["merged"] == len(set(predicted) - set(gold))
    assert len(mistakes) - counts["spurious"] - counts["split"] == len(set(gold) - set(predicted))
    for kind, truth, guess in mistakes:
        if kind in ("missed", "spurious"):
            one, others = (truth, predicted) if truth else (guess, gold)
            assert all(other.end <= one.start or one.end <= other.start for other in others)
    right = Counter(entity.label for entity in set(gold) & set(predicted))
    cells = confusion(mistakes, {label: right[label] for label in "AB"})
    for label in "AB":
        assert sum(cells[label].values()) == sum(e.label == label for e in gold)
        assert sum(row.get(label, 0) for row in cells.values()) == sum(
            e.label == label for e in predicted
        )
