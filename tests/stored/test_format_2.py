"""What version 0.1.3 made of corpus/sample. Never write these files again with later code."""

from pathlib import Path

import pytest
import spacy
import srsly

from models import confidences, offsets

STORED = Path(__file__).parent / "format_2"


# With AVX2 a table's model multiplies in 16 bits, and the accurate one in 8.
@pytest.mark.parametrize(("name", "within"), [("ner", 1e-4), ("table", 1e-3), ("accurate", 0.02)])
def test_entities_are_those_of_the_release(name, within):
    nlp, answers = spacy.load(STORED / name), list(srsly.read_jsonl(STORED / f"{name}.jsonl"))
    assert any(answer["ents"] for answer in answers)
    for answer in answers:
        doc = nlp(answer["text"])
        assert offsets(doc) == [tuple(row[:3]) for row in answer["ents"]]
        assert confidences(doc) == pytest.approx([row[3] for row in answer["ents"]], abs=within)
