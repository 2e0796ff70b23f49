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
from models import SAMPLE, examples_of
from spacy_crf import api
from spacy_crf.cli import app
from spacy_crf.data.corpus import read_docbin
from spacy_crf.errors import InputError
from spacy_crf.pipeline.candidates import ask_for_candidates
from spacy_crf.tasks.redact.hiding import Chances, Passage
from spacy_crf.tasks.redact.threshold import shows
from support import require

TEXT = "Gisteren reisde Anke de Wit naar Leuven."
HIDDEN = "Gisteren reisde [PER] naar Leuven."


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
def test_a_name_is_hidden_throughout_its_document(redacted, later, expected):
    assert (
        redacted(f"Zoë de Wit zei: {later}", "Zoë de Wit", contacts=False)[0]
        == f"[PER] zei: {expected}"
    )


@pytest.mark.parametrize(
    ("name", "later", "expected"),
    [
        (
            "Ben De Smet",
            "Ik ben. De man zag Ben via ben@b.be",
            "Ik ben. De man zag [PER] via [PER]",
        ),
        ("Anke Peeters", "zei Pee-\nters, Pee\xadter\xads", "zei [PER], [PER]"),
        ("Anke Peeters", "de Peeters-\r\nwet", "de [PER]-\r\nwet"),
        ("Anke Pee-\nters", "zei Peeters", "zei [PER]"),
        ("민수", "어제 민수도 왔다", "어제 [PER]도 왔다"),
        ("Els Dan", "Dan lacht dan", "[PER] lacht dan"),
        ("Søren Müller", "soren@b.be, mueller@b.be", "[PER], [PER]"),
        ("张伟", "我们见到张伟了", "我们见到[PER]了"),
    ],
)
def test_common_words_and_other_scripts_are_hidden_as_names_only(redacted, name, later, expected):
    assert redacted(f"{name} zei! {later}", name, contacts=False)[0] == f"[PER] zei! {expected}"


def test_a_pseudonym_is_stable_and_a_shared_surname_gets_its_own(redacted):
    text = "Jan Maes en Els Maes zien Zoë Claes. Claes groet Jan, Maes en JAN MAES."
    found, _ = redacted(text, "Jan Maes", "Els Maes", "Zoë Claes", pseudonyms=True)
    assert found == "PER_1 en PER_2 zien PER_3. PER_3 groet PER_1, PER_4 en PER_1."
    text = "Anke de Wit: Ankes fiets, anke@b.be en A. de Wit"
    found, _ = redacted(text, "Anke de Wit", "A. de Wit", pseudonyms=True, contacts=False)
    assert found == "PER_1: PER_1 fiets, PER_1 en PER_1"


@given(
    st.lists(st.sampled_from(["Zoë", "zoe", " ", "\n", "-", "😀", "@", "b.be/", "x"]), max_size=12)
)
def test_the_offsets_are_the_originals_and_all_else_is_kept(redacted, parts):
    text = f"Zoë {''.join(parts)}"
    found, spans = redacted(text, "Zoë", contacts=False)
    edges = [0, *(edge for span in spans for edge in (span["start"], span["end"])), len(text)]
    assert edges == sorted(edges)
    assert found == "[PER]".join(text[a:b] for a, b in zip(edges[::2], edges[1::2], strict=True))


def test_rival_candidates_add_up(trained_path):
    ask_for_candidates(nlp := spacy.load(trained_path), 0.001)
    doc = nlp("Volgens Xaver van Qwerty is het goed.")
    word = doc[1]
    total = sum(s._.confidence for group in doc.spans.values() for s in group if word in list(s))
    chances = Chances([Passage(doc.text, doc, nlp.pipe_labels["crf_ner"])], "nl")
    covers = [
        any(a <= word.idx < b for a, b, _ in chances.hidden(total + by)[0]) for by in (-0.01, 0.01)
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
        ({"threshold": 0.123}, "cannot resume: the threshold was"),
    ]:
        with pytest.raises(InputError, match=message):
            api.redact(*given, **options)


@pytest.fixture
def run(trained_path, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)

    def run(line, status=0):
        words = ["redact", str(trained_path), "--threshold=0.3", "--workers=1", *line.split()]
        result = CliRunner().invoke(app, words, catch_exceptions=False)
        assert "Anke" not in result.output and result.exit_code == status
        for file in Path(words[-1]).rglob("*"):
            assert "Anke" not in str(file) and (file.is_dir() or b"Anke" not in file.read_bytes())

    return run


def test_no_output_reject_or_message_holds_a_hidden_name(run):
    Path("in").mkdir()
    tagged = {"id": 1, "text": TEXT, "entities": [{"text": "Anke de Wit"}], "year": 2020}
    tagged |= {"redactions": ["Anke"], "to": {"Anke": "mevrouw De Wit"}}
    Path("in/a.jsonl").write_text(f'{json.dumps(tagged)}\n{{"Anke": 1, "id": "Anke"}}\nAnke\n')
    for name in "Anke de Wit.csv", "Anke.odt", "Anke.txt.gz":
        Path("in", name).write_text(f"Anke {TEXT}\n")
    run("in -o out", status=3)
    record = json.loads(next(Path("out/records").iterdir()).read_text())
    assert (record["text"], record["year"], record["input_redactions"]) == (HIDDEN, 2020, ["[PER]"])
    assert record["redactions"] == [{"start": 16, "end": 27, "label": "PER"}]
    rejects = map(json.loads, Path("out/rejects.jsonl").read_text().splitlines())
    assert [(each["source"], each.get("line")) for each in rejects][2:] == [
        ("file 3", 2),
        ("file 3", 3),
    ]
    run("in/a.jsonl --format docbin -o docs", status=3)
    (doc,) = read_docbin(part := next(Path("docs/records").iterdir()), spacy.blank("nl").vocab)
    assert (doc.text, doc.user_data["record"]["redactions"][0]["end"]) == (HIDDEN, 27)
    assert "Anke" not in repr([spacy.tokens.DocBin().from_disk(part).strings, doc.user_data])

    require(find_spec("pyarrow"), "the parquet extra")
    import pyarrow as pa
    import pyarrow.parquet as pq

    del tagged["to"], record["to"]
    pq.write_table(pa.Table.from_pylist([tagged]), "a.parquet")
    run("a.parquet --format parquet -o table")
    assert pq.read_table("table/records").to_pylist() == [record]
    unused = pa.DictionaryArray.from_arrays([0], ["ja", "Anke de Wit"])
    pq.write_table(
        pa.table({"text": ["Het regent."], "kind": unused, "Anke de Wit": [1]}), "b.parquet"
    )
    run("b.parquet --format parquet -o other")
    assert pq.read_table("other/records")["kind"].chunk(0).dictionary.to_pylist() == ["ja"]


def test_text_files_keep_their_folders_and_stay_apart(run):
    Path("in/deep").mkdir(parents=True)
    for name in "deep/Anke de Wit.txt", "deep/Anke.txt", "plain.txt":
        Path("in", name).write_bytes(f"{TEXT}\r\n".encode())
    Path("in/z Anke.txt").write_bytes(b"\0")
    run("in --format text -o out", status=3)
    found = sorted(file.relative_to("out").as_posix() for file in Path("out").rglob("*.*"))
    assert found == ["deep/[PER]~1.txt", "deep/[PER]~2.txt", "plain.txt", "rejects.jsonl"]
    assert Path("out/plain.txt").read_bytes() == f"{HIDDEN}\r\n".encode()


def test_keyed_pseudonyms_are_the_same_in_any_run_and_the_key_is_not_written(
    trained_path, tmp_path
):
    (key := tmp_path / "key.txt").write_text(secret := "een heel lange sleutel")
    (texts := tmp_path / "a.txt").write_text(f"{TEXT}\n" * 3)
    options = {"threshold": 0.3, "key": key, "input_format": "lines", "workers": 1}
    for size in 1, 1000:
        api.redact(trained_path, texts, tmp_path / f"out{size}", part_size=size, **options)
    lines = (line for part in tmp_path.glob("out*/*/*") for line in part.read_text().splitlines())
    (text,) = {json.loads(line)["text"] for line in lines}
    assert "PER_" in text and secret not in (tmp_path / "out1/run.json").read_text()
    key.write_text(secret[::-1])
    with pytest.raises(InputError, match="cannot resume: --key was"):
        api.redact(trained_path, texts, tmp_path / "out1", part_size=1, **options)


def test_presidio_gets_the_real_confidence(trained, trained_path):
    require(find_spec("presidio_analyzer"), "the presidio extra")
    code = blocks("guides/redaction.md", "python")[0].replace(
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


@pytest.mark.parametrize("own_engine", [True, False])
def test_presidio_sees_context_and_runs_the_model_once(trained_path, own_engine, monkeypatch):
    require(find_spec("presidio_analyzer"), "the presidio extra")
    from presidio_analyzer import AnalyzerEngine, Pattern, PatternRecognizer, RecognizerRegistry
    from presidio_analyzer.nlp_engine import SpacyNlpEngine

    from spacy_crf.pipeline.recognizer import CRFEntityRecognizer
    from spacy_crf.presidio import CRFRecognizer

    pattern = Pattern("code", r"\d{4}", 0.1)
    codes = PatternRecognizer(
        "ZIP", patterns=[pattern], context=["postcode"], supported_language="nl"
    )
    registry = RecognizerRegistry(
        [ours := CRFRecognizer(trained_path), codes], supported_languages=["nl"]
    )
    theirs = SpacyNlpEngine([{"lang_code": "nl", "model_name": str(trained_path)}])
    analyzer = AnalyzerEngine(
        registry, ours.nlp_engine() if own_engine else theirs, supported_languages=["nl"]
    )
    calls, predict = [], CRFEntityRecognizer.predict
    monkeypatch.setattr(CRFEntityRecognizer, "predict", lambda *a: calls.append(1) or predict(*a))
    found = {r.entity_type: r.score for r in analyzer.analyze(f"{TEXT} Postcode 3000.", "nl")}
    assert found["ZIP"] == pytest.approx(0.45) and "PERSON" in found and len(calls) == 1


def test_for_presidio_a_model_of_no_language_serves_any_and_tags_are_no_entities():
    require(find_spec("presidio_analyzer"), "the presidio extra")
    from presidio_analyzer import AnalyzerEngine, RecognizerRegistry

    from spacy_crf.presidio import CRFRecognizer

    nlp = spacy.blank("xx")
    nlp.add_pipe("entity_ruler").add_patterns([{"label": "PER", "pattern": "Ivan"}])
    nlp.add_pipe("tagger").add_label("NOUN")
    nlp.get_pipe("tagger").initialize(lambda: examples_of(nlp))
    ours = CRFRecognizer(nlp)
    registry = RecognizerRegistry([ours], supported_languages=["hr"])
    analyzer = AnalyzerEngine(registry, ours.nlp_engine(), supported_languages=["hr"])
    assert [r.entity_type for r in analyzer.analyze("Ivan spava", "hr")] == ours.supported_entities
