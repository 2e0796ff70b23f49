"""`--text`, with which the accurate model teaches the fast one."""

import json
import zipfile

import pytest
import spacy
import srsly
from spacy.util import load_config

from guides import blocks, card, run_lines
from models import SAMPLE, SMALL
from spacy_crf import api
from spacy_crf.errors import InputError
from spacy_crf.layers.kinds import TABLE, encoders_in, is_accurate
from spacy_crf.shipping.card import describe_model
from spacy_crf.tasks.distill import verdict
from spacy_crf.training import recipes, run

DATA, SECRET = SAMPLE / "train.conll", "Quispeldonk"


@pytest.fixture(scope="module")
def work(tmp_path_factory):
    (folder := tmp_path_factory.mktemp("teaching") / "texts").mkdir()
    for number, doc in enumerate(api.convert(SAMPLE / "dev.conll")):
        (folder / f"{number}.txt").write_text(f"{doc.text} Dag {SECRET} {number}.", "utf-8")
    return folder.parent


@pytest.fixture(scope="module", autouse=True)
def small_student():
    def student(fast, recipe=recipes.student):
        config = recipe(fast)
        config["components"]["crf_ner"]["model"]["tok2vec"].update(SMALL)
        config["training"]["batcher"]["tokens"] = 500
        config["training"]["optimizer"]["learn_rate"]["peak"] = 0.03
        config["initialize"]["after_init"].update(epochs=1, min_steps=30)
        return config

    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(recipes, "student", student)
        yield


@pytest.fixture(scope="module")
def project(work, encoder, quickly):
    first, second, _ = blocks("guides/distillation.md", "sh")[0].splitlines()
    first = f"{first.replace('train.conll', DATA.as_posix())} --encoder {encoder.as_posix()}"
    with quickly():
        run_lines([first, second], work, ["--vars.threads", "1"])
    return work / "news"


def test_the_guides_project_ships_the_student_and_none_of_the_text(project):
    found = json.loads((project / "training" / "comparison.json").read_text())
    scores = json.loads((project / "metrics" / "dev.json").read_text())
    assert found["chosen"] == "student" and found["student"]["f1"] == scores["f1"] > 0
    teacher = api.evaluate(project / "distilled/teacher/model-best", project / "corpus/dev.spacy")
    assert found["teacher"]["f1"] == teacher["f1"]
    config = load_config(project / "training" / "model-best" / "config.cfg")
    assert any(encoders_in(config, TABLE)) and not is_accurate(config)
    for fact in "Model-labelled text", "Teacher: ", "Pretrained encoder", "nor chosen on":
        assert fact in card(project)
    assert (
        "onnx" not in card(project) and SECRET in (project / "assets/text/sample.jsonl").read_text()
    )
    for path in project.glob("packages*/nl_*.whl"):
        with zipfile.ZipFile(path) as wheel:
            assert not any(SECRET.encode() in wheel.read(name) for name in wheel.namelist())


@pytest.mark.parametrize(
    ("behind", "entities", "always", "chosen"),
    [(0.02, 300, False, 1), (0.04, 300, False, 0), (-0.1, 299, False, 0), (0.5, 9, True, 1)],
)
def test_the_student_is_kept_if_it_is_close_or_was_asked_for(
    project, tmp_path, monkeypatch, behind, entities, always, chosen
):
    figures = (verdict.Figures(f1, 1, 1, entities) for f1 in (0.8, 0.8 - behind))
    monkeypatch.setattr(verdict, "_measure", lambda *given: next(figures))
    models = [project / "distilled" / name / "model-best" for name in ("teacher", "training")]
    verdict.choose(models, DATA, DATA, [project / "student.json"], always, tmp_path / "out")
    assert is_accurate(spacy.load(tmp_path / "out" / "model-best").config) != chosen
    assert ("model-labelled" in (tmp_path / "out" / "card.json").read_text()) == chosen


def test_the_api_takes_the_same_steps_also_from_a_base(
    work, train, encoder, accurate_folder, capsys
):
    teacher = {"base": accurate_folder / "model", "encoder": encoder}
    nlp = train(DATA, **teacher, model="fast", text=work / "texts")
    assert any(encoders_in(nlp.config, TABLE))
    assert nlp.meta["comparison"]["chosen"] == "student" and not is_accurate(nlp.config)
    assert any("Model-labelled text" in source["name"] for source in nlp.meta["sources"])
    assert "You get the student" in capsys.readouterr().err and SECRET not in nlp.vocab.strings


def test_a_student_from_python_says_that_dev_chose_nothing(project):
    meta = spacy.util.load_meta(project / "training" / "model-best" / "meta.json")
    assert "nor chosen on" in describe_model(meta, [], None)["scored_on"]


@pytest.mark.parametrize("model", ["auto", "fast"])
def test_a_dev_set_too_small_to_choose_the_student_is_told_at_once(
    work, encoder, tmp_path, caplog, model
):
    api.init(tmp_path / "p", DATA, lang="xx", encoder=encoder, text=work / "texts", model=model)
    assert ("you will get the teacher" in caplog.text) == (model == "auto")


def test_a_stopped_call_goes_on_unless_its_settings_differ(work, train, tmp_path, monkeypatch):
    trained, stops_at = [], ["student.cfg", "student.cfg"]

    def counted(config, *given, train=run.train, **more):
        if stops_at[:1] == [config.name]:
            raise KeyboardInterrupt(stops_at.pop())
        trained.append(config.name)
        train(config, *given, **more)

    monkeypatch.setattr(run, "train", counted)
    options = {"text": work / "texts", "resume_in": tmp_path, "min_steps": 60}
    for seed in 1, 0:
        with pytest.raises(KeyboardInterrupt):
            train(DATA, **options, seed=seed)
    assert "comparison" in train(DATA, **options).meta
    assert trained == ["config.cfg", "config.cfg", "student.cfg"]
    assert not list(tmp_path.glob("[!.]*"))


def test_a_students_text_lacks_the_test_passages_of_the_rounds(project, work, tmp_path):
    steps = srsly.read_yaml(project / "project.yml")["commands"]
    (line,) = next(step["script"] for step in steps if step["name"] == "distill-label")
    assert "--random corpus/random.spacy" in line
    given = {"config": project / "student.cfg", "train": DATA, "dev": SAMPLE / "test.conll"}
    model = project / "distilled" / "teacher" / "model-best"
    held_out = api.convert(SAMPLE / "dev.conll")[:1]
    api.convert(held_out, drawn := tmp_path / "random.spacy")
    found = api.label(model, work / "texts", tmp_path / "out", **given, random=drawn, workers=1)
    assert found["duplicates"] >= len(list(held_out[0].sents))
    first = next(held_out[0].sents).text
    assert not any(first in doc.text for doc in api.convert(tmp_path / "out" / "docs"))


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"model": "accurate"}, "leave out --text or --model"),
        ({"encoder": "none"}, "leave out --encoder"),
        ({"transformer": "a"}, "workflow `distill`"),
        ({"model": "fast"}, "could not be downloaded"),
    ],
)
def test_what_cannot_teach_is_refused(work, tmp_path, options, message):
    with pytest.raises(InputError, match=message):
        api.init(tmp_path / "p", DATA, lang="xx", text=work / "texts", **options)
    assert not list(tmp_path.iterdir())


def test_the_datas_encoding_is_not_taken_for_the_texts(encoder, tmp_path):
    (path := tmp_path / "a.txt").write_text("Zoë woont in België", "utf-8")
    data = tmp_path / "data.conll"
    data.write_text(DATA.read_text("utf-8"), "utf-16")
    api.init(tmp_path / "p", data, lang="xx", encoder=encoder, text=path, encoding="utf-16")
    (record,) = srsly.read_jsonl(tmp_path / "p" / "assets/text/sample.jsonl")
    assert record["text"] == "Zoë woont in België"


def test_the_advice_on_a_text_field_works(encoder, tmp_path, capsys):
    (path := tmp_path / "a.csv").write_text("id,body\n1,Anke belt\n")
    options = {"lang": "xx", "encoder": encoder, "text": path}
    with pytest.raises(InputError, match="holds no text"):
        api.init(tmp_path / "p", DATA, **options)
    assert "--text-field" in capsys.readouterr().err
    api.init(tmp_path / "p", DATA, **options, text_field="body")
    assert "Scores and mistakes on the dev set" in (tmp_path / "p" / "README.md").read_text()
    assert "Anke belt" in (tmp_path / "p" / "assets/text/sample.jsonl").read_text()
