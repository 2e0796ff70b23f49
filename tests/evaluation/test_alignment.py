import json

import pytest

from spacy_crf.api import score
from spacy_crf.errors import InputError


def test_different_tokens_are_aligned_by_characters(columns):
    gold = columns(("B-LOC I-LOC O B-LOC O",), words="'s Hertogenbosch of Gent-Zuid .")
    predicted = columns(
        ("B-LOC O",), ("B-LOC O B-LOC O",), words="'sHertogenbosch of Gent - Zuid ."
    )
    scores = score(gold, predicted)
    assert (scores["correct"], scores["predicted"], scores["support"]) == (1, 3, 2)
    assert (scores["errors"]["wrong_boundary"], scores["errors"]["split"]) == (1, 1)


def test_whitespace_is_no_part_of_an_entity(doc):
    predicted = doc(["\n\n", "Assen", "\n", "😀", "Ede"], (0, 3, "LOC"), (4, 5, "LOC"))
    gold = doc("Assen 😀 Ede", (0, 1, "LOC"), (2, 3, "LOC"))
    assert score([gold], [predicted])["f1"] == score([predicted], [gold])["f1"] == 1
    assert score([predicted], [gold])["data"]["tokens"] == 3


def test_jsonl_spans_need_not_fit_a_language(columns, tmp_path):
    path = tmp_path / "predicted.jsonl"
    path.write_text(json.dumps({"text": "Ajax's A.B.C.", "ents": [[0, 4, "ORG"], [7, 10, "ORG"]]}))
    assert score(columns(("B-ORG O B-ORG O",), words="Ajax 's A.B .C."), path)["f1"] == 1


@pytest.mark.parametrize("key", ["spans", "label"])
def test_tagged_records_are_scored_by_their_entities_and_not_by_the_gold_they_keep(tmp_path, key):
    gold, tagged = tmp_path / "gold.jsonl", tmp_path / "tagged.jsonl"
    record = {"text": "Jan in Gent", key: [[0, 3, "PER"], [7, 11, "LOC"]]}
    gold.write_text(json.dumps(record))
    tagged.write_text(json.dumps(record | {"entities": []}))
    assert score(gold, tagged)["predicted"] == 0
    found = {"start": 7, "end": 11, "label": "LOC", "text": "Gent", "confidence": 0.75}
    tagged.write_text(json.dumps(record | {"entities": [found]}))
    scores = score(gold, tagged)
    assert (scores["precision"], scores["recall"], scores["calibration"]["ece"]) == (1, 0.5, 0.25)


def test_jsonl_spans_may_end_inside_a_word(columns, tmp_path):
    path = tmp_path / "predicted.jsonl"
    path.write_text(json.dumps({"text": "我在北京", "ents": [[2, 4, "LOC"]]}))
    assert score(columns(("O O B-LOC",), words="我 在 北京"), path)["f1"] == 1


@pytest.mark.parametrize(
    ("words", "message"),
    [
        ("Jan rent weg", r"0.txt has 'loopt weg' at line 2, but .*1.txt has 'rent weg' at line 2"),
        ("Jan loopt", r"0.txt has 'weg' at line 3, but .*1.txt ends at line 2"),
        ("Jan loopt weg nu", r"0.txt ends at line 3, but .*1.txt has 'nu' at line 4"),
    ],
)
def test_the_first_difference_is_named(columns, words, message):
    gold = columns(("B-PER O O",), words="Jan loopt weg")
    with pytest.raises(InputError, match=message):
        score(gold, columns(("O " * len(words.split()),), words=words))


def test_texts_that_only_look_the_same_say_why_they_differ(doc):
    with pytest.raises(InputError, match="differ in Unicode form"):
        score([doc("België")], [doc("Belgie\u0308")])


def test_docs_that_differ_name_the_document(doc):
    with pytest.raises(InputError, match="'c' at document 2, token 2"):
        score([doc("a"), doc("b c")], [doc("a"), doc("b d")])
    with pytest.raises(InputError, match="the predicted data: is empty"):
        score([doc("a")], [])
