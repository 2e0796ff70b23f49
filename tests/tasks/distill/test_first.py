"""`--names` and `--teacher`, apart from the way that the tutorial's test takes."""

import itertools

import pytest
import spacy
import srsly
import transformers
from spacy.training import Example

from models import SAMPLE
from spacy_crf import api
from spacy_crf.api.training import prelabel
from spacy_crf.errors import InputError
from spacy_crf.tasks.distill.classifier import Classifier
from spacy_crf.training.model_labelled import ending_on_gold, mark_prelabelled
from tiny_encoders import write_encoder

TEXT = "Anke Maes woont in Zwolle. Bram belt op maandag met Steenhof."


@pytest.fixture
def inputs(tmp_path):
    (tmp_path / "a.txt").write_text(TEXT)
    (tmp_path / "names.csv").write_text("name,label\nAnke,PER\nZwolle,LOC\nSteenhof,ORG\n")
    return {"lang": "xx", "encoder": "none", "text": tmp_path / "a.txt"}


@pytest.fixture(scope="module")
def ruler():
    found = {"Anke Maes": "PERSON", "Bram": "PERSON", "Steenhof": "PERSON", "maandag": "DATE"}
    patterns = [{"pattern": name, "label": label} for name, label in found.items()]
    (nlp := spacy.blank("xx")).add_pipe("entity_ruler").add_patterns(patterns)
    return nlp


def write_classifier(folder, tags):
    """It gives every subword the last of the tags."""
    write_encoder("bytes", folder)
    model = transformers.AutoModelForTokenClassification.from_pretrained(
        folder, id2label=dict(enumerate(tags))
    )
    model.classifier.bias.data[-1] = 100
    model.save_pretrained(folder)
    return folder


def test_the_list_wins_over_a_teacher_whose_labels_alone_are_mapped(inputs, ruler, tmp_path):
    given = {"names": tmp_path / "names.csv", "teacher": ruler, "map": "PERSON=PER,*=O"}
    api.init(project := tmp_path / "p", **inputs, **given)
    (step,) = srsly.read_yaml(project / "project.yml")["commands"][0]["script"]
    assert "--map 'PERSON=PER,*=O' --names=assets/names.csv --teacher=assets/teacher/" in step
    given["teacher"] = str(next(project.glob("assets/teacher/*")))
    config, output = project / "config.cfg", tmp_path / "out"
    prelabel(project / "assets/text", output, config=config, words=100, **given)
    (doc,) = api.convert(output / "docs.spacy")
    found = [f"{each}/{each.label_}" for each in doc.ents]
    assert found == ["Anke Maes/PER", "Zwolle/LOC", "Bram/PER", "Steenhof/ORG"]
    sources = [each["name"] for each in srsly.read_json(output / "card.json")["sources"]]
    kinds = [name.partition(":")[0] for name in sources]
    assert kinds == ["List-labelled text", "Model-labelled text", "Teacher"]


@pytest.mark.parametrize("tag", ["B-PER", "S-PER", "L_PER", "I-PER", "PER"])
def test_a_classifier_reads_a_long_text_in_any_scheme(tmp_path, tag):
    doc = spacy.blank("xx")("Zwolle, woont " * 40 + "bij")
    found = Classifier(str(write_classifier(tmp_path, ["O", tag])))(doc)
    expected = [doc.text] if tag in ("I-PER", "PER") else [token.text for token in doc]
    assert [doc.text[start:end] for start, end, _, _ in found] == expected
    assert {label for _, _, label, _ in found} == {"PER"}


def test_the_api_trains_a_fast_model_from_a_classifier_and_says_what_it_lacks(
    inputs, tmp_path, capsys
):
    teacher = write_classifier(tmp_path / "bert", ["O", "B-PER"])
    nlp = api.train(None, teacher=teacher, map={"PER": "P"}, **inputs, epochs=1, min_steps=2)
    assert nlp.get_pipe("crf_ner").labels == ("P",) and not nlp.meta.get("performance")
    assert "model-labelled" in nlp.meta["description"] and "Zwolle" not in nlp.vocab.strings
    assert {"name": "Teacher: bert", "license": "see its own card"} in nlp.meta["sources"]
    assert "no F1 to report" in capsys.readouterr().out


def test_a_dev_set_scores_and_calibrates_a_first_model(inputs, tmp_path):
    given = {"names": tmp_path / "names.csv", "dev": SAMPLE / "dev.conll"}
    meta = api.train(None, **inputs, **given, epochs=1, min_steps=2).meta
    assert "ents_f" in meta["performance"] and "is_calibrated" not in meta["validation"]


def test_training_ends_on_the_annotated_data():
    nlp = spacy.blank("xx")
    corpus = [Example(nlp("a"), mark_prelabelled(nlp("a"))), Example(nlp("b"), nlp("b"))]
    batches = ending_on_gold(itertools.cycle, iter, corpus, 10)
    assert "".join(each.text for each in itertools.islice(batches, 10)) == "abababbbbb"


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"names": None}, "give annotated --data"),
        ({"text": None}, "name that with --text"),
        ({"nested": True}, "leave out --nested"),
        ({"names": "lost.csv"}, "is no file"),
        ({"teacher": "no/such"}, "is no installed spaCy pipeline"),
        ({"teacher": spacy.blank("xx")}, "finds no entities"),
        ({"teacher": "ruler", "map": "PER=P"}, "its labels are DATE, PERSON"),
        ({"teacher": "encoder"}, "is no token classifier"),
    ],
)
def test_what_cannot_give_a_first_model_is_refused(inputs, ruler, tmp_path, options, message):
    if options.get("teacher") == "ruler":
        options = options | {"teacher": ruler}
    elif options.get("teacher") == "encoder":
        options = {"teacher": write_encoder("wordpiece", tmp_path / "encoder")}
    with pytest.raises(InputError, match=message):
        api.init(tmp_path / "p", **inputs | {"names": tmp_path / "names.csv"} | options)
    assert not (tmp_path / "p").exists()


def test_a_list_that_matches_nothing_is_refused(inputs, tmp_path):
    (names := tmp_path / "names.csv").write_text("name,label\nGent,LOC\n")
    with pytest.raises(InputError, match="none of its names"):
        api.train(None, names=names, **inputs)
