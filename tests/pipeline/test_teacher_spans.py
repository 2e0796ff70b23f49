import numpy as np
import pytest
from spacy.tokens import Span, SpanGroup

from models import FACTS, blank_tagger, examples_of, fit, gold_doc, model_config
from spacy_crf.pipeline.teacher_spans import TEACHER_SPANS
from spacy_crf.training.corpus import make_example


def taught(doc, spans):
    group = [Span(doc, *span) for span in spans]
    attrs = {"scores": list(spans.values())}
    doc.spans[TEACHER_SPANS] = SpanGroup(doc, name=TEACHER_SPANS, spans=group, attrs=attrs)
    return make_example(doc)


@pytest.mark.parametrize(
    ("head", "scheme"), [("CRF", "BIOES"), ("CRF", "BIO"), ("Softmax", "BIOES")]
)
def test_certain_spans_teach_what_gold_entities_teach(head, scheme):
    nlp = blank_tagger(model=model_config(head), scheme=scheme)
    marked = [*FACTS, "🙂 [PER Anke 🙂 de Wit] www.example.org"]
    gold, mixed = examples_of(nlp, marked), examples_of(nlp, marked)
    for place in 1, 2, 4:
        doc = mixed[place].reference
        spans = {(entity.start, entity.end, entity.label_): 1.0 for entity in doc.ents}
        doc.set_ents([], default="missing")
        mixed[place] = taught(doc, spans)
    fit(nlp, gold, steps=2)
    pipe = nlp.get_pipe("crf_ner")
    scores = pipe.model.predict([example.predicted for example in gold])
    (expected_loss, expected), (loss, gradient) = (pipe.get_loss(e, scores) for e in (gold, mixed))
    assert loss == pytest.approx(expected_loss, rel=1e-5)
    for found, wanted in zip(gradient, expected, strict=True):
        np.testing.assert_allclose(found, wanted, atol=1e-5)


def test_the_student_learns_the_teachers_doubt():
    nlp = blank_tagger(spans_key="all", threshold=0.05, model=model_config(word_dropout=0))
    doubt = {(1, 3, "LOC"): 0.6, (1, 3, "ORG"): 0.25, (2, 3, "PER"): 0.15}
    example = taught(gold_doc(nlp.vocab, "naar ?Den ?Dolder toe"), doubt)
    fit(nlp, [*examples_of(nlp), example], steps=150)
    found = nlp(example.predicted).spans["all"]
    learnt = {(span.start, span.end, span.label_): span._.confidence for span in found}
    assert learnt == pytest.approx(doubt, abs=0.03)
