import json
from pathlib import Path

import pytest
import spacy
from spacy.language import Language
from spacy.tokens import Doc

from spacy_crf.api import compare, evaluate
from spacy_crf.data.corpus import read_corpus, write_docbin
from spacy_crf.errors import InputError

SEEN = []


@Language.component("record_input")
def record_input(doc):
    SEEN.append(
        ([sentence.text for sentence in doc.sents], doc.has_annotation("ENT_IOB"), doc.vocab)
    )
    return doc


def ruler(*places):
    nlp = spacy.blank("xx")
    patterns = [{"label": "LOC", "pattern": [{"ORTH": place}]} for place in places]
    nlp.add_pipe("entity_ruler").add_patterns(patterns)
    return nlp


@pytest.fixture
def gold(tmp_path):
    path = tmp_path / "gold.conll"
    path.write_text("-DOCSTART- O\nin O\nGent B-LOC\n\nnaar O\n(Ede) B-LOC\n")
    return path


def test_the_model_gets_tokens_and_sentences_but_no_entities(gold):
    nlp = ruler("Gent")
    nlp.add_pipe("record_input", first=True)
    scores = evaluate(nlp, read_corpus(gold, spacy.blank("xx")))
    assert SEEN.pop() == (["in Gent", "naar (Ede)"], False, nlp.vocab)
    assert (scores["precision"], scores["recall"]) == (1, 0.5)


def test_raw_text_is_tokenised_by_the_model(gold):
    nlp = ruler("Gent", "Ede")
    assert evaluate(nlp, gold)["errors"]["missed"] == 1
    assert evaluate(nlp, gold, raw_text=True)["errors"]["wrong_boundary"] == 1
    nlp.max_length = 5
    with pytest.raises(InputError, match="over 5 characters"):
        evaluate(nlp, gold, raw_text=True)


def test_jsonl_spans_do_not_cut_the_models_tokens(tmp_path):
    path = tmp_path / "gold.jsonl"
    path.write_text(json.dumps({"text": "Gentse Ede", "spans": [[0, 4, "LOC"], [7, 10, "LOC"]]}))
    assert evaluate(ruler("Gent", "Ede"), path)["recall"] == 0.5


@pytest.mark.parametrize(("options", "documents"), [({}, 3), ({"n_sents": 1}, 23)])
def test_columns_score_as_their_docbin_does(tmp_path, options, documents):
    path, nlp = tmp_path / "gold.conll", ruler("Gent")
    path.write_text("Gent B-LOC\n\n" * 12 + "Ede B-LOC\n\n" * 11)
    scores = evaluate(nlp, path, **options)
    assert scores["data"]["documents"] == documents
    assert scores["interval"] == evaluate(nlp, read_corpus(path, nlp, **options))["interval"]


def test_a_docbin_keeps_its_unknown_tags(tmp_path):
    nlp = ruler("Gent", "Ede")
    write_docbin([Doc(nlp.vocab, ["Gent", "Ede"], ents=["B-LOC", None])], tmp_path / "gold.spacy")
    assert evaluate(nlp, tmp_path / "gold.spacy")["precision"] == 1


def test_models_compare_with_models_and_with_files(gold, tmp_path):
    ruler("Gent").to_disk(tmp_path / "model")
    assert compare(tmp_path / "model", ruler("Gent", "(Ede)"), gold)["difference"]["recall"] == 0.5
    assert compare(gold, str(tmp_path / "model"), gold)["difference"]["recall"] == -0.5
    with pytest.raises(InputError, match="name the gold data"):
        compare(tmp_path / "model", gold)


def test_the_report_has_the_learning_curve(gold, tmp_path):
    log, html = Path(tmp_path, "log.jsonl"), Path(tmp_path, "report.html")
    log.write_text("".join(json.dumps({"step": s, "score": s / 400}) + "\n" for s in (0, 200)))
    evaluate(ruler("Gent"), gold, html=html, log=log)
    assert "step 200: 50.0" in html.read_text(encoding="utf-8")
    log.write_text('{"step": 0, "score": 0}\n{"step": 1')
    with pytest.raises(InputError, match="log.jsonl, line 2"):
        evaluate(ruler("Gent"), gold, html=html, log=log)
