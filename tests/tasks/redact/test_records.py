"""All of a record is made safe, and its markup, ids and structure stay usable."""

import json
from html.parser import HTMLParser
from pathlib import PurePosixPath

import pytest
import spacy
from hypothesis import given
from hypothesis import strategies as st
from spacy.tokens import Span, SpanGroup

from spacy_crf.pipeline.candidates import CANDIDATES_KEY
from spacy_crf.tasks.redact.contacts import find_contacts
from spacy_crf.tasks.redact.hiding import Chances, Passage

NAME = "Anke de Wit"
KEY = b"0123456789abcdef"


@given(
    st.recursive(
        st.sampled_from([NAME, "anke", "Mevrouw De Wit", b"Anke", 3, None, "ja"]),
        lambda inner: (
            st.lists(inner, max_size=3)
            | st.dictionaries(st.sampled_from([NAME, "Anke", "key"]), inner, max_size=3)
        ),
    )
)
def test_a_name_found_anywhere_is_hidden_everywhere(redacted, value):
    def shape(value):
        parts = value.values() if isinstance(value, dict) else value
        return list(map(shape, parts)) if isinstance(value, dict | list) else type(value)

    new, _ = redacted({"text": "Zij belde.", "author": NAME, "more": value}, NAME)
    assert not any(part in repr(new).lower() for part in ("anke", "wit"))
    assert shape(new["more"]) == shape(value) and new["text"] == "Zij belde."


def test_kept_fields_pass_and_bytes_that_cannot_be_read_do_not(redacted):
    new, _ = redacted({"text": NAME, "Author": NAME, "scan": b"\xffAnke"}, NAME, keep=("author",))
    assert new == {"id": 1, "text": "[PER]", "Author": NAME, "scan": None}


def test_an_id_that_loses_a_name_stays_distinct(redacted):
    def new_id(old, **options):
        return redacted({"id": old, "text": f"{NAME} belde"}, NAME, **options)[0]["id"]

    assert new_id(NAME) == "[PER]~2.7" and new_id("case-17") == "case-17"
    assert new_id(PurePosixPath("brieven/Anke de Wit.txt")) == "brieven/[PER]~2.txt"
    assert new_id(PurePosixPath("anke_de_wit/a.jsonl:7")).endswith("/a~2.jsonl:7")
    assert new_id("Anke", secret=KEY) != new_id("anke", secret=KEY)
    assert new_id(PurePosixPath("anke_de_wit/a.xlsx:2:7")).endswith("/a~2.xlsx:2:7")
    assert new_id({"by": [NAME], "year": 2020}) == {"by": ["[PER]~2.7"], "year": 2020}
    for shaped in (lambda n: {"by": {"name": n}}, lambda n: {n: 1}, lambda n: (n, 1), str.encode):
        assert new_id(shaped("Anke"), secret=KEY) != new_id(shaped("anke"), secret=KEY)


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ('Zie <img alt="Anke de Wit">', 'Zie <img alt="[PER]">'),
        ("Ja <!-- Anke de Wit belde -->", "Ja <!-- [PER] belde -->"),
        ("[profiel](https://x.example/anke-de-wit)", "[profiel]([PER])"),
        ("<a href='/team/anke_de_wit.html'>zij</a>", "<a href='[PER]'>zij</a>"),
        ('<script>var a = "Anke de Wit";</script>', '<script>var a = "[PER]";</script>'),
        ("Zie AnkeDeWit.pdf", "Zie [PER]"),
    ],
)
def test_a_name_that_stands_only_in_markup_or_an_address(redacted, text, expected):
    assert redacted(text, "Anke De Wit" if "AnkeDe" in text else NAME)[0] == expected


@pytest.mark.parametrize(
    "form",
    [
        r"C:\Users\apeeters",
        "~/apeeters",
        "docs/apeeters/map",
        "apeeters",
        "AnkePeeters.PDF",
        "peetersa",
        "BriefPeeters",
    ],
)
def test_a_hidden_name_in_another_form(redacted, form):
    assert redacted(f"Anke Peeters, zie: {form}", "Anke Peeters")[0] == "[PER], zie: [PER]"


def test_markup_stays_well_formed(redacted):
    class Tags(HTMLParser):
        def __init__(self, text):
            super().__init__()
            self.seen = []
            self.feed(text)

        def handle_starttag(self, tag, attributes):
            self.seen.append((tag, [name for name, _ in attributes]))

        def handle_endtag(self, tag):
            self.seen.append(tag)

    name = "Mark</b> <i>Li"
    text = f"<b>{name}</i> <li><mark title=Li><a href='mailto:mli@x.be'>**Mark** _Li_</a></mark>"
    new, spans = redacted(text, name)
    assert new.startswith("<b>[PER]</b> <i>[PER]</i> <li><mark title=[PER]>")
    assert new.endswith("'>**[PER]** _[PER]_</a></mark>") and "mli" not in new
    assert Tags(new).seen == Tags(text).seen and len(spans) == new.count("[")


def test_names_of_tags_keys_and_odd_markup(redacted):
    text = '<?by Peeters?><Peeters data-anke="1">Anke Peeters: [Peeters]</Peeters>'
    new, _ = redacted({"text": text, "Jan Maes": 1, "a@b.be": 2}, "Anke Peeters", "Jan Maes")
    assert new.pop("text") == '<?by [PER]?><PER data-PER="1">[PER]: [[PER]]</PER>'
    assert list(new) == ["id", "[PER]~3", "[EMAIL]~4"]


def test_a_likely_entity_goes_whole():
    doc = spacy.blank("en")("The University of California won")
    spans = [Span(doc, 1, 2, "ORG"), Span(doc, 1, 4, "ORG")]
    doc.spans[CANDIDATES_KEY] = SpanGroup(doc, spans=spans, attrs={"scores": [0.6, 0.3]})
    assert Chances([Passage(doc.text, doc, ["ORG"])], "en").hidden(0.8) == [[(4, 28, "ORG")]]


@pytest.mark.parametrize(
    ("lang", "label", "found"),
    [
        *(("nl", "EMAIL", each) for each in ["anke.dewit@example.nl", "o'neil+x@a.co.uk"]),
        *(("nl", "PHONE", each) for each in ["06-12345678", "(020) 123 45 67", "0471/12.34.56"]),
        *(("hr", "PHONE", each) for each in ["+31 (0)6 1234 5678", "0031 6 12345678"]),
        ("nl", "PHONE", "020-1234567 / 06-12345678"),
        ("en", "PHONE", "(415) 555-2671"),
        ("xx", "PHONE", "612 34 56 78"),
        *(("nl", "BANK", each) for each in ["NL91ABNA0417164300", "be68 5390 0754 7034"]),
        *(("xx", "BANK", each) for each in ["NL91 ABNA 0417 1643 01", "4111 1111 1111 1111"]),
    ],
)
def test_contact_details_are_hidden(redacted, lang, label, found):
    text = f"Kamer 12: {found} en meer."
    assert redacted(text, lang=lang)[0] == f"Kamer 12: [{label}] en meer."
    assert redacted(text, lang=lang, contacts=False)[0] == text


@pytest.mark.parametrize("lang", ["nl", "en", "xx"])
def test_other_numbers_are_not(lang):
    text = "Op 01-02-2020 10:30, in 1999-2000 en op 2021-03-04 was het 0.123456789, of 1.250,00."
    assert find_contacts(text, lang) == []


def test_a_key_gives_a_name_one_pseudonym_in_every_record(redacted):
    def pseudonym(text, key=KEY):
        names = [name for name in ("Jan Maes", NAME) if name in text]
        return redacted(text, *names, pseudonyms=True, secret=key)[0].split()[-1]

    assert pseudonym(NAME) == pseudonym(f"Jan Maes en {NAME} en Anke") != pseudonym("Jan Maes")
    assert pseudonym(NAME) != pseudonym(NAME, KEY[::-1])
    assert pseudonym("06-12345678") == pseudonym("06 1234 5678") != pseudonym("06-12345679")
    assert "anke" not in json.dumps(pseudonym(NAME)).lower()


@pytest.mark.parametrize(
    ("before", "address", "after"),
    [
        ("请联系", "a@b.cn", "谢谢"),
        ("메일은 ", "a@b.kr", "입니다"),
        ("中 ", "renée@b.be", " 文"),
        ("写给 ", "张伟@例子.中国", " 吧"),
    ],
)
def test_an_address_goes_whole_and_without_the_words_that_touch_it(before, address, after):
    text = before + address + after
    assert [text[start:end] for start, end, _ in find_contacts(text, "xx")] == [address]
