import datetime
import json
import shutil
import sys
from pathlib import Path

import openpyxl
import pytest
import spacy
from spacy.tokens import DocBin
from spacy.training import Example

from spacy_crf.bulk import tagger
from spacy_crf.bulk.chunks import Chunk
from spacy_crf.bulk.records import ReadOptions, Record, RecordPlace
from spacy_crf.choices import OutputFormat

GENT = {"start": 3, "end": 7, "label": "LOC", "text": "Gent", "confidence": None}


def test_records_keep_their_fields(desk):
    record = {"id": 7, "text": "In Gent", "meta": {"tags": ["a", 1.5]}, "entities": "mine"}
    Path("a.jsonl").write_text(f'{json.dumps(record)}\n{{"text": "", "score": NaN}}\n')
    assert "Tagged 2 records: 2 words, 1 entities" in desk.tag("a.jsonl", "-o", "out").stderr
    assert desk.records() == [
        {**record, "input_entities": "mine", "entities": [GENT]},
        {"id": "a.jsonl:2", "text": "", "score": None, "entities": []},
    ]


def test_offsets_index_the_text_with_its_line_ends(desk):
    text = "😀 Dag\r\nZoë Maes\r\n\r\nin Gent\r\n"
    Path("a.txt").write_bytes(text.encode("utf-8-sig"))
    desk.tag("a.txt", "-o", "out")
    [record] = desk.records()
    assert (record["id"], record["text"]) == ("a.txt", text)
    assert [text[e["start"] : e["end"]] for e in record["entities"]] == ["Zoë Maes", "Gent"]


@pytest.mark.parametrize(
    "stdin", ["PRINT\u2028\n\nIn Gent\r\n", '{"text": "PRINT"}\n\n{"text": "In Gent"}']
)
def test_standard_output_holds_records_alone(desk, stdin):
    _, second = map(json.loads, desk.tag(stdin=stdin).stdout.splitlines())
    assert second == {"id": "stdin:3", "text": "In Gent", "entities": [GENT]}


def test_rejects_have_a_place_and_a_cause_and_the_run_goes_on(desk):
    desk.write("a.jsonl", ["Gent", "a" * 11, "RAISE", "In Gent"])
    Path("b.csv").write_text("id,body\n1,Gent\n")
    result = desk.tag("a.jsonl", "b.csv", "-o", "out", "--max-chars", 10)
    assert [record["id"] for record in desk.records()] == [0, 3]
    found = {(r["source"], r.get("line"), r.get("id")): r["cause"] for r in desk.rejects()}
    assert len(found) == 3
    assert "--max-chars" in found["a.jsonl", 2, 1]
    assert "the trap was sprung" in found["a.jsonl", 3, 2]
    assert "--text-field" in found["b.csv", None, None]
    assert "Rejected 3, listed in out/rejects.jsonl" in result.stderr


def test_a_run_that_tags_nothing_fails_and_can_be_corrected(desk):
    Path("a.csv").write_text("id,Body\n1,In Gent\n")
    assert "no record" in desk.refusal("a.csv", "-o", "out")
    desk.tag("a.csv", "-o", "out", "--text-field", "body")
    assert desk.records() == [{"id": "1", "body": "In Gent", "entities": [GENT]}]
    assert desk.rejects() == []


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ("missing.txt", "no such file"),
        ("a.odt", "--input-format"),
        ("a.txt -", "cannot be mixed"),
        ("a.txt --encoding rot13", "unknown encoding"),
        ("a.txt --format docbin", "needs an --output"),
        ("a.txt -o a.odt", "name a folder"),
        (". -o .", "both input and output"),
    ],
)
def test_a_wrong_command_gives_one_message(desk, arguments, cause):
    Path("a.txt").write_text("Gent")
    Path("a.odt").touch()
    assert cause in desk.refusal(*arguments.split())


def test_a_missing_or_broken_model_gives_one_message(desk):
    Path("a.txt").write_text("Gent")
    assert "not an installed spaCy pipeline" in desk.refusal("a.txt", model="nl_nothing")
    shutil.copytree(desk.model, "broken")
    Path("broken/meta.json").unlink()
    assert "cannot be loaded" in desk.refusal("a.txt", model="broken")


@pytest.mark.parametrize(
    ("arguments", "extra"),
    [("a.txt --ray local", "ray"), ("a.txt --format parquet", "parquet"), ("a.parquet", "parquet")],
)
def test_a_missing_extra_says_what_to_install(desk, monkeypatch, arguments, extra):
    monkeypatch.setitem(sys.modules, "pyarrow", None)
    Path(arguments.split()[0]).touch()
    assert f"pip install 'spacy-crf[{extra}]'" in desk.refusal(*arguments.split(), "-o", "out")
    assert not Path("out").exists()


def test_confidence_is_the_models_own_in_jsonl_and_docbin(desk):
    nlp = spacy.blank("xx")
    nlp.add_pipe("crf_ner")
    examples = [Example.from_dict(nlp.make_doc("In Gent"), {"entities": [(3, 7, "LOC")]})]
    spacy.util.fix_random_seed(0)
    optimizer = nlp.initialize(lambda: examples)
    for _ in range(20):
        nlp.update(examples, sgd=optimizer)
    nlp.to_disk("crf")
    confidence = pytest.approx(spacy.load("crf")("In Gent").ents[0]._.confidence, abs=1e-4)
    desk.write("a.jsonl", ["In Gent"])

    desk.tag("a.jsonl", "-o", "out", model="crf")
    assert desk.records()[0]["entities"] == [{**GENT, "confidence": confidence}]

    desk.tag("a.jsonl", "-o", "docs", "--format", "docbin", model="crf")
    docbin = DocBin(store_user_data=True).from_disk("docs/records/part-0000000.spacy")
    [doc] = docbin.get_docs(spacy.blank("xx").vocab)
    assert (doc.user_data["record"], doc.ents[0]._.confidence) == ({"id": 0}, confidence)


@pytest.mark.parametrize(("words", "length"), [(100, 1), (1, 600)], ids=["many", "long"])
def test_new_words_do_not_pile_up(desk, monkeypatch, words, length):
    monkeypatch.setattr(tagger, "_CHARS_KEPT", 1000)
    job = tagger.Job(*tagger.identify_model(str(desk.model)), ReadOptions(), OutputFormat.jsonl)
    tag = tagger.Tagger(job)
    sizes = []
    for turn in range(4):
        text = "In Gent " + " ".join(f"w{turn}{'x' * length}{n}" for n in range(words))
        records = [
            Record(RecordPlace("a"), t, {"id": 1}, len(t), "text") for t in (f"RAISE r{turn}", text)
        ]
        assert json.loads(tag(Chunk(records)).data)["entities"] == [GENT]
        sizes.append(len(tag._nlp.vocab.strings))
    assert sizes[0] == sizes[-1]


def test_a_workbook_is_tagged_with_its_other_columns(desk):
    book = openpyxl.Workbook()
    for row in (["Day", "Text"], [datetime.date(2020, 1, 2), "In Gent"]):
        book.active.append(row)
    book.save("a.xlsx")
    Path("~$a.xlsx").write_bytes(b"the lock of an open workbook")
    assert desk.tag(".", "--output", "out").exit_code == 0
    ((name, day, text, (entity,)),) = (record.values() for record in desk.records())
    assert (name, day, text, entity["text"]) == ("a.xlsx:2", "2020-01-02", "In Gent", "Gent")
