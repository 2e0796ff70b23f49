import runpy
from pathlib import Path

import pytest
from spacy.tokens import DocBin
from spacy.vocab import Vocab
from typer.testing import CliRunner

SCRIPT = Path(__file__).parents[2] / "scripts/convert_conll2002.py"


def convert(folder, lang):
    app = runpy.run_path(str(SCRIPT))["app"]
    return CliRunner().invoke(app, [str(folder), str(folder / "out"), "--lang", lang])


@pytest.mark.parametrize(("lang", "stem"), [("nl", "ned"), ("es", "esp")])
def test_each_file_becomes_its_part(tmp_path, lang, stem):
    parts = {"train": "train", "testa": "dev", "testb": "test"}
    for suffix in parts:
        (tmp_path / f"{stem}.{suffix}").write_text(f"{suffix} N B-LOC\n")
    assert convert(tmp_path, lang).exit_code == 0
    for suffix, name in parts.items():
        (doc,) = DocBin().from_disk(tmp_path / f"out/{name}.spacy").get_docs(Vocab())
        assert doc.ents[0].text == suffix


def test_nothing_is_written_when_a_file_is_absent(tmp_path):
    (tmp_path / "ned.train").write_text("Gent N B-LOC\n")
    assert "ned.testa: no such file" in str(convert(tmp_path, "nl").exception)
    assert not (tmp_path / "out").exists()
