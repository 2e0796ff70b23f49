import pytest

from spacy_crf.api import compare
from spacy_crf.errors import InputError


def test_each_side_is_credited_with_its_entities(columns):
    words, gold = "Jan ziet Gent en Ede nu", "B-PER O B-LOC O B-LOC O"
    a = columns((gold, "B-PER B-ORG B-LOC O O B-ORG"), words=words)
    b = columns((gold, "B-PER O O O B-LOC B-ORG"), words=words)
    result = compare(a, b)
    assert result["difference"] == pytest.approx({"precision": 1 / 6, "recall": 0, "f1": 2 / 21})
    assert result["only_a_right"] == {
        "found": [{"text": "Gent", "label": "LOC", "place": "line 3"}],
        "avoided": [],
    }
    assert result["only_b_right"] == {
        "found": [{"text": "Ede", "label": "LOC", "place": "line 5"}],
        "avoided": [{"text": "ziet", "label": "ORG", "place": "line 2"}],
    }
    assert compare(a, b, columns((gold,), words=words))["difference"] == result["difference"]


def test_a_clear_gain_is_significant_and_no_gain_is_not(columns):
    weak = columns(*[("B-PER", "B-PER"), ("B-PER", "O")] * 20)
    gain, tie = compare(weak, columns(*[("B-PER", "B-PER")] * 40)), compare(weak, weak)
    assert gain["p_value"] < 0.001
    assert 0 < gain["interval"]["f1"][0] < gain["difference"]["f1"] < gain["interval"]["f1"][1]
    assert (tie["p_value"], tie["interval"]["f1"]) == (1, [0, 0])


def test_files_must_share_their_gold(columns):
    with pytest.raises(InputError, match="only one has LOC 'w1', at line 2"):
        compare(columns(("O O", "O O")), columns(("O B-LOC", "O O")))
