import random
from collections import Counter

import numpy as np
import pytest
import spacy
from hypothesis import given
from hypothesis import strategies as st
from spacy.tokens import Doc, Span
from spacy.training import Example

from models import entities, examples_of, gold_doc
from spacy_crf.text.layout import Layout
from spacy_crf.training.corpus import make_example

create_augmenter = spacy.registry.augmenters.get("spacy_crf.Casing.v1")


@pytest.fixture(scope="module")
def nlp():
    return spacy.blank("xx")


def annotations(doc):
    return [(t.whitespace_, t.is_sent_start, t.ent_iob_, t.ent_type_, t.tag_) for t in doc]


@pytest.mark.parametrize(("shares", "change"), [((1, 0), str.lower), ((0, 1), str.upper)])
def test_only_the_case_changes_even_when_the_length_does(nlp, shares, change):
    words = ["Straße", "İzmir", "en", "Den", "Haag", "."]
    layout = {"spaces": [True] * 4 + [False] * 2, "sent_starts": [1, 0, 1, -1, -1, -1]}
    tags = {"ents": ["B-LOC", "B-LOC", "", "B-LOC", "I-LOC", "O"], "tags": list("NNCNNP")}
    reference = Doc(nlp.vocab, words, **layout, **tags)
    reference.spans["sc"] = [Span(reference, 3, 5, "CITY")]
    example = Example(Doc(nlp.vocab, words, **layout), reference)

    (changed,) = create_augmenter(*shares)(nlp, example)
    for new, old in (changed.predicted, example.predicted), (changed.reference, reference):
        assert [token.text for token in old] == words
        assert [token.text for token in new] == list(map(change, words))
        assert annotations(new) == annotations(old)
    assert [span.text for span in changed.reference.spans["sc"]] == [change("Den Haag")]


def test_the_shares_are_kept(nlp):
    random.seed(0)
    augment, (example,) = create_augmenter(lower=0.3, upper=0.1), examples_of(nlp, ["Gent"])
    counts = Counter(new.text.strip() for _ in range(1000) for new in augment(nlp, example))
    assert counts == pytest.approx({"Gent": 600, "gent": 300, "GENT": 100}, abs=40)


@pytest.mark.parametrize("shares", [(-0.1, 0.5), (0.7, 0.7)])
def test_impossible_shares_are_refused(shares):
    with pytest.raises(ValueError, match="`lower` and `upper`"):
        create_augmenter(*shares)


create_variation = spacy.registry.augmenters.get("spacy_crf.Variation.v1")
MARKS = ["ENT_IOB", "ENT_TYPE"]
NO_CHANGE = dict.fromkeys(["lower", "upper", "joined", "listed", "swapped"], 0) | {"keep_empty": 1}
ARTICLE = (
    "Brand in [LOC Gent] \\n Dat zei [PER Anke de Wit] . Het regent . ?Misschien wel . [LOC Gent]"
)


def varied(nlp, marked=ARTICLE, times=1, **settings):
    random.seed(0)
    augment, gold = create_variation(**NO_CHANGE | settings), gold_doc(nlp.vocab, marked)
    words = [token.text.replace("\\n", "\n\n") for token in gold]
    gold = Doc(nlp.vocab, words).from_array(MARKS, gold.to_array(MARKS))
    return [new for _ in range(times) for new in augment(nlp, make_example(gold))]


def sentences(example):
    layout = Layout([example.predicted], [])
    parts = np.split(layout.form_of, layout.starts.nonzero()[0][1:])
    return [" ".join(layout.forms[form] for form in part) for part in parts]


def test_sentences_with_no_stop_run_together(nlp):
    assert sentences(*varied(nlp))[:2] == ["Brand in Gent", "Dat zei Anke de Wit ."]
    examples = varied(nlp, times=50, joined=1)
    assert {sentences(example)[0][:40] for example in examples} == {
        "Brand in Gent Dat zei Anke de Wit .",
        "Brand in Gent Dat zei Anke de Wit Het re",
    }


def test_only_sentences_known_to_have_no_entity_are_dropped(nlp):
    kept = ["Brand in Gent", "Dat zei Anke de Wit .", "Misschien wel .", "Gent"]
    assert sentences(*varied(nlp, keep_empty=0)) == kept


def test_a_list_has_the_names_alone_among_other_words(nlp):
    lists = varied(nlp, times=20, listed=1)[1::2]
    items = {item for example in lists for item in sentences(example)}
    assert {"Anke de Wit", "Gent - Gent", "Regent", "Zei : Gent"} <= items
    names = {name for example in lists for name in entities(example.reference)}
    assert names == {("Gent", "LOC"), ("Anke de Wit", "PER")}


def test_a_name_is_swapped_alike_everywhere_for_a_word_of_its_vector_and_shape():
    nlp = spacy.blank("xx")
    nlp.vocab.vectors.resize((1, 2))
    for word in "Gent", "Aalst", "brugge", "Brand", "DIEST":
        nlp.vocab.vectors.add(nlp.vocab.strings.add(word), row=0)
    found = {tuple(entities(example.reference)) for example in varied(nlp, times=40, swapped=1)}
    person = "Anke de Wit", "PER"
    assert found == {((city, "LOC"), person, (city, "LOC")) for city in ("Gent", "Aalst", "Brand")}


PIECES = ["[PER Anke de Wit]", "[LOC Gent]", "[ORG A . B]", "?wie", "woont", ".", "\\n", "😀"]


@given(st.lists(st.sampled_from(PIECES), min_size=1).map(" ".join), st.floats(0, 1))
def test_no_variation_loses_or_invents_a_name(nlp, marked, share):
    expected = entities(gold_doc(nlp.vocab, marked))
    for example in varied(nlp, marked, times=3, joined=share, keep_empty=share, swapped=1):
        assert entities(example.reference) == expected
        assert example.predicted.text == example.reference.text != ""
        assert not example.predicted.has_annotation("ENT_IOB")
