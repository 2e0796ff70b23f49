import json
import math
from importlib.util import find_spec
from pathlib import Path

import pytest
import spacy
from hypothesis import given
from hypothesis import strategies as st
from typer.testing import CliRunner

from guides import blocks
from models import SAMPLE
from spacy_crf import api
from spacy_crf.bulk.candidates import ask_for_candidates
from spacy_crf.cli import app
from spacy_crf.confidence import set_confidence
from spacy_crf.data.corpus import read_docbin
from spacy_crf.errors import InputError
from spacy_crf.redact.hiding import Chances
from spacy_crf.redact.task import Redaction
from spacy_crf.redact.threshold import shows
from support import require

BLANK = spacy.blank("nl")
TEXT = "Gisteren reisde Anke de Wit naar Leuven."
HIDDEN = "Gisteren reisde [PER] naar Leuven."


def redacted(text, *names, pseudonyms=False):
    """The model finds each name only where it first stands."""
    doc = BLANK(text)
    doc.set_ents([doc.char_span(at := text.index(name), at + len(name), "PER") for name in names])
    for entity in doc.ents:
        set_confidence(entity, 0.9)
    return Redaction(("PER",), 0.5, pseudonyms)(doc)


@pytest.mark.parametrize(
    ("later", "expected"),
    [
        ("ZOË DE WIT belt", "[PER] belt"),
        ("zoe\u0308 en Zo&euml; en Zoe, Wits idee", "[PER] en [PER] en [PER], [PER] idee"),
        ("de Wit-commissie en de witte", "de [PER]-commissie en de witte"),
        ("Mail z.dewit2@b.be.", "Mail [PER]."),
        ("@ZoeDW of #teamzoe", "[PER] of [PER]"),
        ('<a href="https://b.be/Zo%C3%AB?x=1">b.be/jan</a>', '<a href="[PER]">b.be/jan</a>'),
        ("zoe_dewit.pdf en /home/zdewit/", "[PER] en [PER]"),
        ("(zie https://b.be/a,b_(zoedw);c), Zo&#235;", "(zie [PER]), [PER]"),
    ],
)
def test_a_name_is_hidden_throughout_its_document(later, expected):
    assert redacted(f"Zoë de Wit zei: {later}", "Zoë de Wit")[0] == f"[PER] zei: {expected}"


@pytest.mark.parametrize(
    ("name", "later", "expected"),
    [
        (
            "Ben De Smet",
            "Ik ben. De man zag Ben via ben@b.be",
            "Ik ben. De man zag [PER] via [PER]",
        ),
        ("Els Dan", "Dan lacht dan", "[PER] lacht dan"),
        ("Søren Müller", "soren@b.be, mueller@b.be", "[PER], [PER]"),
        ("张伟", "我们见到张伟了", "我们见到[PER]了"),
    ],
)
def test_common_words_and_other_scripts_are_hidden_as_names_only(name, later, expected):
    assert redacted(f"{name} zei! {later}", name)[0] == f"[PER] zei! {expected}"


def test_a_pseudonym_is_stable_and_a_shared_surname_gets_its_own():
    text = "Jan Maes en Els Maes zien Zoë Claes. Claes groet Jan, Maes en JAN MAES."
    found, _ = redacted(text, "Jan Maes", "Els Maes", "Zoë Claes", pseudonyms=True)
    assert found == "PER_1 en PER_2 zien PER_3. PER_3 groet PER_1, PER_4 en PER_1."
    text = "Anke de Wit: Ankes fiets, anke@b.be en A. de Wit"
    found, _ = redacted(text, "Anke de Wit", "A. de Wit", pseudonyms=True)
    assert found == "PER_1: PER_1 fiets, PER_1 en PER_1"


@given(
    st.lists(st.sampled_from(["Zoë", "zoe", " ", "\n", "-", "😀", "@", "b.be/", "x"]), max_size=12)
)
def test_the_offsets_are_the_originals_and_all_else_is_kept(parts):
    text = f"Zoë {''.join(parts)}"
    found, spans = redacted(text, "Zoë")
    edges = [0, *(edge for span in spans for edge in (span["start"], span["end"])), len(text)]
    assert edges == sorted(edges)
    assert found == "[PER]".join(text[a:b] for a, b in zip(edges[::2], edges[1::2], strict=True))


def test_rival_candidates_add_up(trained_path):
    ask_for_candidates(nlp := spacy.load(trained_path), 0.001)
    doc = nlp("Volgens Xaver van Qwerty is het goed.")
    word = doc[1]
    total = sum(s._.confidence for group in doc.spans.values() for s in group if word in list(s))
    chances = Chances(doc, nlp.pipe_labels["crf_ner"])
    covers = [
        any(a <= word.idx < b for a, b, _ in chances.hidden(total + by)) for by in (-0.01, 0.01)
    ]
    assert covers == [True, False]


@given(st.integers(1, 400), st.integers(0, 12), st.sampled_from([0.8, 0.95, 0.98]))
def test_the_bound_is_the_binomial_tail(total, missed, recall):
    missed = min(missed, total)
    tail = sum(
        math.comb(total, k) * (1 - recall) ** k * recall ** (total - k) for k in range(missed + 1)
    )
    assert shows({"names": total, "missed_names": missed}, recall) == (tail <= 1 - 0.9)


def test_the_threshold_comes_from_dev_or_the_reason_is_given(trained_path, tmp_path):
    (tmp_path / "a.txt").write_text(TEXT)
    given = trained_path, tmp_path / "a.txt", tmp_path / "out"
    found = api.redact(*given, recall=0.8, dev=SAMPLE / "train.conll", workers=1)
    assert found["dev"]["recall"] > 0.8 and found["records"] == 1
    for options, message in [
        (
            {"recall": 0.98, "dev": SAMPLE / "dev.conll"},
            "too small for --recall 0.98: that takes 114",
        ),
        ({"recall": 0.98}, "pass --recall with --dev"),
        ({"threshold": 0.5, "labels": "PERSON"}, "the model's labels: LOC"),
        ({"threshold": 0.123}, "cannot resume: the task was"),
    ]:
        with pytest.raises(InputError, match=message):
            api.redact(*given, **options)


def test_no_output_reject_or_message_holds_a_hidden_name(trained_path, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("in/deep").mkdir(parents=True)
    Path("in/deep/a.txt").write_bytes(f"{TEXT}\r\n".encode())
    tagged = {"id": 1, "text": TEXT, "entities": [{"text": "Anke de Wit"}], "year": 2020}
    tagged["input_entities"] = ["Anke"]
    Path("a.jsonl").write_text(f'{json.dumps(tagged)}\n{{"Anke": 1}}\nAnke\n')
    Path("b.csv").write_text(f"{TEXT}\n")

    def run(line):
        words = ["redact", str(trained_path), "--threshold=0.3", "--workers=1", *line.split()]
        output = CliRunner().invoke(app, words, catch_exceptions=False).output
        assert "Anke" not in output
        return output

    assert "Passed on unread, with any names in them: 'id', 'year'" in run("a.jsonl b.csv -o out")
    assert not any(b"Anke" in file.read_bytes() for file in Path("out").rglob("*.json*"))
    record = json.loads(next(Path("out/records").iterdir()).read_text())
    assert (record["text"], record["redactions"]) == (
        HIDDEN,
        [{"start": 16, "end": 27, "label": "PER"}],
    )
    run("in --format text -o texts")
    assert Path("texts/a.txt").read_bytes() == f"{HIDDEN}\r\n".encode()
    run("a.jsonl --format docbin -o docs")
    (doc,) = read_docbin(part := next(Path("docs/records").iterdir()), spacy.blank("nl").vocab)
    assert (doc.text, doc.user_data["record"]["redactions"][0]["end"]) == (HIDDEN, 27)
    assert "Anke" not in spacy.tokens.DocBin().from_disk(part).strings

    require(find_spec("pyarrow"), "the parquet extra")
    import pyarrow as pa
    import pyarrow.parquet as pq

    pq.write_table(pa.Table.from_pylist([tagged]), "a.parquet")
    run("a.parquet --format parquet -o table")
    assert pq.read_table("table/records").to_pylist() == [record]


def test_presidio_gets_the_real_confidence(trained, trained_path):
    require(find_spec("presidio_analyzer"), "the presidio extra")
    code = blocks("redaction.md", "python")[0].replace(
        '"nl_ner_conll2002"', repr(str(trained_path))
    )
    exec(code, names := {})
    found = {result.entity_type: result.score for result in names["results"]}
    expected = dict(
        zip(["PERSON", "LOCATION"], (e._.confidence for e in trained(TEXT).ents), strict=True)
    )
    assert found == pytest.approx(expected)
    unsure = names["CRFRecognizer"](trained_path, {"PER": "NAME"}, 0.001).analyze(TEXT, ["NAME"])
    assert len(unsure) > 1 and {result.entity_type for result in unsure} == {"NAME"}
