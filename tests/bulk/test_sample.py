import pytest
from hypothesis import given
from hypothesis import strategies as st

from spacy_crf.bulk import sample
from spacy_crf.bulk.records import RunOptions
from spacy_crf.bulk.texts import Texts


def drawn(path, most_bytes):
    sources = Texts(path, RunOptions(), None).sources
    excerpts, is_all = sample.sample_passages(sources, RunOptions(), most_bytes)
    return [excerpt.text for excerpt in excerpts], is_all


@given(
    st.lists(
        st.tuples(st.sampled_from(["a", "b ", ". ", "。", "\n", "\n\n"]), st.integers(1, 6000))
    )
)
def test_cutting_loses_nothing_and_bounds_each_passage(runs):
    passages = list(sample._cut(text := "".join(mark * count for mark, count in runs)))
    assert "".join(passages) == text and max(map(len, passages)) <= sample._PASSAGE


def test_a_long_text_is_drawn_from_all_over_and_rejects_are_counted(tmp_path, capsys):
    lines = [f'{{"text": "{number:04}"}}' for number in range(1000)]
    (path := tmp_path / "a.jsonl").write_text(
        "\n".join([*lines, *lines[:5], "{}", '{"text": " "}'])
    )
    assert drawn(path, 4000) == ([f"{number:04}" for number in range(1000)], True)
    assert "left out: 1. The first: " in capsys.readouterr().err
    passages, is_all = drawn(path, 400)
    assert len(passages) == 100 and passages[:-5] == sorted(passages[:-5]) and not is_all
    assert {passage[1] for passage in passages} == set("0123456789")


@pytest.mark.parametrize(
    "saved", ["Zoë en Zoë\n".encode() * 9 + b"\xe9", b"a\0b\0", b"\xa3\xf3d\x9f"]
)
def test_a_reject_advises_no_option_of_the_annotated_data(tmp_path, capsys, saved):
    (path := tmp_path / "a.txt").write_bytes(saved)
    assert drawn(path, 100)[0] == []
    said = capsys.readouterr().err
    assert "--encoding" not in said and "save the file as UTF-8" in said
    path.write_bytes("België".encode())
    assert drawn(path, 100)[0] == ["België"]
