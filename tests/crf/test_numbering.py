import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from spacy_crf.crf.numbering import Numbering

VALUES = st.lists(st.one_of(st.integers(0, 9), st.integers(0, 2**64 - 1)), max_size=40)


@pytest.mark.usefixtures("every_kernel")
@given(st.lists(VALUES, max_size=4))
def test_values_are_numbered_in_the_order_of_their_first_use(batches):
    met = list(dict.fromkeys(value for batch in batches for value in batch))
    numbering = Numbering(sum(map(len, batches)))
    for batch in batches:
        assert numbering.number(np.array(batch, np.uint64)).tolist() == list(map(met.index, batch))
    assert numbering.values.view(np.uint64).tolist() == met


def test_it_never_writes_past_its_capacity():
    with pytest.raises(ValueError, match="capacity"):
        Numbering(2).number(np.arange(3))
