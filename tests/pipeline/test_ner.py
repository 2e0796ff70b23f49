"""The component under each of its settings, trained by a hand-written loop."""

import pytest
import spacy
from spacy.training import Example

from models import (
    CNN,
    assert_learnt,
    blank_tagger,
    confidences,
    entities,
    examples_of,
    fit,
    model_config,
    with_vectors,
)

NO_INPUT = {"static_vectors": False, "shapes": False, "word_width": 0, "char_filters": 0}
SWITCHES = {
    "no vectors": {"static_vectors": False},
    "no shapes": {"shapes": False},
    "no words": {"word_width": 0},
    "no characters": {"char_filters": 0},
    "no projection": {"projection": 0},
    "no LSTM": {"lstm_width": 0},
    "no memory": {"memory": False},
    "five words": {"max_words": 5},
    "words alone": NO_INPUT | {"word_width": 16, "word_dropout": 0},
    "characters alone": NO_INPUT | {"char_filters": 16},
}


def reloaded(nlp):
    return spacy.util.load_model_from_config(nlp.config).from_bytes(nlp.to_bytes())


def saved_size(**encoder):
    nlp = with_vectors(blank_tagger(model=model_config(**encoder)))
    nlp.initialize(lambda: examples_of(nlp))
    return len(nlp.get_pipe("crf_ner").model.to_bytes())


@pytest.mark.parametrize("scheme", ["BIO", "BIOES"])
@pytest.mark.parametrize("head", ["CRF", "Softmax"])
def test_overfits(head, scheme):
    nlp = blank_tagger(model=model_config(head), scheme=scheme)
    examples = examples_of(nlp)
    losses = fit(nlp, examples)
    assert nlp.get_pipe("crf_ner").labels == ("LOC", "ORG", "PER")
    assert 0 <= losses[-1] < losses[0] / 20
    assert_learnt(nlp, examples)
    assert nlp.evaluate(examples)["ents_f"] == 1
    scores = nlp.get_pipe("crf_ner").model.predict([examples[0].predicted])
    assert [part.any() for part in scores[1:]] == [head == "CRF"] * 3


def test_the_default_config_needs_no_options():
    nlp = spacy.blank("xx")
    nlp.add_pipe("crf_ner")
    examples = examples_of(nlp)
    fit(nlp, examples, steps=20, rate=0.005)
    assert_learnt(nlp, examples)


@pytest.mark.parametrize("switch", SWITCHES.values(), ids=SWITCHES)
def test_learns_and_reloads_with_a_part_switched_off(switch):
    nlp = with_vectors(blank_tagger(model=model_config(**switch)))
    examples = examples_of(nlp)
    fit(nlp, examples)
    assert_learnt(reloaded(nlp), examples)
    assert saved_size(**switch) != saved_size()


def test_more_layers_and_a_wider_kernel():
    nlp = blank_tagger(model=model_config(lstm_depth=2, char_kernel=4, max_chars=5))
    examples = examples_of(nlp)
    fit(nlp, examples)
    assert_learnt(reloaded(nlp), examples)


@pytest.mark.parametrize("memory", [True, False])
def test_only_memory_carries_a_word_across_sentences(memory):
    nlp = blank_tagger(model=model_config(memory=memory))
    fit(nlp, examples_of(nlp), steps=10)
    model = nlp.get_pipe("crf_ner").model
    alone, followed = (
        model.predict([nlp.make_doc(text)]).emissions[:3]
        for text in ("Bram werkt.", "Bram werkt. In bram regent het")
    )
    assert (followed[0] != pytest.approx(alone[0], abs=1e-4)) == memory
    assert followed[1:] == pytest.approx(alone[1:], abs=1e-4)


def test_a_word_embedding_started_from_vectors_tells_unseen_words_apart():
    encoder = NO_INPUT | {"word_width": 12, "word_from_vectors": True}
    nlp = with_vectors(blank_tagger(model=model_config(**encoder)))
    fit(nlp, examples_of(nlp), steps=5)
    model = reloaded(nlp).get_pipe("crf_ner").model
    gent, museum, xyz, abc = (
        model.predict([nlp.make_doc(word)]).emissions for word in ["Gent", "museum", "xyz", "abc"]
    )
    # The last two have no vector, and differ only by the rows that training has hardly moved.
    assert abs(gent - museum).max() > 2 * abs(xyz - abc).max()


@pytest.mark.parametrize(
    "shared", [None, CNN, model_config()["tok2vec"]], ids=["own", "CNN", "LSTM"]
)
def test_trains_under_spacys_tok2vec_and_under_a_listener(shared):
    nlp, tok2vec = spacy.blank("xx"), CNN
    if shared:
        nlp.add_pipe("tok2vec", config={"model": shared})
        tok2vec = {"@architectures": "spacy.Tok2VecListener.v1", "width": 32, "upstream": "*"}
    nlp.add_pipe("crf_ner", config={"model": model_config() | {"tok2vec": tok2vec}})
    examples = examples_of(nlp)
    fit(nlp, examples, steps=0)
    encoder = nlp.get_pipe("tok2vec").model if shared else nlp.get_pipe("crf_ner").model.layers[0]
    before = encoder.predict([examples[0].predicted])[0]
    # spaCy steps a shared encoder one batch late, so it takes longer.
    fit(nlp, examples, steps=80, initialize=False)
    assert encoder.predict([examples[0].predicted])[0] != pytest.approx(before, abs=0.01)
    nlp = reloaded(nlp)
    assert_learnt(nlp, examples)
    docs = nlp.pipe(["", "\n", "Anke de Wit\nwoont in Leuven."])
    assert [len(doc.ents) for doc in docs][:2] == [0, 0]
    if shared:
        nlp.replace_listeners("tok2vec", "crf_ner", ["model.tok2vec"])
        nlp.remove_pipe("tok2vec")
        assert_learnt(reloaded(nlp), examples)


def test_learns_from_raw_text_whose_gold_tokens_differ():
    nlp = blank_tagger()
    gold = {"words": ["Anke", "woont", "in", "Den", "Haag."], "entities": "U-PER O O B-LOC L-LOC"}
    gold["entities"] = gold["entities"].split()
    examples = [
        Example.from_dict(nlp.make_doc("Anke woont in Den Haag."), gold),
        Example.from_dict(nlp.make_doc("\nBel  Bram\nMaes"), {"entities": [(6, 15, "PER")]}),
        Example.from_dict(nlp.make_doc(""), {}),
    ]
    fit(nlp, examples)
    assert entities(nlp("Anke woont in Den Haag.")) == [("Anke", "PER"), ("Den Haag.", "LOC")]
    assert entities(nlp("Bel Bram Maes")) == [("Bram Maes", "PER")]


def test_a_batch_with_no_words_teaches_nothing():
    nlp = blank_tagger()
    fit(nlp, examples_of(nlp), steps=0)
    blank = [Example.from_dict(nlp.make_doc(text), {"entities": []}) for text in ("", " \n", "😀")]
    assert fit(nlp, blank, steps=1, initialize=False) == [0]


def test_a_gold_entity_may_reach_over_a_full_stop():
    nlp = blank_tagger()
    losses = fit(nlp, examples_of(nlp, ["bij [ORG Yahoo ! Europe] werkt [PER Bram]"]))
    assert 0 <= losses[-1] < losses[0] / 20


def test_ignored_tokens_are_tagged_only_on_request():
    marked = ["Mail [MAIL a@b.nl] of zie www.x.nl nu"]
    nlp = blank_tagger()
    with pytest.warns(UserWarning, match=r"1 of the training entities.*a@b.nl.*ignore = \[\]"):
        fit(nlp, examples_of(nlp, marked), steps=0)
    nlp = blank_tagger(ignore=[])
    examples = examples_of(nlp, marked)
    fit(nlp, examples)
    assert_learnt(reloaded(nlp), examples)


def test_initializing_without_data_warns_and_still_reads_letters():
    nlp = blank_tagger()
    nlp.get_pipe("crf_ner").add_label("PER")
    with pytest.warns(UserWarning, match=r"nlp.initialize\(lambda: examples\)"):
        nlp.initialize()
    examples = examples_of(nlp, ["[PER Bram]", "[LOC Gent]", "Toch"])  # alike but for the letters
    fit(nlp, examples, initialize=False)
    assert_learnt(nlp, examples)


@pytest.mark.filterwarnings("ignore:.*W113")
def test_two_taggers_share_a_pipeline(trained_path):
    nlp, second = spacy.load(trained_path), blank_tagger()
    fit(second, examples_of(second, ["Anke de Wit woont [WHERE in] Leuven ."]))
    text = "Anke de Wit woont in Leuven."
    first = nlp(text)
    nlp.add_pipe("crf_ner", name="second", source=second)
    doc = nlp(text)
    assert [ent.label_ for ent in doc.ents] == ["PER", "WHERE", "LOC"]
    assert confidences(doc)[::2] == confidences(first)


@pytest.mark.parametrize(
    ("config", "message"),
    [
        ({"scheme": "BILOU"}, "choose 'BIO' or 'BIOES'"),
        ({"threshold": 0}, "`threshold` must lie between"),
        ({"ignore": ["urls"]}, "`ignore` takes only"),
        ({"model": model_config(**NO_INPUT)}, "Every input .* is switched off"),
        ({"model": model_config(static_vectors=True)}, "the pipeline has none"),
    ],
)
def test_a_wrong_setting_is_named(config, message):
    with pytest.raises(ValueError, match=message):
        nlp = blank_tagger(**config)
        nlp.initialize(lambda: examples_of(nlp))


def test_use_before_training_says_what_is_missing():
    nlp = blank_tagger()
    with pytest.raises(ValueError, match="call nlp.initialize"):
        nlp("Gent")
    with pytest.raises(ValueError, match="holds no entities"):
        nlp.initialize(lambda: examples_of(nlp, ["Het regent ."]))
