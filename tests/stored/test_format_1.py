"""What commits 87a80eb and 16e01f2 made of corpus/sample, with the answers that they gave.

Never write these files again with later code. `write.py` says how they were made.
"""

import shutil
from pathlib import Path

import pytest
import spacy
import srsly

from guides import card, run_lines
from models import examples_of, fit

STORED = Path(__file__).parent / "format_1"
WITH_CANDIDATES = {"components": {"crf_ner": {"spans_key": "likely"}}}


@pytest.fixture(params=["as stored", "saved again"])
def load(request, tmp_path):
    def load(name, **options):
        if request.param == "as stored":
            return spacy.load(STORED / name, **options)
        spacy.load(STORED / name).to_disk(tmp_path)
        return spacy.load(tmp_path, **options)

    return load


def assert_same_spans(spans, stored, within=1e-4):
    assert [[s.start_char, s.end_char, s.label_] for s in spans] == [row[:3] for row in stored]
    assert [s._.confidence for s in spans] == pytest.approx([row[3] for row in stored], abs=within)


@pytest.mark.usefixtures("every_kernel")
@pytest.mark.parametrize("name", ["ner", "transformer", "quantized", "cascade"])
def test_entities_and_candidates_are_those_of_the_release(load, name):
    nlp, answers = (
        load(name, config=WITH_CANDIDATES),
        list(srsly.read_jsonl(STORED / f"{name}.jsonl")),
    )
    assert any(answer["ents"] for answer in answers)
    for answer in answers:
        doc = nlp(answer["text"])
        if name in ("quantized", "cascade"):  # processors round 8 bits differently
            assert_same_spans(doc.ents, answer["ents"], within=0.02)
            sure = [row[:3] for row in answer["candidates"] if row[3] > 0.12]
            found = [[s.start_char, s.end_char, s.label_] for s in doc.spans["likely"]]
            assert [row for row in found if row in sure] == sure
        else:
            assert_same_spans(doc.ents, answer["ents"])
            assert_same_spans(doc.spans["likely"], answer["candidates"])


@pytest.mark.usefixtures("every_kernel")
def test_nested_spans_are_those_of_the_release(load):
    nlp, answers = load("nested"), list(srsly.read_jsonl(STORED / "nested.jsonl"))
    assert any(len(answer["spans"]) > len(answer["ents"]) for answer in answers)
    for answer in answers:
        doc = nlp(answer["text"])
        assert_same_spans(doc.ents, answer["ents"])
        assert_same_spans(doc.spans["sc"], answer["spans"])


def test_a_project_of_the_release_builds_its_wheels(tmp_path):
    project = shutil.copytree(STORED / "project", tmp_path / "project")
    run_lines(["python -m spacy project run all ."], project, ["--vars.min_steps", "10"])
    assert "Scored on the dev set" in card(project)


def test_tags_are_those_of_the_release(load):
    nlp = load("pos")
    for answer in srsly.read_jsonl(STORED / "pos.jsonl"):
        assert [token.tag_ for token in nlp(answer["text"])] == answer["tags"].split()


@pytest.mark.parametrize("name", ["ner", "transformer"])
def test_training_goes_on_from_the_stored_weights(load, name):
    nlp = load(name)
    losses = fit(nlp, examples_of(nlp), steps=8, initialize=False)
    assert losses[-1] < losses[0]
