"""The advice in a reader's message works when it is followed, in every command that gives it."""

import json
import re
import shlex

import pytest
import spacy
from spacy.tokens import Span
from typer.testing import CliRunner

from spacy_crf.cli import app
from spacy_crf.data.corpus import write_docbin
from spacy_crf.errors import InputError

NAMES = ["Anke", "Bram", "Cas"]


def records(make):
    return "\n".join(json.dumps(make(name)) for name in NAMES)


def articles(rows):
    return "".join(f"-DOCSTART-\n{rows.format(name)}\n" for name in NAMES)


def groups(path):
    docs = list(spacy.blank("xx").pipe(NAMES))
    for doc in docs:
        doc.spans.update(one=[Span(doc, 0, 1, "PER")], two=[Span(doc, 0, 1, "LOC")])
    write_docbin(docs, path)


WEBANNO = "#FORMAT=WebAnno TSV 3.3\n#T_SP=a.Name|kind|part\n\n#Text=Anke\n1-1\t0-4\tAnke\tPER\tX"
FILES = {
    "numbers.jsonl": records(lambda name: {"document": name, "tokens": [name], "ner_tags": [1]}),
    "outside.jsonl": records(
        lambda name: {
            "text": f"{name} b c",
            "label": [[len(name) + 3, 99, "X"], [0, len(name), "X"]],
        }
    ),
    "spelling.conll": articles("{} B-PER\nJan B-per"),
    "heading.conll": "word ner2 label\n" + articles("{} B-PER N\nja O V"),
    "first.conll": "".join(f"-DOCSTART-\nPER_B {name}\nper_B Jan\n" for name in NAMES),
    "gliner.jsonl": records(
        lambda name: {"tokenized_text": [name, "b"], "ner": [[0, 0, "X"], [2, 2, "X"]]}
    ),
    "pubtator.txt": "".join(
        f"{n}|t|{n} b c\n{n}\t0\t{len(n)}\t{n}\tX\n{n}\t{len(n) + 3}\t99\tc\tX\n" for n in NAMES
    ),
    "marks.txt": "".join(f"<PER>{name}</PER> and <per>Jan</per>\n" for name in NAMES),
    "digits.conll": "".join(f"-DOCSTART-\n{n}7 B-X\n{n}5 O\n" for n in range(3)),
    "layers.tsv": WEBANNO,
    "groups.spacy": groups,
}
COMMANDS = [
    "convert {0} out.spacy",
    "inspect {0}",
    "evaluate model {0}",
    "score {0} {0}",
    "compare model model {0}",
    "init project --lang xx --data {0} --dev {0}",
]
_ADVICE = re.compile(r"(?:pass|as in) (--[\w-]+ \S+)")


@pytest.fixture(scope="module")
def model(tmp_path_factory):
    spacy.blank("xx").to_disk(path := tmp_path_factory.mktemp("model"))
    return path


@pytest.mark.parametrize("command", COMMANDS, ids=lambda command: command.split()[0])
@pytest.mark.parametrize("name", FILES)
def test_a_refusal_names_an_option_that_helps(name, command, model, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    contents = FILES[name]
    contents(tmp_path / name) if callable(contents) else (tmp_path / name).write_text(contents)
    words = [str(model) if word == "model" else word for word in command.format(name).split()]
    error = CliRunner().invoke(app, words).exception
    assert isinstance(error, InputError)
    advice = shlex.split(_ADVICE.search(str(error))[1].rstrip("."))
    result = CliRunner().invoke(app, [*words, *advice], catch_exceptions=False)
    assert result.exit_code == 0, result.output


def test_a_command_without_those_options_points_to_convert(model, tmp_path):
    (tmp_path / "a.jsonl").write_text(FILES["numbers.jsonl"])
    words = "quantize", model, tmp_path / "out", "--dev", tmp_path / "a.jsonl"
    error = CliRunner().invoke(app, list(map(str, words))).exception
    assert "options of `spacy-crf convert`" in str(error)
