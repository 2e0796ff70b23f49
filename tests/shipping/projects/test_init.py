import re
import shlex
import sys
from pathlib import Path
from types import ModuleType

import pytest
from spacy.util import load_config
from typer.testing import CliRunner
from weasel.util import load_project_config

from models import ROOT
from spacy_crf import api
from spacy_crf.cli import app
from spacy_crf.data.corpus import read_corpus
from spacy_crf.data.language import blank_pipeline, new_pipeline
from spacy_crf.errors import InputError

SAMPLE = ROOT / "corpus" / "sample" / "dev.conll"


def invoke(*arguments):
    result = CliRunner().invoke(app, list(map(str, arguments)), catch_exceptions=False)
    assert result.exit_code == 0, result.output
    return result.output


def test_odd_paths_and_reading_options_reach_the_convert_step(tmp_path, monkeypatch):
    data = tmp_path / "it's ${my} data.v 2"
    data.write_bytes("1 Łódź B-LOC x\n\n1 Kraków B-LOC x\n".encode("iso8859-2"))
    options = ["--encoding", "ISO 8859-2", "--word-column", 2, "--tag-column", -2, "--n-sents", 1]
    project = tmp_path / "a 'new' $project"
    invoke("init", project, "--lang", "pl", "--data", data, *options)
    monkeypatch.chdir(project)
    script, _ = load_project_config(project)["commands"][0]["script"]
    invoke(*shlex.split(script)[3:])
    docs = read_corpus(project / "corpus", blank_pipeline("pl"))
    assert sorted(entity.text for doc in docs for entity in doc.ents) == ["Kraków", "Łódź"]


@pytest.mark.parametrize("lang", ["NB", "zh", "ja", "xx"])
def test_the_config_has_the_language_and_its_tokenizer(tmp_path, lang):
    invoke("init", tmp_path, "--lang", lang, "--data", SAMPLE, "--name", "on")
    expected = new_pipeline(lang)
    section = load_config(tmp_path / "config.cfg")["nlp"]
    assert section["lang"] == expected.lang
    assert section["tokenizer"]["base"] == expected.config["nlp"]["tokenizer"]
    assert "<b>" in [token.text for token in blank_pipeline(None, tmp_path / "config.cfg")("a<b>c")]
    assert load_project_config(tmp_path)["vars"]["name"] == "on"


def test_markup_can_be_read_as_text(tmp_path):
    invoke("init", tmp_path, "--lang", "nl", "--data", SAMPLE, "--no-markup")
    for name in "config.cfg", "student.cfg":
        assert load_config(tmp_path / name)["nlp"]["tokenizer"]["markup"] is False


def test_an_empty_working_folder_is_filled_in_place(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path(".git").mkdir()
    invoke("init", ".", "--lang", "nl", "--data", SAMPLE)
    names = {path.name for path in Path().iterdir()}
    files = {"README.md", "card.json", "config.cfg", "project.yml", "student.cfg", "student.json"}
    assert names == {".git", "assets", "annotations", *files}
    with pytest.raises(InputError, match="is not empty"):
        invoke("init", ".", "--lang", "nl", "--data", SAMPLE)


@pytest.mark.parametrize(("tag", "ignore"), [("O", ["emoji", "url"]), ("B-SITE", [])])
def test_urls_are_read_when_an_entity_needs_them(tmp_path, tag, ignore):
    data = tmp_path / "data.conll"
    data.write_text(f"{SAMPLE.read_text('utf-8')}\nwww.example.org {tag}\n", "utf-8")
    invoke("init", tmp_path / "new", "--lang", "nl", "--data", data)
    assert load_config(tmp_path / "new/config.cfg")["components"]["crf_ner"]["ignore"] == ignore


def test_data_that_shows_nothing_outside_an_entity_is_refused(tmp_path):
    with pytest.raises(InputError, match="no token is known to be outside"):
        invoke("init", tmp_path, "--lang", "nl", "--data", SAMPLE, "--partial")


@pytest.mark.parametrize(
    ("rows", "options", "cause"),
    [
        ("Jan N B-PER\nloopt\nweg Adv O\n", [], "data.conll, line 2"),
        ("Jan B-PER\n", [], "too few"),
        ("ja O\n\nnee O\n", ["--n-sents", 1], "no entities"),
        ("Jan B-PER\n", ["--lang", "Dutchish"], "language"),
        ("Jan B-PER\n", ["--name", "my model"], "cannot name a package"),
        ("Jan B-PER\n", ["--dev", SAMPLE, "--vectors", "absent.vec"], "absent.vec"),
        ("Jan B-PER\n", ["--base", "absent_model"], "absent_model"),
        (
            "Jan B-PER\n",
            ["--base", ROOT / "tests/stored/format_1/pos"],
            "one crf_ner",
        ),
    ],
)
def test_faults_are_found_at_once_and_leave_nothing(tmp_path, rows, options, cause):
    data = tmp_path / "data.conll"
    data.write_text(rows)
    with pytest.raises(InputError, match=cause):
        invoke("init", tmp_path / "new", "--lang", "nl", "--data", data, *options)
    assert list(tmp_path.iterdir()) == [data]


def test_a_transformer_project_has_the_dutch_recipe_and_its_own_copy(tmp_path):
    from tiny_encoders import write_encoder

    tiny = write_encoder("wordpiece", tmp_path / "tiny")
    invoke("init", tmp_path / "new", "--lang", "nl", "--data", SAMPLE, "--transformer", tiny)
    config = load_config(tmp_path / "new" / "config.cfg")
    recipe = load_config(ROOT / "configs" / "nl_ner_trf.cfg")
    assert all(config[part] == recipe[part] for part in ("training", "initialize"))
    copy = tmp_path / "new" / config["components"]["crf_ner"]["model"]["tok2vec"]["name"]
    assert copy != tiny
    assert {file.name for file in copy.iterdir()} == {file.name for file in tiny.iterdir()}
    assert "--resume" in (tmp_path / "new" / "project.yml").read_text()
    with pytest.raises(InputError, match="choose one"):
        invoke("init", tmp_path / "b", "--data", SAMPLE, "--transformer", tiny, "--base", "x")


def test_a_segmenter_is_used_only_for_its_language(tmp_path, monkeypatch):
    monkeypatch.setitem(sys.modules, "jieba", jieba := ModuleType("jieba"))
    jieba.cut = lambda text, cut_all: re.findall("(?s)..?", text)
    invoke("init", tmp_path / "a", "--lang", "zh", "--segmenter", "jieba", "--data", SAMPLE)
    doc = blank_pipeline(None, tmp_path / "a" / "config.cfg")("南京很大")
    assert [token.text for token in doc] == ["南京", "很大"]
    with pytest.raises(InputError, match="needs --lang zh"):
        api.init(tmp_path / "b", SAMPLE, lang="ja", segmenter="jieba")
