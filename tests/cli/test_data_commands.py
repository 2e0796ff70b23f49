import sys

import pytest
import spacy
from spacy.tokens import DocBin
from spacy.vocab import Vocab

from spacy_crf.cli import main


@pytest.fixture
def command(tmp_path, monkeypatch, capsys):
    """Run a command line in an empty folder. Gives its exit status or message, and its output."""
    monkeypatch.chdir(tmp_path)

    def command(line):
        monkeypatch.setattr(sys, "argv", ["spacy-crf", *line.split()])
        with pytest.raises(SystemExit) as stop:
            main()
        return stop.value.code, capsys.readouterr().out

    return command


def load(path):
    return list(DocBin().from_disk(path).get_docs(Vocab()))


def test_convert_prints_counts(command, tmp_path):
    (tmp_path / "a.tsv").write_text("0\tDag\t-\n\n0\tDelft\tB-LOC")
    counts = "1 Docs, 2 sentences, 2 tokens (1 with an unknown tag), 1 entities (LOC 1)"
    assert command("convert a.tsv a.spacy --word-column 2") == (0, f"a.spacy: {counts}\n")
    assert load("a.spacy")[0].text == "Dag Delft "


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("convert short.conll out.spacy", "short.conll, line 2: has 1 column"),
        ("convert absent.conll out.spacy", "absent.conll: no such file"),
        ("convert good.conll out.txt", "must be named NAME.spacy"),
        ("convert good.conll out.spacy --lang qq", "language 'qq'"),
        ("convert good.conll out.spacy --encoding qq", "unknown encoding"),
        ("convert good.conll out.spacy --config good.conll", "not a spaCy config"),
        ("convert . out.spacy", "would join"),
        ("split good.conll out", "too few"),
        ("split . out", "would join"),
        ("vectors short.conll out --lang nl", "short.conll, line 1"),
    ],
)
def test_a_fault_gives_one_message_and_no_output(command, tmp_path, line, message):
    (tmp_path / "short.conll").write_text("Jan N B-PER\nloopt\nweg Adv O\n")
    (tmp_path / "good.conll").write_text("Jan B-PER\n")
    assert message in command(line)[0]
    assert sorted(path.name for path in tmp_path.iterdir()) == ["good.conll", "short.conll"]


def test_jsonl_is_cut_by_the_configs_tokenizer(command, tmp_path):
    config = spacy.blank("nl").config
    config["nlp"]["tokenizer"] = {"@tokenizers": "spacy.zh.ChineseTokenizer", "segmenter": "char"}
    config.to_disk(tmp_path / "config.cfg")
    (tmp_path / "a.jsonl").write_text('{"text": "abc", "spans": [[1, 2, "X"]]}')
    assert "misses the token boundaries" in command("convert a.jsonl a.spacy")[0]
    assert command("convert a.jsonl a.spacy --config config.cfg")[0] == 0
    assert [token.text for token in load("a.spacy")[0]] == ["a", "b", "c"]


def test_split_keeps_articles_whole(command, tmp_path):
    articles = [f"-DOCSTART-\na{i} B-X\n\nb{i} -\n" for i in range(10)]
    (tmp_path / "a.conll").write_text("".join(articles))
    assert command("split a.conll out --test 0.1")[0] == 0
    parts = [load(f"out/{name}.spacy") for name in ("train", "dev", "test")]
    assert [len(part) for part in parts] == [7, 2, 1]
    assert sorted(doc.text for doc in sum(parts, [])) == [f"a{i} b{i} " for i in range(10)]
    assert all(doc[1].ent_iob == 0 for doc in sum(parts, []))


def test_vectors_writes_a_blank_pipeline(command, tmp_path):
    (tmp_path / "a.vec").write_text("3 2\nde 1 2\nkat 3 4\nvis 5 6\n")
    assert command("vectors a.vec out --lang nl --max-rows 2")[0] == 0
    nlp = spacy.load(tmp_path / "out")
    assert (nlp.lang, nlp.pipe_names) == ("nl", [])
    assert [token.vector.tolist() for token in nlp("kat vis")] == [[3, 4], [0, 0]]
