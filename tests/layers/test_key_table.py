import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from spacy_crf.layers.key_table import KeyTable

KEYS = st.one_of(st.integers(0, 30), st.integers(0, 2**64 - 1))


@given(st.lists(KEYS, unique=True, max_size=80), st.lists(KEYS, max_size=20))
def test_it_finds_what_a_list_finds(keys, others):
    asked = [*others, 0, *keys]
    found = KeyTable(np.array(keys, np.uint64)).places_of(np.array(asked, np.uint64))
    assert found.tolist() == [keys.index(key) if key in keys else -1 for key in asked]
