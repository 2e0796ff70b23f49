import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from spacy.tokens import Doc
from spacy.vocab import Vocab

from spacy_crf.data.split import split_docs
from spacy_crf.errors import InputError

SHARES = {"dev": 0.2, "test": 0.1}


def split_texts(texts, shares=SHARES, seed=0):
    vocab = Vocab()
    parts = split_docs([Doc(vocab, text.split()) for text in texts], shares, seed)
    return {name: sorted(doc.text.strip() for doc in docs) for name, docs in parts.items()}


def test_the_seed_decides_and_the_files_order_does_not():
    texts = [f"tekst {i}" for i in range(50)]
    parts = split_texts(texts)
    assert [len(part) for part in parts.values()] == [35, 10, 5]
    assert parts == split_texts(texts[::-1])
    assert parts != split_texts(texts, seed=1)


@settings(derandomize=True, max_examples=50, deadline=None)
@given(st.integers(3, 12), st.floats(0.01, 0.49), st.floats(0.01, 0.49), st.integers())
def test_no_doc_is_lost_no_part_is_empty_and_duplicates_stay_together(count, dev, test, seed):
    texts = [f"{form} {i}" for i in range(count) for form in ("één.", "ÉÉN .", "e\u0301e\u0301n.")]
    parts = split_texts(texts, {"dev": dev, "test": test}, seed)
    assert sorted(sum(parts.values(), [])) == sorted(texts)
    numbers = [{text.split()[-1] for text in part} for part in parts.values()]
    assert all(numbers) and sum(map(len, numbers)) == count


def test_too_few_documents():
    with pytest.raises(InputError, match="2 distinct document.*too few"):
        split_texts(["a", "A", "b", ""])


def test_shares_must_leave_some_for_training():
    with pytest.raises(InputError, match="nothing to train on"):
        split_texts("abcdef", {"dev": 0.5, "test": 0.5})


def test_a_label_that_a_part_lacks_is_noted(caplog):
    vocab = Vocab()
    split_docs([Doc(vocab, ["a"], ents=["B-X"]), Doc(vocab, ["b"])], {"dev": 0.5}, 0)
    assert "has no X entity" in caplog.text
