"""Pipelines that commit 87a80eb trained and saved on corpus/sample, with the answers it gave.

Never write these files again with later code. `write.py` says how they were made.
"""

from importlib.util import find_spec
from pathlib import Path

import pytest
import spacy
import srsly

from models import examples_of, fit
from support import require

STORED = Path(__file__).parent / "format_1"
WITH_CANDIDATES = {"components": {"crf_ner": {"spans_key": "likely"}}}


@pytest.fixture(params=["as stored", "saved again"])
def load(request, tmp_path):
    def load(name, **options):
        if name == "transformer":
            require(find_spec("transformers"), "the transformers extra")
        if request.param == "as stored":
            return spacy.load(STORED / name, **options)
        spacy.load(STORED / name).to_disk(tmp_path)
        return spacy.load(tmp_path, **options)

    return load


def assert_same_spans(spans, stored):
    assert [[s.start_char, s.end_char, s.label_] for s in spans] == [row[:3] for row in stored]
    assert [s._.confidence for s in spans] == pytest.approx([row[3] for row in stored], abs=1e-4)


@pytest.mark.usefixtures("every_kernel")
@pytest.mark.parametrize("name", ["ner", "transformer"])
def test_entities_and_candidates_are_those_of_the_release(load, name):
    nlp, answers = (
        load(name, config=WITH_CANDIDATES),
        list(srsly.read_jsonl(STORED / f"{name}.jsonl")),
    )
    assert any(answer["ents"] for answer in answers)
    for answer in answers:
        doc = nlp(answer["text"])
        assert_same_spans(doc.ents, answer["ents"])
        assert_same_spans(doc.spans["likely"], answer["candidates"])


def test_tags_are_those_of_the_release(load):
    nlp = load("pos")
    for answer in srsly.read_jsonl(STORED / "pos.jsonl"):
        assert [token.tag_ for token in nlp(answer["text"])] == answer["tags"].split()


@pytest.mark.parametrize("name", ["ner", "transformer"])
def test_training_goes_on_from_the_stored_weights(load, name):
    nlp = load(name)
    losses = fit(nlp, examples_of(nlp), steps=8, initialize=False)
    assert losses[-1] < losses[0]
