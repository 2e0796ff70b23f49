import random
from collections import Counter

import pytest
import spacy
from spacy.tokens import Doc, Span
from spacy.training import Example

from models import examples_of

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
