import hashlib
import runpy
import zipfile
from pathlib import Path

import pytest
import srsly
from typer.testing import CliRunner

from models import ROOT
from spacy_crf.errors import InputError

ALPINO = """<?xml version="1.0" encoding="ISO-8859-1"?>
<alpino><alpino_ds><node word="Zoë" pos="name"/><sentence>Zoë &amp; Jan .</sentence>
<comments><comment>no text</comment></comments></alpino_ds></alpino>"""
FILES = {
    "alpino": ("alpino.xml", ALPINO.encode("latin-1")),
    "europarl_raw": ("dutch/a.nl", "".join(f" \nZin {n} .\n" for n in range(21)).encode()),
}


def call(script, *arguments):
    app = runpy.run_path(str(ROOT / "scripts" / script))["app"]
    return CliRunner().invoke(app, list(arguments), catch_exceptions=False)


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def test_the_default_text_is_the_plain_sentences_with_their_credits():
    listed = srsly.read_yaml(ROOT / "configs" / "assets.yml")
    Path("assets").mkdir()
    for name, (file, data) in FILES.items():
        listed["assets"][name]["files"] = {file: hashlib.sha256(data).hexdigest()}
        listed["assets"][name]["url"] = Path(f"{name}.zip").resolve().as_uri()
        with zipfile.ZipFile(f"assets/{name}.zip", "w") as archive:
            archive.writestr(f"{name}/{file}", data)
    srsly.write_yaml("catalog.yml", listed)
    Path("corpus/nl_text").mkdir(parents=True)
    Path("corpus/nl_text/mine.txt").touch()
    call("fetch_text.py", "--catalog", "catalog.yml")
    assert Path("corpus/nl_text/mine.txt").exists()
    alpino, europarl = (list(srsly.read_jsonl(f"corpus/nl_text/{name}.jsonl")) for name in FILES)
    assert alpino == [{"text": "Zoë & Jan ."}]
    assert [record["text"].count("Zin") for record in europarl] == [20, 1]
    credits = srsly.read_json("assets/nl_text.json")["sources"]
    assert [bool(credit["license"]) for credit in credits] == [True, True]


def test_own_text_fetches_nothing_and_takes_no_credit_of_the_default():
    with pytest.raises(InputError, match="no such file"):
        call("fetch_text.py", "mine")
    Path("mine").mkdir()
    call("fetch_text.py", "mine")
    assert srsly.read_json("assets/nl_text.json") == {"sources": []}
    assert not Path("corpus").exists()


def test_only_the_default_teacher_is_trained_and_only_once(monkeypatch):
    commands, default = [], "training/nl_ner_trf/model-best"
    monkeypatch.setattr("subprocess.call", lambda command: commands.append(command) or 3)
    assert call("ensure_teacher.py", "nl_core_news_md").exit_code == 0
    assert call("ensure_teacher.py", default, "--vars.transformer", r"C:\new").exit_code == 3
    Path(default).mkdir(parents=True)
    assert call("ensure_teacher.py", default).exit_code == 0
    assert [command[5:] for command in commands] == [
        ["transformer-train", ".", "--vars.transformer", r"C:\\new"]
    ]
