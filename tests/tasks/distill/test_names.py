"""From a list of names to the labels that a first model learns."""

import json

import pytest
import spacy
from hypothesis import given, settings
from hypothesis import strategies as st

from spacy_crf.data.labels import LabelMap
from spacy_crf.data.notes import Place
from spacy_crf.errors import InputError
from spacy_crf.tasks.distill.choosing import choose_texts
from spacy_crf.tasks.distill.matching import NameList
from spacy_crf.tasks.distill.merging import labelled, merged, raised
from spacy_crf.tasks.distill.names import Name, read_names

NLP = spacy.blank("en")
LISTED = [("Zoë Maes", "PER"), ("Peeters, Maes & Co", "ORG")]


def names_in(path, pairs=None):
    return [name[:2] for name in read_names(path, "nl", LabelMap(pairs))]


def name_list(pairs):
    return NameList([Name(*pair, Place("names.csv")) for pair in pairs], NLP)


def shown(text, spans):
    """Such as `Anke/PER ?Gent`, for an entity and an unknown word."""
    marks = {0: "?{0}", 1: "+{0}", 3: "{0}/{1}"}
    doc = labelled(NLP(text), spans)
    return " ".join(marks[t.ent_iob].format(t, t.ent_type_) for t in doc if t.ent_iob in marks)


@pytest.mark.parametrize(
    ("content", "encoding"),
    [
        ('name,label\nZoë Maes,PER\n"Peeters, Maes & Co",ORG\n', "utf-8"),
        ("Label;Name;\r\nPER ;Zoë\xa0 Maes;\r\n;;\r\nORG;Peeters, Maes & Co;\r\n", "cp1252"),
        ("Our names\n\nid\tname\tlabel\n1\tZoë Maes\tPER\n2\tPeeters, Maes & Co\tORG", "utf-16"),
        ("name;label\nZoë Maes;PER\nname;label\n;PER\nPeeters, Maes & Co;ORG", "utf-8-sig"),
    ],
)
def test_a_list_is_read_as_spreadsheets_save_it(tmp_path, content, encoding):
    (path := tmp_path / "names.csv").write_bytes(content.encode(encoding))
    assert names_in(path) == LISTED


def test_a_workbook_and_patterns_are_read(tmp_path):
    from openpyxl import Workbook

    book = Workbook()
    for row in [("Name", "Label"), *LISTED, (747, "PLANE")]:
        book.active.append(row)
    book.save(path := tmp_path / "names.xlsx")
    assert names_in(path, "PER=P") == [("Zoë Maes", "P"), LISTED[1], ("747", "PLANE")]
    patterns = [("Gent", "LOC"), ([{"LOWER": "flight"}, {"IS_DIGIT": True}], "FLIGHT")]
    lines = (json.dumps({"pattern": pattern, "label": label}) for pattern, label in patterns)
    (path := tmp_path / "names.jsonl").write_text("\n".join(lines))
    assert names_in(path) == patterns


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("a.csv", "Gent,LOC\n", "no column 'name'.*needs the columns"),
        ("a.csv", "name\nGent\n", "no column 'label'"),
        ("a.csv", "name,label\n", "holds no names"),
        ("a.csv", "name,label\nGent,LOC\nAnke,\n", "line 3.*'Anke' has no label"),
        ("a.csv", "name,label\nMaes, Zoë,PER\n", "line 2.*3 cells"),
        ("a.csv", "name,label\nGent,LOC\nAalst,loc\n", "line 3.*use one spelling"),
        ("a.jsonl", '{"label": "LOC"}', "line 1.*must look like"),
        ("a.jsonl", '\n{"label": "A", "pattern": [{"LEMMA": "go"}]}', "line 2.*no lemmas"),
        ("a.jsonl", '{"label": "A", "pattern": [{"WORD": "go"}]}', "line 1.*is no pattern"),
    ],
)
def test_a_fault_in_a_list_is_named(tmp_path, name, content, message):
    (path := tmp_path / name).write_text(content, "utf-8")
    with pytest.raises(InputError, match=message):
        NameList(read_names(path, "en", LabelMap()), NLP)


@pytest.mark.parametrize(
    ("pairs", "text", "expected"),
    [
        ([("York", "A"), ("New York", "B")], "In New York and York.", "New/B +York York/A"),
        ([("flu", "A")], "Flu is here, and FLU kills.", "Flu/A FLU/A"),
        ([("Gent", "A"), ("Gent", "B")], "We love Gent.", "?Gent"),
        ([("York", "A"), ("York Ham", "O")], "We eat York Ham in York.", "York/A"),
        ([("Hope", "A")], "Hope is good. We hope and hope. I met Hope.", "?Hope Hope/A"),
        ([("Will", "A"), ("US", "A")], "Will you? I met Will in the US.", "?Will Will/A US/A"),
        ([("Tea", "A"), ("ALL", "A"), ("Zinc", "A")], "Take all tea, or zinc.", "tea/A zinc/A"),
        ([([{"LOWER": "no"}, {"IS_DIGIT": True}], "A")], "See No 10.", "No/A +10"),
    ],
)
def test_what_a_match_teaches(pairs, text, expected):
    names = name_list(pairs)
    assert shown(text, names.judged(names.counted(names.find(NLP(text))))) == expected


@pytest.mark.parametrize(
    ("name", "written"),
    [
        *(("Grey Heron", f"Grey{gap}Heron") for gap in ("\n", "\r\n", "\xa0", "  ", " \n ")),
        ("O'Neill Lines", "O’Neill Lines"),
        ("Zoë", "Zoe\u0308"),
        ("Saltmere", "Salt\xadmere"),
        ("hepatitis B", "hepatitis B"),
        ("Acme Inc", "Acme Inc"),
        ("Acme Inc.", "Acme Inc."),
    ],
)
def test_a_name_is_found_however_it_is_typed(name, written):
    text = f"We saw {written.removesuffix('.')}."
    names = name_list([(name, "A"), ("Heron", "B")])
    assert names.judged(names.counted(names.find(NLP(text)))) == [(7, 7 + len(written), "A", 1.0)]


def test_patterns_that_spell_out_words_find_what_a_matcher_does():
    patterns = [[{key: "new"}, {key: "york"}] for key in ("LOWER", "ORTH", "TEXT")]
    doc = NLP("New York, new york, new\n\nyork")
    for pattern in [*patterns, [{"LOWER": "New"}]]:
        (matcher := spacy.matcher.Matcher(NLP.vocab)).add("A", [pattern])
        expected = [(span.start_char, span.end_char) for span in matcher(doc, as_spans=True)]
        assert [match[:2] for match in name_list([(pattern, "A")]).find(doc)] == expected
    assert not name_list([("new york", "A")]).find(doc[-3:].as_doc())


@pytest.mark.parametrize(
    ("opinion", "expected"),
    [
        ((13, 17, "B", 0.01), "Jan/A"),
        ((13, 17, "B", 0.25), "Jan/A ?Gent"),
        ((13, 17, "B", 0.6), "Jan/A Gent/B"),
        ((0, 3, "B", 0.99), "Jan/A"),
        ((0, 8, "A", 0.25), "?Jan ?Maes"),
        ((0, 8, "A", 0.9), "Jan/A +Maes"),
    ],
)
def test_a_second_opinion_adds_to_the_list_but_does_not_overrule_it(opinion, expected):
    spans = merged([(0, 3, "A", 1.0)], raised([opinion]))
    assert shown("Jan Maes saw Gent", spans) == expected


@settings(max_examples=15)
@given(st.lists(st.integers(1, 30), min_size=1, max_size=6))
def test_each_name_is_shown_however_common_the_others_are(counts):
    pairs = [(f"Name{'x' * at}", "A") for at in range(len(counts))]
    texts = [
        f"We met {name} {number} times. It rained {at}0{number} times."
        for at, ((name, _), count) in enumerate(zip(pairs, counts, strict=True))
        for number in range(count)
    ]
    words = " ".join(choose_texts(texts, NLP, name_list(pairs), False, 8 * len(counts))).split()
    assert {name for name, _ in pairs} <= set(words) and len(words) <= 8 * len(counts) + 6
