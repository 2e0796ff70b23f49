import numpy as np
import pytest
from hypothesis import example, given
from hypothesis import strategies as st

from enumeration import (
    FEW,
    LENGTHS,
    SCHEMES,
    SEEDS,
    Enumeration,
    best_path,
    random_scores,
    zero_scores,
)
from spacy_crf.crf.schemes import Scheme
from spacy_crf.crf.scores import legal, restrict

pytestmark = pytest.mark.usefixtures("every_kernel")


@pytest.mark.parametrize("legal_only", [True, False])
@pytest.mark.parametrize("name", SCHEMES)
@FEW
@given(lengths=LENGTHS, seed=SEEDS)
@example(lengths=[1], seed=0)
@example(lengths=[2], seed=0)
@example(lengths=[3], seed=0)
@example(lengths=[1, 4, 2, 3], seed=0)
def test_best_path_equals_enumeration(name, legal_only, lengths, seed):
    scheme = Scheme(name, 2)
    scores = random_scores(seed, sum(lengths), scheme.n_tags)
    expected = Enumeration(scores, lengths, name, 2, legal_only=legal_only).best
    scores = legal(scores, scheme) if legal_only else scores
    assert best_path(scores, *lengths) == expected


def test_decoder_never_opens_with_inside():
    scores = zero_scores(2, 3)._replace(emissions=np.array([[1.0, 0, 5], [0, 0, 5]]))
    assert best_path(legal(scores, Scheme("BIO", 1)), 2) == [1, 2]


def test_ties_fall_the_same_way_alone_and_in_a_batch():
    scheme, lengths = Scheme("BIOES", 2), [5, 9, 1, 9, 2]
    scores = random_scores(0, sum(lengths), scheme.n_tags)
    scores = legal(scores._make(np.sign(part) for part in scores), scheme)
    alone = [
        best_path(scores._replace(emissions=rows), len(rows))
        for rows in np.split(scores.emissions, np.cumsum(lengths)[:-1])
    ]
    assert best_path(scores, *lengths) == np.concatenate(alone).tolist()


def test_scores_are_left_as_they_were():
    scores = random_scores(0, 1, 3)
    best_path(scores, 1)
    assert all(map(np.array_equal, scores, random_scores(0, 1, 3)))


def textbook_viterbi(scores):
    """Every move is tried, and every predecessor stored."""
    best, pointers = scores.start + scores.emissions[0], []
    for row in scores.emissions[1:]:
        moved = best[:, None] + scores.transitions
        best = moved.max(axis=0) + row
        pointers.append(moved.argmax(axis=0))
    path = [(best + scores.end).argmax()]
    for pointer in reversed(pointers):
        path.append(pointer[path[-1]])
    return path[::-1]


@pytest.mark.parametrize("name", [*SCHEMES, None])
@FEW
@given(
    lengths=st.lists(st.integers(1, 12), min_size=1, max_size=9),
    n_labels=st.sampled_from([1, 2, 3, 17, 40]),
    sharpness=st.sampled_from([0, 0.25, 1, 8]),
    seed=SEEDS,
)
def test_skipping_moves_changes_no_path_with_many_tags(name, lengths, n_labels, sharpness, seed):
    """Sharp emissions let most moves be skipped, and flat ones none."""
    n_tags = Scheme(name, n_labels).n_tags if name else n_labels
    scores = random_scores(seed, sum(lengths), n_tags)
    permitted = np.random.default_rng(seed).random(scores.emissions.shape) < 0.8
    permitted[:, 0] = True
    scores = scores._replace(emissions=restrict(scores.emissions * sharpness, permitted))
    scores = legal(scores, Scheme(name, n_labels)) if name else scores
    sentences = np.split(scores.emissions, np.cumsum(lengths)[:-1])
    expected = [textbook_viterbi(scores._replace(emissions=rows)) for rows in sentences]
    assert best_path(scores, *lengths) == np.concatenate(expected).tolist()
