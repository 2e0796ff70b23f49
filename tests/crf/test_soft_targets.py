import numpy as np
import pytest
from hypothesis import given

from enumeration import FEW, LENGTHS, SCHEMES, SEEDS, Enumeration, pack, random_scores
from spacy_crf.crf.losses import expected_use, soft_loss
from spacy_crf.crf.schemes import Scheme, Spans
from spacy_crf.crf.scores import legal


def use_of(spans, scheme, lengths):
    columns = Spans(*np.array(list(spans), dtype=int).reshape(-1, 3).T)
    return expected_use(columns, np.array(list(spans.values())), scheme, pack(*lengths))


@pytest.mark.parametrize("name", SCHEMES)
@FEW
@given(lengths=LENGTHS, seed=SEEDS)
def test_loss_and_gradient_equal_enumeration(name, lengths, seed):
    scheme = Scheme(name, 2)
    # With no transition scores, a teacher's spans tell all about it.
    theirs = random_scores(seed, sum(lengths), scheme.n_tags)
    theirs.transitions[:] = 0
    teacher = Enumeration(theirs, lengths, name, 2)
    scores = random_scores(seed + 1, sum(lengths), scheme.n_tags)
    student = Enumeration(scores, lengths, name, 2)

    target = use_of(teacher.spans, scheme, lengths)
    loss, gradient = soft_loss(legal(scores, scheme), target, pack(*lengths))
    expected = sum((score * use).sum() for score, use in zip(scores, teacher.gradient, strict=True))
    assert loss == pytest.approx(student.log_partition - expected)
    for found, own, wanted in zip(gradient, student.gradient, teacher.gradient, strict=True):
        np.testing.assert_allclose(found, own - wanted, atol=1e-9)


def test_with_no_spans_every_word_is_outside():
    use = use_of({}, Scheme("BIOES", 1), [3, 1])
    assert [part.sum() for part in use] == [4, 2, 2, 2]
    assert (use.emissions[:, 0].sum(), use.transitions[0, 0]) == (4, 2)
