from spacy.tokens import Doc, DocBin, Span

from models import confidences, entities
from spacy_crf.confidence import register_confidence

TEXT = "Anke de Wit woont in Leuven. Ze sprak met Vera Smolders van Brightwater."


def scored(spans):
    return {(span.start, span.end, span.label_): span._.confidence for span in spans}


def test_only_a_predicted_span_and_label_has_a_confidence(trained):
    doc = trained(TEXT)
    assert doc.ents and all(type(c) is float and 0 < c < 1 for c in confidences(doc))
    assert doc[3:5]._.confidence is None
    assert Span(doc, 0, 3, "LOC")._.confidence is None


def test_it_survives_a_docbin(load):
    nlp = load(spans_key="likely", threshold=0.01)
    doc = nlp(TEXT)
    data = DocBin(docs=[doc], store_user_data=True).to_bytes()
    (restored,) = DocBin(store_user_data=True).from_bytes(data).get_docs(nlp.vocab)
    assert scored(restored.ents) == scored(doc.ents)
    assert scored(restored.spans["likely"]) == scored(doc.spans["likely"])
    assert restored.spans["likely"].attrs["scores"] == doc.spans["likely"].attrs["scores"]


def test_it_survives_joining_cutting_and_merging(load):
    nlp = load()
    doc = nlp(TEXT)
    joined = Doc.from_docs([nlp("Het regent."), doc])
    assert confidences(joined)[-len(doc.ents) :] == confidences(doc)
    assert confidences(doc[5:].as_doc(copy_user_data=True)) == confidences(doc)[1:]
    nlp.add_pipe("merge_entities")
    assert confidences(nlp(TEXT)) == confidences(doc)


def test_it_fills_a_plain_extension_that_other_code_has_registered(trained):
    expected = confidences(trained(TEXT))
    Span.set_extension("confidence", default=None, force=True)
    try:
        assert confidences(trained(TEXT)) == expected
    finally:
        Span.remove_extension("confidence")
        register_confidence()


def test_candidates_hold_the_entities_and_their_rivals(load, trained):
    doc, plain = load(spans_key="likely", threshold=0.01)(TEXT), trained(TEXT)
    group = doc.spans["likely"]
    assert not plain.spans and entities(doc) == entities(plain)
    assert scored(group).items() > scored(doc.ents).items()
    assert group.attrs["scores"] == [span._.confidence for span in group]
    assert len({(span.start, span.end) for span in group}) < len(group)  # told apart by label
    for token in doc:
        assert sum(span._.confidence for span in group if token in span) <= 1 + 1e-9


def test_the_threshold_only_filters(load):
    docs = [load(spans_key="s", threshold=threshold)(TEXT) for threshold in (0.01, 0.4)]
    low, high = (doc.spans["s"] for doc in docs)
    assert 0 < len(high) < len(low)
    assert scored(high) == {span: c for span, c in scored(low).items() if c >= 0.4}
