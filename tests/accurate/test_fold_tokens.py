"""Cross-validation judges what a user's text would get, though its models have no tokenizer."""

import pytest

from spacy_crf.pipeline.recognizer import CRFEntityRecognizer
from spacy_crf.text.layout import layout_of


@pytest.mark.parametrize("model", ["accurate", "fast"])
def test_folds_read_the_tokens_and_sentences_of_raw_text(train, model, monkeypatch):
    def sentences(pipe, docs):
        layout = layout_of(docs, pipe.ignore)
        words = zip(layout.starts, layout.form_of, strict=True)
        return "".join(("|" if start else " ") + layout.forms[form] for start, form in words)

    def decode_and_note(pipe, docs):
        read.append(sentences(pipe, docs))
        return decode(pipe, docs)

    read, decode = [], CRFEntityRecognizer.decode
    monkeypatch.setattr(CRFEntityRecognizer, "decode", decode_and_note)
    records = [
        {
            "text": f"南京好。Ajaxfans 第{n}",
            "label": [[0, 2, "LOC"], [4, 8, "ORG"]],
            "sents": [{"start": 0, "end": 12}, {"start": 13, "end": 15}],
        }
        for n in range(8)
    ]
    nlp = train(records, model=model)
    judged = read[-1]
    nlp(records[0]["text"])
    assert read[-1] == "|南 京 好 。|Ajax fans 第 0"
    assert judged.count("|南 京 好 。|Ajax fans 第 ") == judged.count("南") > 0
    assert len(nlp.get_pipe("crf_ner").cfg["cuts"]) == 2  # the ending, in either letter case
