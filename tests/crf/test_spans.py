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
    pack,
    random_scores,
    start_mask,
    triples,
    zero_scores,
)
from spacy_crf.crf.lattice import Lattice
from spacy_crf.crf.posterior import Posterior
from spacy_crf.crf.schemes import Scheme, Spans
from spacy_crf.crf.scores import legal, restrict
from spacy_crf.crf.spans import likely_spans, span_probabilities


def as_spans(*entities):
    return Spans(*np.array(entities, dtype=int).reshape(-1, 3).T)


def both_ways(name, legal_only, lengths, seed):
    scheme = Scheme(name, 2)
    scores = random_scores(seed, sum(lengths), scheme.n_tags)
    expected = Enumeration(scores, lengths, name, 2, legal_only=legal_only).spans
    return Posterior(legal(scores, scheme) if legal_only else scores, pack(*lengths)), expected


@pytest.mark.parametrize("legal_only", [True, False])
@pytest.mark.parametrize("name", SCHEMES)
@FEW
@given(lengths=LENGTHS, seed=SEEDS)
@example(lengths=[1], seed=0)
@example(lengths=[4], seed=0)
def test_the_probability_of_every_span_equals_enumeration(name, legal_only, lengths, seed):
    posterior, expected = both_ways(name, legal_only, lengths, seed)
    scheme, starts = Scheme(name, 2), start_mask(lengths)
    found = {s: span_probabilities(posterior, scheme, as_spans(s), starts)[0] for s in expected}
    assert found == pytest.approx(dict(expected), abs=1e-12)


@pytest.mark.parametrize("legal_only", [True, False])
@pytest.mark.parametrize("name", SCHEMES)
@FEW
@given(lengths=LENGTHS, seed=SEEDS, threshold=st.sampled_from([0.001, 0.05, 0.5]))
@example(lengths=[4, 1], seed=0, threshold=0.001)
def test_candidates_equal_enumeration(name, legal_only, lengths, seed, threshold):
    posterior, expected = both_ways(name, legal_only, lengths, seed)
    spans, found = likely_spans(posterior, Scheme(name, 2), threshold, start_mask(lengths))
    assert triples(spans) == sorted(span for span in expected if expected[span] >= threshold)
    assert found.tolist() == pytest.approx([expected[span] for span in triples(spans)])


@pytest.mark.parametrize("name", SCHEMES)
@FEW
@given(lengths=LENGTHS, seed=SEEDS, temperature=st.sampled_from([0.5, 1, 3]))
def test_confidence_of_the_best_path_under_constraints(name, lengths, seed, temperature):
    scheme = Scheme(name, 2)
    scores = random_scores(seed, sum(lengths), scheme.n_tags)
    permitted = np.random.default_rng(seed).random(scores.emissions.shape) < 0.7
    permitted[:, 0] = True
    tempered = scores._make(part / temperature for part in scores)
    expected = Enumeration(tempered, lengths, name, 2, permitted=permitted).spans
    lattice = Lattice(restrict(legal(scores, scheme), permitted), scheme, start_mask(lengths))
    found = lattice.confidences(lattice.posterior(temperature))
    assert found.tolist() == pytest.approx([expected[span] for span in triples(lattice.best)])

    tags = scheme.encode(lattice.best, sum(lengths))
    for start, end, _ in triples(lattice.best):
        for row in start, end - 1:
            tempered.emissions[row, tags[row]] += 0.4
    expected = Enumeration(tempered, lengths, name, 2, permitted=permitted).spans
    found = lattice.confidences(lattice.posterior(temperature, bonus=0.8))
    assert found.tolist() == pytest.approx([expected[span] for span in triples(lattice.best)])


def test_confidence_counts_paths_when_all_scores_are_zero():
    scheme, starts = Scheme("BIO", 1), start_mask([2])
    posterior = Posterior(legal(zero_scores(2, 3), scheme), pack(2))
    assert np.exp(posterior.log_partition) == pytest.approx(5)
    for end, expected in (2, 0.2), (1, 0.4):
        found = span_probabilities(posterior, scheme, as_spans((0, end, 0)), starts)
        assert found.tolist() == pytest.approx([expected])
