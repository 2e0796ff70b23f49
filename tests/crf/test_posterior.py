import math

import numpy as np
import pytest
from hypothesis import example, given

from enumeration import (
    FEW,
    LENGTHS,
    SCHEMES,
    SEEDS,
    Enumeration,
    all_paths,
    pack,
    posterior_of,
    random_scores,
    zero_scores,
)
from spacy_crf.crf.losses import crf_loss
from spacy_crf.crf.schemes import Scheme
from spacy_crf.crf.scores import legal

pytestmark = pytest.mark.usefixtures("every_kernel")


def assert_same_scores(found, expected):
    for field, a, b in zip(found._fields, found, expected, strict=True):
        np.testing.assert_allclose(a, b, atol=1e-9, err_msg=field)


def gold_mask(seed, lengths, name, unknown):
    """One legal path for each sequence, with a share of its tags forgotten."""
    rng = np.random.default_rng(seed)
    tags = np.concatenate([rng.choice(all_paths(length, name, 2, True)) for length in lengths])
    return np.eye(Scheme(name, 2).n_tags, dtype=bool)[tags] | (rng.random((len(tags), 1)) < unknown)


@pytest.mark.parametrize("legal_only", [True, False])
@pytest.mark.parametrize("name", SCHEMES)
@FEW
@given(lengths=LENGTHS, seed=SEEDS)
@example(lengths=[1], seed=0)
@example(lengths=[3], seed=0)
@example(lengths=[1, 3, 1, 2], seed=0)
def test_partition_sum_and_gradient_equal_enumeration(name, legal_only, lengths, seed):
    scheme = Scheme(name, 2)
    scores = random_scores(seed, sum(lengths), scheme.n_tags)
    expected = Enumeration(scores, lengths, name, 2, legal_only=legal_only)
    posterior = posterior_of(legal(scores, scheme) if legal_only else scores, *lengths)
    assert posterior.log_partition == pytest.approx(expected.log_partition, abs=1e-9)
    assert_same_scores(posterior.gradient(), expected.gradient)


@pytest.mark.parametrize("unknown", [0, 0.5])
@pytest.mark.parametrize("name", SCHEMES)
@FEW
@given(lengths=LENGTHS, seed=SEEDS)
@example(lengths=[4, 2], seed=0)
def test_loss_and_gradient_equal_enumeration(name, unknown, lengths, seed):
    scheme = Scheme(name, 2)
    scores = random_scores(seed, sum(lengths), scheme.n_tags)
    permitted = gold_mask(seed, lengths, name, unknown)
    free = Enumeration(scores, lengths, name, 2)
    gold = Enumeration(scores, lengths, name, 2, permitted=permitted)
    loss, gradient = crf_loss(legal(scores, scheme), permitted, pack(*lengths))
    assert loss == pytest.approx(free.log_partition - gold.log_partition, abs=1e-9)
    assert_same_scores(gradient, list(map(np.subtract, free.gradient, gold.gradient)))


@pytest.mark.parametrize("name", SCHEMES)
def test_gradient_is_the_slope_of_the_loss(name):
    scheme, lengths = Scheme(name, 2), [3, 1, 4]
    scores, direction = (random_scores(seed, 8, scheme.n_tags) for seed in (0, 1))
    permitted = gold_mask(0, lengths, name, 0.3)

    def loss_at(distance):
        moved = scores._make(a + distance * b for a, b in zip(scores, direction, strict=True))
        return crf_loss(legal(moved, scheme), permitted, pack(*lengths))

    slope = sum(map(np.vdot, loss_at(0)[1], direction))
    assert slope == pytest.approx((loss_at(1e-5)[0] - loss_at(-1e-5)[0]) / 2e-5, rel=1e-6)


@pytest.mark.parametrize("neighbour", [0, -100, 1e4])
def test_a_longer_neighbour_changes_nothing(neighbour):
    """Nothing is padded here. The rows that another tagger would pad belong to the neighbour."""
    scores, permitted = zero_scores(7, 3), np.ones((7, 3), dtype=bool)
    scores.emissions[2:, 1] = neighbour
    permitted[:2] = np.eye(3)[[0, 2]]
    loss, gradient = crf_loss(scores, permitted, pack(2, 5))
    assert loss == pytest.approx(2 * math.log(3))
    np.testing.assert_allclose(gradient.emissions[:2], 1 / 3 - permitted[:2])
    np.testing.assert_allclose(gradient.emissions[2:], 0, atol=1e-12)


def test_an_unknown_tag_in_the_middle_costs_nothing():
    permitted = np.array([[0, 1, 0], [1, 1, 1], [0, 0, 1]], dtype=bool)
    loss, gradient = crf_loss(zero_scores(3, 3), permitted, pack(3))
    assert loss == pytest.approx(2 * math.log(3))
    np.testing.assert_allclose(gradient.emissions[1], 0, atol=1e-12)


def test_a_long_sequence_neither_overflows_nor_underflows():
    scores = zero_scores(3000, 3)
    scores.emissions[:] = 500
    posterior = posterior_of(scores, 3000)
    assert posterior.log_partition == pytest.approx(3000 * (500 + math.log(3)), rel=1e-12)
    np.testing.assert_allclose(posterior.marginals(), 1 / 3)


@pytest.mark.parametrize("name", SCHEMES)
@FEW
@given(lengths=LENGTHS, seed=SEEDS)
def test_gold_that_the_model_finds_absurd_still_gives_a_finite_lesson(name, lengths, seed):
    scheme = Scheme(name, 2)
    scores = random_scores(seed, sum(lengths), scheme.n_tags, scale=10)
    scores = legal(scores._replace(emissions=scores.emissions * 1000), scheme)
    permitted = gold_mask(seed, lengths, name, 0.3)
    loss, gradient = crf_loss(scores, permitted, pack(*lengths))
    assert 0 <= loss < math.inf
    assert all(np.isfinite(part).all() for part in gradient)
    assert (gradient.emissions[~permitted] >= 0).all()


@pytest.mark.parametrize("name", SCHEMES)
def test_many_tags_and_sequences_equal_the_textbook_recursion(name):
    scheme, lengths = Scheme(name, 37), [4, 9, 1, 7, 7, 2, 12, 3, 5, 6, 1, 8, 2, 2]
    scores = legal(random_scores(0, sum(lengths), scheme.n_tags), scheme)
    expected = []
    for rows in np.split(scores.emissions, np.cumsum(lengths)[:-1]):
        before, after = [scores.start], [scores.end]
        for row, mirrored in zip(rows[:-1], rows[:0:-1], strict=True):
            before.append(np.logaddexp.reduce((before[-1] + row)[:, None] + scores.transitions))
            after.append(np.logaddexp.reduce(scores.transitions + after[-1] + mirrored, axis=1))
        paths = np.array(before) + rows + after[::-1]
        expected.append(np.exp(paths - np.logaddexp.reduce(paths[0])))
    found = posterior_of(scores, *lengths).marginals()
    np.testing.assert_allclose(found, np.concatenate(expected), atol=1e-12)
