import pytest

from spacy_crf.api import inspect


@pytest.fixture
def result(columns, tmp_path):
    shared = ("B-PER O O B-LOC",)
    train = columns(
        "-DOCSTART-",
        shared,
        "-DOCSTART-",
        ("O I-ORG - B-PER I-PER",),
        words="Jan woont in Gent Bij Gent speelt de Wit",
    )
    dev = columns(
        "-DOCSTART-", shared, "-DOCSTART-", ("B-PER O",), words="Jan woont in Gent Els woont"
    )
    vectors = tmp_path / "words.vec"
    vectors.write_text("2 2\ngent 1 0\nwoont 0 1\n")
    return inspect(train, dev, vectors=vectors)


def test_counts_and_shares(result):
    train, dev = result["corpora"]
    assert [train[key] for key in ("documents", "sentences", "tokens", "entities")] == [2, 2, 9, 4]
    assert (train["unknown_tokens"], train["o_share"]) == (1, 3 / 8)
    assert train["labels"] == {"PER": 2, "LOC": 1, "ORG": 1}
    assert train["entity_lengths"] == {"1": 3, "2": 1, "3": 0, "4": 0, "5+": 0}
    assert train["sentence_length"] == {"mean": 4.5, "max": 5}
    assert (train["capitalised_entity_tokens"], train["capitalised_o_tokens"]) == (4 / 5, 1 / 3)
    assert dev["unseen_entity_tokens"] == dev["unseen_entities"] == 1 / 3
    assert (dev["tokens_with_vector"], dev["entity_tokens_with_vector"]) == (3 / 6, 1 / 3)


def test_findings(result):
    train, dev = result["corpora"]
    stray = {"place": "line 9", "text": "Gent", "tags": ["I-ORG"], "scheme": "BIO"}
    assert (train["invalid_sequences"], dev["invalid_sequences"]) == ([stray], [])
    assert result["conflicts"] == [{"text": "Gent", "labels": {"LOC": 2, "ORG": 1}}]
    [shared] = result["shared"]
    assert (shared["sentences"], shared["documents"]) == (1, 1)
    assert shared["sentence_texts"] == ["Jan woont in Gent"]


def test_an_entity_may_begin_on_an_unknown_tag(columns):
    [corpus] = inspect(columns(("B-PER O - I-PER",)))["corpora"]
    assert corpus["invalid_sequences"] == []


def test_another_unicode_form_hides_no_leak(doc):
    result = inspect([doc("België", (0, 1, "LOC"))], [doc("Belgie\u0308", (0, 1, "LOC"))])
    dev = result["corpora"][1]
    assert dev["unseen_entities"] == dev["unseen_entity_tokens"] == 0
    assert result["shared"][0]["documents"] == 1
