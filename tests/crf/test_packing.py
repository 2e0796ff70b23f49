import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from enumeration import pack, start_mask
from spacy_crf.crf.packing import lengths_of, ranges

LENGTHS = st.lists(st.integers(1, 9), min_size=1, max_size=12)


@given(LENGTHS)
def test_lengths_are_read_back_from_their_starts(lengths):
    assert lengths_of(start_mask(lengths)).tolist() == lengths


@given(st.lists(st.tuples(st.integers(0, 50), st.integers(0, 5))))
def test_ranges_joins_ranges(pairs):
    firsts, lengths = np.array(pairs, dtype=int).reshape(-1, 2).T
    assert ranges(firsts, lengths).tolist() == [a + i for a, n in pairs for i in range(n)]


@given(LENGTHS)
def test_each_step_holds_the_next_row_of_every_running_sequence(lengths):
    packing = pack(*lengths)
    sequences = np.split(np.arange(sum(lengths)), np.cumsum(lengths)[:-1])
    sequences.sort(key=len, reverse=True)
    steps = list(packing.steps())
    assert len(steps) == max(lengths)
    for t, step in enumerate(steps):
        running = [rows for rows in sequences if len(rows) > t]
        assert packing.forward[step].tolist() == [rows[t] for rows in running]
        assert packing.backward[step].tolist() == [rows[-1 - t] for rows in running]
