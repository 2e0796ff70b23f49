"""Candidates of different labels may overlap, with chances that sum to over 1."""

import spacy
from spacy.tokens import Span

from spacy_crf import api
from spacy_crf.bulk.records import Record, RecordPlace
from spacy_crf.choices import Target
from spacy_crf.entities import entities_of, set_group
from spacy_crf.pipeline.candidates import CANDIDATES_KEY
from spacy_crf.tasks.audit import Audit, Opinion
from spacy_crf.tasks.redact.hiding import Chances, Passage
from spacy_crf.tasks.select import Doubts, Pool, as_docs

TEXT = "Bank van Gent sluit"


def tagged(text, *candidates):
    doc = spacy.blank("xx")(text)
    doc.spans[CANDIDATES_KEY] = [Span(doc, *each[:3]) for each in candidates]
    doc.spans[CANDIDATES_KEY].attrs["scores"] = [each[3] for each in candidates]
    set_group(doc, [Span(doc, *each[:3]) for each in candidates if each[3] > 0.5])
    return doc


def hidden(doc, labels, threshold):
    (spans,) = Chances([Passage(doc.text, doc, labels)], "xx").hidden(threshold)
    return [(doc.text[start:end], label) for start, end, label in spans]


def test_redact_hides_the_inner_or_the_outer_by_its_label():
    doc = tagged(TEXT, (0, 3, "ORG", 0.9), (2, 3, "LOC", 0.8))
    assert hidden(doc, ["LOC"], 0.5) == [("Gent", "LOC")]
    assert hidden(doc, ["LOC", "ORG"], 0.5) == [("Bank van Gent", "ORG")]
    assert Passage(TEXT, doc, ["LOC", "ORG"]).totals.max() == 1


def test_select_keeps_every_entity_whole_in_its_export():
    doc = tagged(TEXT, (0, 3, "ORG", 0.9), (2, 3, "LOC", 0.8))
    doc[2].is_sent_start = True
    record = Record(RecordPlace("a"), TEXT, {"id": 1, "text": TEXT}, len(TEXT), "text")
    fields, passages = Doubts().begin(record, "xx").finish({TEXT: doc})
    (pool := Pool(100, "text")).add(fields | {"passages": passages})
    (passage,) = pool.choose()
    assert passage.doubts == {"bank": 0.03, "van": 0.03, "gent": 0.19}
    (doc,) = as_docs([passage], spacy.blank("nl"), Target.label_studio)
    assert [span.text for span in entities_of(doc)] == ["Bank van Gent", "Gent"]


def test_audit_weighs_a_suspect_against_its_own_label():
    docs = api.convert([(TEXT, {"entities": spans}) for spans in ([], [(9, 13, "PER")])])
    found = [(0, 13, "ORG", 0.9), (9, 13, "LOC", 0.6)]
    doubted = [
        (0, 13, "ORG", 0.45),
        (9, 13, "LOC", 0.45),
        (5, 13, "MISC", 0.4),
        (9, 13, "PER", 0.1),
    ]
    audit = Audit(docs, [Opinion(found, found), Opinion([], doubted)], "a")
    suspects = map(audit.describe, audit.suspects)
    assert sorted((each["kind"], each["score"]) for each in suspects) == [
        ("missed", 0.2),
        ("missed", 0.8),
        ("spurious", 0.8),
    ]
