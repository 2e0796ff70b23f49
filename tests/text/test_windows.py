import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from spacy_crf.text.windows import window_blocks


@given(
    lengths=st.lists(st.integers(1, 60), min_size=1, max_size=8),
    window=st.integers(1, 12),
    context=st.integers(0, 4),
    block_size=st.integers(1, 80),
)
def test_each_row_is_kept_once_with_context_from_its_own_sentence(
    lengths, window, context, block_size
):
    sentence_of = np.repeat(np.arange(len(lengths)), lengths)
    longest, all_kept = window + 2 * context, []
    sizes = {"window": window, "context": context, "block_size": block_size}
    for block in window_blocks(np.array(lengths), **sizes):
        assert len(block.rows) < block_size + longest
        cuts = np.cumsum(block.lengths)[:-1]
        for rows, keep in zip(np.split(block.rows, cuts), np.split(block.kept, cuts), strict=True):
            sentence, kept = np.flatnonzero(sentence_of == sentence_of[rows[0]]), rows[keep]
            near = sentence[(sentence >= kept[0] - context) & (sentence <= kept[-1] + context)]
            assert rows.tolist() == near.tolist()
            assert len(rows) <= longest
            assert len(kept) == len(sentence) or len(sentence) > longest
            all_kept += kept.tolist()
    assert sorted(all_kept) == list(range(sum(lengths)))
