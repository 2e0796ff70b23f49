"""Partly annotated documents, and going on from a trained model."""

import math

import pytest
import spacy
from spacy.training import Example

from enumeration import zero_scores
from models import (
    CONFIG,
    SAMPLE,
    assert_learnt,
    blank_tagger,
    entities,
    examples_of,
    fit,
    model_config,
    run_training,
)
from spacy_crf.data.corpus import read_corpus, write_docbin
from spacy_crf.training.corpus import make_example


def loss_at_zero(nlp, examples):
    """With three tags that all score 0, the loss counts paths."""
    ner = nlp.get_pipe("crf_ner")
    ner.add_label("X")
    return ner.get_loss(examples, zero_scores(sum(map(len, examples)), 3))[0]


def loss_of(marked, head="CRF"):
    nlp = blank_tagger(model=model_config(head), scheme="BIO")
    return loss_at_zero(nlp, examples_of(nlp, marked))


def test_an_unknown_tag_is_summed_over():
    assert loss_of(["a ?b [X c]"], "Softmax") == pytest.approx(2 * math.log(3))
    # Of the 13 legal BIO paths, O O B and O B B fit.
    assert loss_of(["a ?b [X c]"]) == pytest.approx(math.log(13 / 2))
    # A known entity ends where it is said to: B O O, B B O, and not B I O.
    assert loss_of(["[X a] ?b c"]) == pytest.approx(math.log(13 / 2))
    assert loss_of(["[X a]", "?b ?c"]) == pytest.approx(math.log(2))


@pytest.mark.parametrize("scheme", ["BIO", "BIOES"])
def test_a_missing_tag_is_not_outside(scheme):
    nlp = blank_tagger(scheme=scheme)
    partial = ["[PER Anke] woont in ?Den ?Haag"] * 3 + ["?Anke woont in [LOC Den Haag]"]
    fit(nlp, examples_of(nlp, partial))
    assert entities(nlp("Anke woont in Den Haag")) == [("Anke", "PER"), ("Den Haag", "LOC")]


def test_an_entity_that_misses_the_token_boundaries_is_unknown():
    nlp = blank_tagger(scheme="BIO")
    gold = {"words": ["in", "Gent", "enaar"], "spaces": [True, False, False]}
    example = Example.from_dict(nlp.make_doc("in Gentenaar"), gold | {"entities": [(3, 7, "X")]})
    assert loss_at_zero(nlp, [example]) == pytest.approx(math.log(5 / 2))


def test_a_new_label_changes_no_prediction_until_it_is_trained(trained_path, tmp_path):
    nlp = spacy.load(trained_path)
    ner, text = nlp.get_pipe("crf_ner"), "Anke de Wit woont in Leuven."
    before = entities(nlp(text))
    assert (ner.add_label("DAY"), ner.add_label("DAY"), ner.add_label("PER")) == (1, 0, 0)
    assert entities(nlp(text)) == before != []

    examples = examples_of(nlp, ["Op [DAY maandag] kwam [PER Anke de Wit] naar [LOC Leuven] ."])
    fit(nlp, examples, initialize=False, rate=0.01)
    nlp.to_disk(tmp_path)
    assert_learnt(spacy.load(tmp_path), examples)


def test_a_loaded_pipeline_resumes_training_in_the_usual_way(trained_path):
    nlp = spacy.load(trained_path)
    optimizer = nlp.resume_training()
    examples = examples_of(nlp, ["[ORG Leuven] won van [ORG Gent] ."])
    for _ in range(30):
        nlp.update(examples, sgd=optimizer)
    assert_learnt(nlp, examples)


def test_a_config_goes_on_from_a_trained_model_with_a_new_label(
    trained_path, trained, sample_overrides, tmp_path
):
    docs = read_corpus(SAMPLE / "train.conll", spacy.blank("xx"))
    for doc in docs:
        days = [doc.char_span(t.idx, t.idx + len(t), "DAY") for t in doc if t.text.endswith("dag")]
        doc.set_ents(days, default="unmodified")
    write_docbin(docs, tmp_path / "days.spacy")
    config = spacy.util.load_config(CONFIG)
    config["components"]["crf_ner"] = {"source": str(trained_path)}
    overrides = {k: v for k, v in sample_overrides.items() if not k.startswith("components")}
    overrides |= {
        "paths.train": str(tmp_path / "days.spacy"),
        "initialize.after_init.min_steps": 140,
    }
    run_training(overrides, tmp_path / "output", config)

    nlp = spacy.load(tmp_path / "output" / "model-last")
    assert nlp.get_pipe("crf_ner").labels == (*trained.get_pipe("crf_ner").labels, "DAY")
    before, after = (
        model.evaluate([make_example(doc) for doc in read_corpus(tmp_path / "days.spacy", model)])
        for model in (trained, nlp)
    )
    assert after["ents_per_type"]["DAY"]["f"] > 0.6
    for label in "PER", "LOC":
        assert after["ents_per_type"][label]["f"] > before["ents_per_type"][label]["f"] - 0.05
