from itertools import product

import numpy as np
import pytest

from spacy_crf.api import score
from spacy_crf.evaluation.resampling import difference_interval, interval, paired_p_value


def f1(counts):
    correct, predicted, gold = counts.sum(axis=0)
    return 2 * correct / (predicted + gold)


def two_systems(n_documents):
    random = np.random.default_rng(0)
    gold = random.integers(1, 5, n_documents)
    hits = [random.binomial(gold, recall) for recall in (0.6, 0.8)]
    return [np.stack([h, h + random.integers(0, 2, n_documents), gold], axis=1) for h in hits]


def test_intervals_equal_a_plain_bootstrap():
    a, b = two_systems(150)
    samples = np.random.default_rng(1).integers(0, len(a), (4000, len(a)))
    scores_a, scores_b = (np.array([f1(side[rows]) for rows in samples]) for side in (a, b))
    ends = [0.025, 0.975]
    assert interval(a, 0)["f1"] == pytest.approx(np.quantile(scores_a, ends), abs=0.005)
    expected = np.quantile(scores_b - scores_a, ends)
    assert difference_interval(a, b, 0)["f1"] == pytest.approx(expected, abs=0.005)


def test_p_value_equals_an_enumeration_of_every_swap():
    a, b = two_systems(10)
    swaps = np.array(list(product([False, True], repeat=len(a))))[:, :, None]
    gaps = np.array([abs(f1(np.where(s, a, b)) - f1(np.where(s, b, a))) for s in swaps])
    assert paired_p_value(a, b, 0) == pytest.approx(np.mean(gaps >= gaps[0] - 1e-12), abs=0.015)
    assert paired_p_value(a, a, 0) == 1


def test_the_seed_decides_the_interval():
    counts = two_systems(30)[0]
    assert interval(counts, 1) == interval(counts, 1) != interval(counts, 2)


def test_whole_documents_are_resampled(columns):
    right, wrong = [("B-PER", "B-PER")] * 20, [("B-PER", "O")] * 20
    by_document = score(columns(*["-DOCSTART-", *right, "-DOCSTART-", *wrong] * 5))["interval"]
    by_sentence = score(columns(*(right + wrong) * 5))["interval"]
    assert (by_document["over"], by_sentence["over"]) == ("documents", "sentences")
    assert by_document["recall"] == pytest.approx([0.2, 0.8])
    assert by_sentence["recall"] == pytest.approx([0.43, 0.57], abs=0.011)
