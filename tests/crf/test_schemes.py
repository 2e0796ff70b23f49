import itertools

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from enumeration import SCHEMES, all_paths, entities_of, is_legal, start_mask, tag_names, triples
from spacy_crf.crf.schemes import Scheme, Spans

pytestmark = pytest.mark.parametrize("name", SCHEMES)


def test_the_tables_allow_exactly_the_well_formed_paths(name):
    scheme, names = Scheme(name, 2), tag_names(name, 2)
    for length in 1, 2, 3:
        for path in all_paths(length, name, 2, legal_only=False):
            allowed = scheme.may_follow[path[:-1], path[1:]].all()
            allowed &= scheme.may_start[path[0]] & scheme.may_end[path[-1]]
            assert allowed == is_legal(path, name, names), path


@given(st.lists(st.tuples(st.integers(1, 4), st.integers(-1, 2)), min_size=1))
def test_entities_survive_encoding_even_when_adjacent(name, pieces):
    edges = [0, *itertools.accumulate(length for length, _ in pieces)]
    entities = [(*edges[i : i + 2], label) for i, (_, label) in enumerate(pieces) if label >= 0]
    scheme, names = Scheme(name, 3), tag_names(name, 3)
    tags = scheme.encode(Spans(*np.array(entities, dtype=int).reshape(-1, 3).T), edges[-1])
    assert is_legal(tags, name, names)
    assert entities_of(tags, name, names) == entities
    assert triples(scheme.decode(tags, start_mask(edges[-1:]))) == entities


@given(st.lists(st.lists(st.integers(0, 8), min_size=1, max_size=8), min_size=1, max_size=4))
def test_any_tags_decode_to_the_well_formed_entities_of_each_sentence(name, sentences):
    scheme, names = Scheme(name, 2), tag_names(name, 2)
    tags, expected = [], []
    for sentence in sentences:
        path, first = [tag % scheme.n_tags for tag in sentence], len(tags)
        expected += [(first + a, first + b, n) for a, b, n in entities_of(path, name, names)]
        tags += path
    assert triples(scheme.decode(np.array(tags), start_mask(map(len, sentences)))) == expected


def test_a_stray_inside_tag_counts_as_outside(name):
    tags = np.array([tag_names(name, 1).index(tag) for tag in ["OO", "I0", "I0", "OO"]])
    assert triples(Scheme(name, 1).decode(tags, start_mask([4]))) == []


def test_a_new_label_renumbers_nothing(name):
    small, large = Scheme(name, 2), Scheme(name, 3)
    assert (large.may_follow[: small.n_tags, : small.n_tags] == small.may_follow).all()
    assert (large.label[: small.n_tags] == small.label).all()


def test_an_unknown_scheme_is_refused_with_the_choices(name):
    with pytest.raises(ValueError, match=f"'BILOU'.*'{name}'"):
        Scheme("BILOU", 1)
