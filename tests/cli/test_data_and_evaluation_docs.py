"""The examples in docs/reference/data.md and docs/guides/evaluation.md, run as written."""

import re
import shutil
from pathlib import Path

import pytest
import spacy
from typer.testing import CliRunner

from spacy_crf.api import score
from spacy_crf.cli import app
from spacy_crf.data.corpus import read_corpus

ROOT = Path(__file__).parents[2]
DATA, EVALUATION = (
    (ROOT / "docs" / name).read_text(encoding="utf-8")
    for name in ("reference/data.md", "guides/evaluation.md")
)


def blocks(page, language):
    return re.findall(rf"```{language}\n(.*?)```", page, re.DOTALL)


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    shutil.copytree(ROOT / "corpus/sample", tmp_path / "corpus/sample")
    monkeypatch.chdir(tmp_path)


def test_the_commands_run():
    for model in ("training/sample/model-best", "old/model-best", "new/model-best"):
        Path(model).mkdir(parents=True)
        spacy.blank("xx").to_disk(model)
    for name in ("a.txt", "b.txt"):
        Path(name).write_text(blocks(EVALUATION, "conll")[0])
    script = "spacy-crf convert corpus/sample/dev.conll dev.spacy\n"
    for line in "".join([script, *blocks(DATA + EVALUATION, "sh")]).splitlines():
        assert CliRunner().invoke(app, line.split()[1:]).exit_code == 0, line


def test_the_python_example_runs():
    names = {}
    exec(blocks(EVALUATION, "python")[0], names)
    assert names["scores"]["correct"] > 0
    assert [key for key in names["scores"] if f"`{key}`" not in EVALUATION] == []


@pytest.mark.parametrize(
    ("language", "names"),
    [
        ("conll", ["Anke", "Den Haag"]),
        ("jsonl", ["Anke", "Ajax"]),
        ("text", ["Anke", "Gent", "Ajax"]),
    ],
)
def test_the_example_files_are_read(language, names):
    path = Path(f"example.{language}")
    path.write_text(blocks(DATA, language)[0])
    assert [e.text for doc in read_corpus(path, spacy.blank("xx")) for e in doc.ents] == names


def test_the_modes_score_as_their_table_says():
    Path("a.txt").write_text(blocks(EVALUATION, "conll")[0])
    for mode, scores in score("a.txt")["modes"].items():
        assert re.search(rf"\| `{mode}` \|.*\| {100 * scores['f1']:.2f} \|", EVALUATION)
