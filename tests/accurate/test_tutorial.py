"""Runs docs/tutorial.md as written, with a tiny encoder and short training."""

import csv
import json
import shutil
from xml.etree import ElementTree

import pytest
import spacy

from guides import blocks, card, run_lines
from models import ROOT
from spacy_crf import api
from spacy_crf.evaluation.scored_on import NO_F1, NOT_CALIBRATED, ON_RANDOM_PASSAGES

ONE_THREAD = ["--vars.threads", "1"]


def read(path):
    return json.loads(path.read_bytes())


@pytest.fixture(scope="module")
def project(tmp_path_factory, encoder, quickly):
    work = tmp_path_factory.mktemp("tutorial")
    shutil.copytree(ROOT / "corpus" / "tutorial", work / "corpus" / "tutorial")
    init, first_run, *rest = "".join(blocks("tutorial.md", "sh")).splitlines()
    with quickly(), pytest.MonkeyPatch.context() as patch:
        patch.setattr("spacy_crf.bulk.run.available_cores", lambda: 1)
        run_lines([f"{init} --encoder {encoder.as_posix()}", first_run], work, ONE_THREAD)
        (work / "first_card.md").write_text(card(work / "ships"), "utf-8")
        run_lines(rest, work, ONE_THREAD)
        yield work / "ships"


def test_the_first_card_has_no_score_and_the_second_has_that_of_the_random_passages(project):
    first, second = project.with_name("first_card.md").read_text("utf-8"), card(project)
    assert NO_F1 in first and NOT_CALIBRATED in first and "Precision" not in first
    assert NO_F1 not in second and NOT_CALIBRATED not in second
    assert "List-labelled text" in first and "List-labelled text" in second
    f1 = api.evaluate(
        project / "training/model-best", project / "corpus/random.spacy", raw_text=True
    )
    assert ON_RANDOM_PASSAGES in second and f"{100 * f1['f1']:.2f}" in second


def test_a_round_has_context_and_no_predictions_for_its_test_passages(project):
    tasks, offered = (read(project / "rounds/1" / n) for n in ("tasks.json", "offered.json"))
    marked = {task["data"]["text"] for task in tasks if task["predictions"][0]["result"]}
    assert marked and marked <= set(offered["train"]) and offered["test"]
    for data in (task["data"] for task in tasks):
        name, start = data["note"].partition(". ")[0].split(", from character ")
        document = (project.parent / name).read_text("utf-8")
        assert document[int(start) :].startswith(data["text"])
        assert " ".join([data["before"], data["text"], data["after"]]).strip(" …") in document
    config = ElementTree.parse(project / "rounds/1/label_config.xml")
    assert [tag.get("value") for tag in config.iter("Label")] == ["COMPANY", "PORT", "SHIP"]


def test_no_test_passage_is_trained_on_and_no_annotated_one_is_also_list_labelled(project):
    offered = read(project / "rounds/1/offered.json")
    trained_on = " ".join(doc.text for doc in api.convert(project / "corpus/mixed.spacy"))
    assert {trained_on.count(text) for text in offered["test"]} == {0}
    assert {trained_on.count(text) for text in offered["train"]} == {1}
    judged = [doc.text for doc in api.convert(project / "training/held_out.spacy")]
    assert sorted(judged) == sorted(offered["train"])


def test_each_rounds_model_is_scored_on_the_same_passages(project):
    before, after = read(project / "metrics/rounds.json")["rounds"]
    assert (before["round"], before["words"], after["round"]) == (0, 0, 1) and after["words"] > 200
    model, test = project / "rounds/models/0/model", project / "corpus/random.spacy"
    assert before["f1"] == api.evaluate(model, test, raw_text=True)["f1"] > 0
    assert (project / "metrics/rounds.html").read_text("utf-8").count("<polyline") == 4


def test_no_passage_is_offered_twice(project):
    again = ["python -m spacy project run round ships --vars.tool doccano --vars.test_share 1"]
    run_lines(again, project.parent, ONE_THREAD)
    first, second = (read(project / "rounds" / n / "offered.json") for n in "12")
    assert second["test"] and not {*first["train"], *first["test"]} & set(second["test"])
    with pytest.raises(ValueError, match="no passage that was not offered"):
        run_lines(again, project.parent, ONE_THREAD)


def test_it_ends_in_a_table_pages_and_an_installed_model(project, monkeypatch, capsys):
    with (project / "tagged/summary.csv").open(encoding="utf-8-sig") as file:
        assert "Saltmere" in {cell for row in csv.reader(file) for cell in row}
    assert "Saltmere" in (project / "tagged/index.html").read_text("utf-8")
    (package,) = (project.parent / "installed/en_ner").glob("en_ner-*")
    monkeypatch.setattr(
        spacy, "load", lambda name, load=spacy.load: load({"en_ner": package}[name])
    )
    exec(*blocks("tutorial.md", "python"), {})
    assert "Saltmere PORT 0." in capsys.readouterr().out
