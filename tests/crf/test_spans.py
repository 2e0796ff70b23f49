import numpy as np
import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st

from enumeration import (
    LENGTHS,
    SCHEMES,
    SEEDS,
    Enumeration,
    lattice_of,
    posterior_of,
    random_scores,
    start_mask,
    triples,
    zero_scores,
)
from spacy_crf.crf import blocks
from spacy_crf.crf.schemes import Scheme, Spans
from spacy_crf.crf.scores import legal, restrict
from spacy_crf.crf.spans import span_probabilities

FEW = settings(max_examples=8)  # for each kernel and block size
pytestmark = pytest.mark.usefixtures("every_kernel")


@pytest.fixture(scope="module", params=[1, 2, 256], ids="blocks of {}".format, autouse=True)
def block_size(request):
    """A long sentence is worked on block by block. Here even a short one is."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(blocks, "CELLS", 0)
        patch.setattr(blocks, "_FEWEST_ROWS", request.param)
        yield


def both_ways(name, legal_only, lengths, seed):
    scheme = Scheme(name, 2)
    scores = random_scores(seed, sum(lengths), scheme.n_tags)
    expected = Enumeration(scores, lengths, name, 2, legal_only=legal_only)
    lattice = lattice_of(legal(scores, scheme) if legal_only else scores, scheme, lengths)
    best = scheme.decode(np.array(expected.best), start_mask(lengths))
    assert triples(lattice.best) == triples(best)
    return lattice, expected.spans


def as_spans(*entities):
    return Spans(*np.array(entities, dtype=int).reshape(-1, 3).T)


@pytest.mark.parametrize("legal_only", [True, False])
@pytest.mark.parametrize("name", SCHEMES)
@FEW
@given(lengths=LENGTHS, seed=SEEDS)
@example(lengths=[1], seed=0)
@example(lengths=[4], seed=0)
def test_the_probability_of_every_span_equals_enumeration(name, legal_only, lengths, seed):
    lattice, expected = both_ways(name, legal_only, lengths, seed)
    scheme, nodes = Scheme(name, 2), lattice.weigh(1, threshold=0)
    found = {s: span_probabilities(nodes, scheme, as_spans(s))[0] for s in expected}
    assert found == pytest.approx(dict(expected), abs=1e-12)


@pytest.mark.parametrize("legal_only", [True, False])
@pytest.mark.parametrize("name", SCHEMES)
@FEW
@given(lengths=LENGTHS, seed=SEEDS, threshold=st.sampled_from([0.001, 0.05, 0.5]))
@example(lengths=[4, 1], seed=0, threshold=0.001)
def test_candidates_equal_enumeration(name, legal_only, lengths, seed, threshold):
    lattice, expected = both_ways(name, legal_only, lengths, seed)
    spans, found = lattice.candidates(lattice.weigh(1, threshold=threshold), threshold)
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
    scores = scores._replace(emissions=restrict(scores.emissions, permitted))
    lattice = lattice_of(legal(scores, scheme), scheme, lengths)
    found = lattice.confidences(lattice.weigh(temperature))
    assert found.tolist() == pytest.approx([expected[span] for span in triples(lattice.best)])

    tags = scheme.encode(lattice.best, sum(lengths))
    for start, end, _ in triples(lattice.best):
        for row in start, end - 1:
            tempered.emissions[row, tags[row]] += 0.4
    expected = Enumeration(tempered, lengths, name, 2, permitted=permitted).spans
    found = lattice.confidences(lattice.weigh(temperature, bonus=0.8))
    assert found.tolist() == pytest.approx([expected[span] for span in triples(lattice.best)])


def test_confidence_counts_paths_when_all_scores_are_zero():
    scheme = Scheme("BIO", 1)
    scores = legal(zero_scores(2, 3), scheme)
    assert np.exp(posterior_of(scores, 2).log_partition) == pytest.approx(5)
    nodes = lattice_of(scores, scheme, [2]).weigh(1, threshold=0)
    for end, expected in (2, 0.2), (1, 0.4):
        found = span_probabilities(nodes, scheme, as_spans((0, end, 0)))
        assert found.tolist() == pytest.approx([expected])
