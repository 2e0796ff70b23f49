import numpy as np
import pytest
from hypothesis import example, given

from enumeration import FEW, LENGTHS, SCHEMES, SEEDS, Enumeration, pack, random_scores, zero_scores
from spacy_crf.crf.schemes import Scheme
from spacy_crf.crf.scores import legal
from spacy_crf.crf.viterbi import viterbi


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
    assert viterbi(scores, pack(*lengths)).tolist() == expected


def test_decoder_never_opens_with_inside():
    scores = zero_scores(2, 3)._replace(emissions=np.array([[1.0, 0, 5], [0, 0, 5]]))
    assert viterbi(legal(scores, Scheme("BIO", 1)), pack(2)).tolist() == [1, 2]


def test_ties_fall_the_same_way_alone_and_in_a_batch():
    scheme, lengths = Scheme("BIOES", 2), [5, 9, 1, 9, 2]
    scores = random_scores(0, sum(lengths), scheme.n_tags)
    scores = legal(scores._make(np.sign(part) for part in scores), scheme)
    alone = [
        viterbi(scores._replace(emissions=rows), pack(len(rows)))
        for rows in np.split(scores.emissions, np.cumsum(lengths)[:-1])
    ]
    assert viterbi(scores, pack(*lengths)).tolist() == np.concatenate(alone).tolist()


def test_scores_are_left_as_they_were():
    scores = random_scores(0, 1, 3)
    viterbi(scores, pack(1))
    assert all(map(np.array_equal, scores, random_scores(0, 1, 3)))
