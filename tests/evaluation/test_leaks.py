"""No score flatters: not by the split, the folds, the user's own sets, or another model's card."""

import json
import random
import zipfile

import pytest
import spacy
from hypothesis import given, settings
from hypothesis import strategies as st
from spacy.tokens import Doc

from models import SAMPLE
from spacy_crf import api
from spacy_crf.errors import InputError
from spacy_crf.training.corpus import make_example
from spacy_crf.training.folds import make_folds

VOCAB = spacy.blank("xx").vocab
DATELINE = ["Brussel", ",", "3", "mei"]


def sentence(number):
    return [
        f"Naam{number}",
        *(f"w{random.Random(number).random()}"[: 9 + n] for n in range(6)),
        ".",
    ]


def document(numbers, opening=()):
    sentences = [*opening, *map(sentence, numbers)]
    words = [word for own in sentences for word in own]
    starts = [at == 0 for own in sentences for at in range(len(own))]
    tags = ["B-PER" if word.startswith("Naam") else "O" for word in words]
    return Doc(VOCAB, words, sent_starts=starts, ents=tags)


def names(docs):
    return {entity.text for doc in docs for entity in doc.ents}


REPEATING = st.lists(st.lists(st.integers(0, 14), max_size=4), min_size=4, max_size=12).map(
    lambda drawn: [document([*own, 100 + at]) for at, own in enumerate(drawn)]
)


@settings(max_examples=30)
@given(REPEATING, st.integers(0, 5))
def test_a_split_has_each_passage_on_one_side_and_loses_none(docs, seed):
    sides = list(map(names, api.split(docs, dev=0.25, test=0.25, seed=seed).values()))
    assert set().union(*sides) == names(docs) and sum(map(len, sides)) == len(names(docs))


@settings(max_examples=30)
@given(REPEATING)
def test_so_do_the_folds(docs):
    fold_of, texts = {}, [""] * len(docs)
    for example, number, first_char, fold in make_folds(list(map(make_example, docs)), 3, 0):
        assert all(fold_of.setdefault(name, fold) == fold for name in names([example.reference]))
        assert first_char == len(texts[number])
        texts[number] += example.text
    assert texts == [doc.text for doc in docs]


def test_sentences_given_twice_and_cut_into_tens(tmp_path):
    rows = (
        "".join(f"{w} {'B-PER' if w[0] == 'N' else 'O'}\n" for w in sentence(n)) for n in range(25)
    )
    (path := tmp_path / "a.conll").write_text("\n".join([*rows] * 2))
    train, dev = map(names, api.split(path).values())
    assert dev and train.isdisjoint(dev) and len(train | dev) == 25


def test_a_dateline_binds_nothing_and_a_shared_paragraph_cuts_nothing():
    docs = [document([at, 50 + at // 2], [DATELINE]) for at in range(20)]
    parts = api.split(docs)
    assert sorted(d.text for part in parts.values() for d in part) == sorted(d.text for d in docs)
    assert len(parts["dev"]) == 4


def test_an_earlier_splits_test_set_goes_and_the_users_own_stays(tmp_path):
    docs = [document([at]) for at in range(20)]
    api.split(docs, tmp_path, test=0.2)
    api.split(docs, tmp_path)
    assert not (tmp_path / "test.spacy").exists()
    api.convert([document([99])], tmp_path / "test.spacy")
    api.split(docs, tmp_path)
    assert (tmp_path / "test.spacy").exists()


def test_the_score_without_the_overlap_stands_beside_the_whole(tmp_path):
    nlp = spacy.blank("xx")
    patterns = [{"label": "PER", "pattern": f"Naam{n}"} for n in (1, 7)]
    nlp.add_pipe("entity_ruler").add_patterns(patterns)
    train, test = [document([1, 2, 3])], [document([1, 7]), document([8, 9])]
    scores = api.evaluate(nlp, test, train=train, json=tmp_path / "a.json")
    assert scores["recall"] == 2 / 4 and scores["overlap"]["without"]["recall"] == 1 / 3
    wheel = api.package(nlp, tmp_path / "out", name="ner", metrics=tmp_path / "a.json")[0]
    assert "Without it, the F1 is 50.00" in card_in(wheel)
    assert "overlap" not in api.evaluate(nlp, test, train=[document([2])])


def test_a_test_set_of_training_text_is_refused_and_such_a_dev_set_owned_up_to(tmp_path, capsys):
    data, options = SAMPLE / "dev.conll", {"lang": "xx", "model": "fast"}
    with pytest.raises(InputError, match="also trained on.*--test"):
        api.init(tmp_path / "a", data, test=data, dev=SAMPLE / "test.conll", **options)
    nlp = api.train(data, dev=data, epochs=1, min_steps=2, **options)
    assert nlp.meta["overlap"]["share"] > 0.9 and "nothing of new text" in capsys.readouterr().err


def card_in(wheel):
    with zipfile.ZipFile(wheel) as archive:
        return archive.read(next(n for n in archive.namelist() if n.endswith("README.md"))).decode()


def test_a_card_has_no_score_or_author_of_a_component_that_is_gone(trained_path, tmp_path):
    (terms := tmp_path / "card.json").write_text(json.dumps({"license": "Research only"}))
    wheel = api.package(trained_path, tmp_path / "ours", name="ner", version="1.0", meta=terms)[0]
    assert "## Scores" in card_in(wheel)
    zipfile.ZipFile(wheel).extractall(tmp_path / "installed")
    ours = spacy.load(tmp_path / "installed/nl_ner/nl_ner-1.0")
    theirs = spacy.blank("xx")
    theirs.vocab.vectors = ours.vocab.vectors
    scores = {"ents_f": 0.4321, "ents_p": 0.4321, "ents_r": 0.4321, "tag_acc": 0.9876}
    theirs.meta.update(name="core", author="Them", license="MIT", performance=scores)
    theirs.add_pipe("crf_ner", source=ours)
    card = card_in(api.package(theirs, tmp_path / "mixed", name="mixed")[0])
    assert "43.21" not in card and "98.76" not in card and "| Terms | MIT" not in card
    assert "xx_core 0.0.0 | Them | MIT" in card and "crf_ner: nl_ner 1.0 |  | Research only" in card


@pytest.mark.parametrize(("n_kept", "outcome"), [(1, "filled"), (22, "asked"), (999, "left")])
def test_a_base_judges_whether_the_data_marks_a_label(
    trained_path, tmp_path, caplog, n_kept, outcome
):
    docs = api.convert(SAMPLE / "train.conll")
    for entity in [e for doc in docs for e in doc.ents if e.label_ == "PER"][n_kept:]:
        entity.doc.set_ents([], outside=[entity], default="unmodified")
    if outcome == "asked":
        with pytest.raises(
            InputError, match="pass --fill PER. If the base is wrong, pass --fill none"
        ):
            api.init(tmp_path / "a", docs, base=trained_path)
        api.init(tmp_path / "a", docs, base=trained_path, fill="PER")
        assert "--fill=PER" in (tmp_path / "a" / "project.yml").read_text()
    else:
        api.init(tmp_path / "a", docs, base=trained_path)
    assert ("has no PER, or next to none" in caplog.text) == (outcome != "left")
