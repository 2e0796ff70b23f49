"""From an export to a model, in Python and in the shell."""

import json
import re
import shutil

import pytest
import spacy
from typer.main import get_command

import spacy_crf
from guides import blocks, run_lines
from interpreters import python
from models import SAMPLE, confidences, offsets
from spacy_crf import api
from spacy_crf.cli import app
from spacy_crf.errors import InputError

SHORT = {"epochs": 1, "min_steps": 6}
TEXT = "Gisteren reisde Anke de Wit naar Leuven."


def weights(nlp):
    return nlp.get_pipe("crf_ner").to_bytes(exclude=["vocab"])


def test_every_command_has_a_function():
    commands = {name for name, command in get_command(app).commands.items() if not command.hidden}
    assert commands <= set(api.__all__)


def test_the_package_gives_the_api_without_importing_its_torch_code():
    code = "import sys, spacy_crf; spacy_crf.api.train; sys.exit('spacy_crf.nn' in sys.modules)"
    python(code)


def test_the_page_runs_and_leaves_only_its_wheels(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(shutil.copytree(SAMPLE, tmp_path / "work"))
    code = "".join(blocks("guides/python.md", "python"))
    exec(code.replace('.vec")', '.vec", epochs=1, min_steps=12)'), names := {})
    assert "ENTS_F" in capsys.readouterr().out
    made = {path.name for path in (tmp_path / "work").iterdir()} - {
        p.name for p in SAMPLE.iterdir()
    }
    assert made == {"packages"} and names["wheels"][0].name.startswith("nl_ner_news-")
    assert [entity.label_ for doc in names["docs"] for entity in doc.ents] == ["PERSON", "ORG"]
    assert not re.search(r"/tmp\w+/", names["nlp"].config.to_str())


@pytest.mark.parametrize("with_base", [False, True])
def test_train_gives_the_model_of_a_project(tmp_path, monkeypatch, trained_path, with_base):
    monkeypatch.chdir(tmp_path)
    target, name = ("label-studio", "a.json.gz") if with_base else ("brat", "brat")
    api.convert(SAMPLE / "dev.conll", name, to=target, map="LOC=O" if with_base else "")
    options = {"base": trained_path} if with_base else {"lang": "nl"}
    options["map"] = "MISC=O,PER=A PERSON"
    nlp = api.train(name, seed=3, **SHORT, **options)
    assert set(nlp.pipe_labels["crf_ner"]) == {"A PERSON", "LOC", "ORG"}

    api.init("project", name, **options)
    steps = ["convert", *["fill"] * with_base, "train"]
    variables = "--vars.seed", "3", "--vars.min_steps", "6"
    monkeypatch.setattr("guides.SMALL_MODELS", False)
    run_lines([f"python -m spacy project run {step} project" for step in steps], ".", variables)
    assert weights(nlp) == weights(spacy.load("project/training/model-best"))


def test_a_base_that_keeps_its_labels_under_other_names_finds_the_same(trained_path):
    nlp = spacy.load(trained_path)
    before = nlp(TEXT)
    pipe = nlp.get_pipe("crf_ner")
    pipe.keep_labels({label.lower(): label for label in reversed(pipe.labels)})
    after = spacy.util.load_model_from_config(nlp.config).from_bytes(nlp.to_bytes())(TEXT)
    assert offsets(after) == [(*edges, label.lower()) for *edges, label in offsets(before)] != []
    assert confidences(after) == pytest.approx(confidences(before))


def test_a_project_never_holds_a_label_as_code(tmp_path):
    with pytest.raises(InputError, match="cannot hold the quote"):
        api.init(tmp_path / "a", SAMPLE / "dev.conll", lang="nl", map="PER=${vars.seed}")
    assert not list(tmp_path.iterdir())


def test_confidence_gets_into_json_and_is_scored_from_there(trained):
    doc = trained(TEXT)
    record = json.loads(json.dumps(spacy_crf.to_json(doc)))
    assert [entity["confidence"] for entity in record["ents"]] == confidences(doc) != []
    assert api.score([doc], [record])["calibration"] == api.score([doc], [doc])["calibration"]


def test_no_function_changes_the_docs_that_it_is_given(trained):
    doc = trained(TEXT)
    before = doc.to_bytes()
    api.score([doc], [doc], map="PER=X")
    api.convert([doc], map="LOC=O", partial=True, nested=True)
    assert doc.to_bytes() == before


def test_a_map_applies_to_both_sides_of_a_score(trained, tmp_path):
    (tmp_path / "a.txt").write_text("Jan B-PER B-PERSON\nGent B-MISC O\nmei O B-DATE\n")
    assert api.score(tmp_path / "a.txt", map="PERSON=PER,*=O")["f1"] == 1
    plain = api.evaluate(trained, SAMPLE / "dev.conll")["per_type"]
    mapped = api.evaluate(trained, SAMPLE / "dev.conll", map="PER=X,*=O")
    assert (list(mapped["per_type"]), mapped["f1"]) == (["X"], plain["PER"]["f1"])


def test_tag_takes_a_loaded_pipeline(trained, tmp_path):
    (tmp_path / "a.txt").write_text(TEXT)
    counts = api.tag(trained, tmp_path / "a.txt", tmp_path / "out", workers=1)
    assert (counts["records"], counts["entities"]) == (1, len(trained(TEXT).ents))


def test_the_reported_score_is_that_of_raw_text(tmp_path):
    """The words have no stop between them, so only the file knows where its sentences end.

    Japanese is the language, as spaCy's own tokenizer for it needs a package that we do not.
    """
    rows = "".join(
        f"{name}\tB-PER\n住在\tO\n{town}\tB-LOC\n\n"
        for name in ("林小岚", "王明", "陈大文")
        for town in ("南京", "上海", "哈尔滨")
    )
    (train := tmp_path / "a.conll").write_text(rows * 2, encoding="utf-8")
    (dev := tmp_path / "b.conll").write_text(rows.replace("明", "南"), encoding="utf-8")
    nlp = api.train(train, dev=dev, lang="ja", model="fast", epochs=1, min_steps=50)
    (gold,) = api.convert(dev)
    found, right = (
        {(e.start_char, e.end_char, e.label_) for e in d.ents} for d in (nlp(gold.text), gold)
    )
    raw = 2 * len(found & right) / (len(found) + len(right))
    assert nlp.meta["performance"]["ents_f"] == pytest.approx(raw) and raw > 0.5
