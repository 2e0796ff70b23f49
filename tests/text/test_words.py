import unicodedata

import pytest
from hypothesis import given
from hypothesis import strategies as st

from spacy_crf.text.words import MAX_FORM_LENGTH, Kind, describe

KINDS = {
    Kind.WORD: ["Gent", "Noord-Holland", "3,5", "J.", "(", "-", "#", "1", "Amazon.com", "北京"],
    Kind.OPEN_COMPOUND: ["Noord-", "Noord‑", "Amster\u00ad"],
    Kind.STOP: [".", "?!", "…", "。", "！"],
    Kind.COMMA: [",", ";", ":"],
    Kind.CLOSING_BRACKET: [")", "]"],
    Kind.QUOTE: ['"', "’", "»", "''", ",,"],
    Kind.EMOJI: ["😀", "👍🏽", "🇳🇱", "👨\u200d👩\u200d👧", "❤\ufe0f", "1\ufe0f\u20e3"],
    Kind.URL: ["https://x.nl/a?b=1", "WWW.X.NL", "jan.maes@x.be"],
    Kind.SPACE: [" ", "\t", "\u00a0", "\u200b", "\ufeff", "\u00ad", "\x00"],
    Kind.LINE_BREAK: ["\n", "\r\n", "\r", " \n  "],
    Kind.BLANK_LINE: ["\n\n", "\r\n\r\n", "\n \n", "\u2029", "\f"],
}


@pytest.mark.parametrize("kind", KINDS, ids=lambda kind: kind.name)
def test_kinds(kind):
    assert {text: describe(text).kind for text in KINDS[kind]} == dict.fromkeys(KINDS[kind], kind)


@pytest.mark.parametrize(
    ("typed", "clean"),
    [
        ("auto’s", "auto's"),
        ("auto´s", "auto's"),
        ("Gent–Brussel", "Gent-Brussel"),
        ("--", "-"),
        ("\ufe58", "-"),
        ("„", '"'),
        ("Belgie\u0308", "België"),
        ("Ĳssel", "IJssel"),
        ("Ｇｅｎｔ", "Gent"),
        ("Amster\u00addam", "Amsterdam"),
        ("\ufeffGent", "Gent"),
    ],
)
def test_every_way_to_type_a_word_is_the_same_word(typed, clean):
    assert describe(typed) == describe(clean)
    assert describe(typed).form == clean


@given(st.text(st.characters(min_codepoint=0xC0, max_codepoint=0x24F, categories=["L"])))
def test_normal_forms_of_latin_letters_agree(text):
    text = text[:20]
    forms = [unicodedata.normalize(form, text) for form in ("NFC", "NFD", "NFKC", "NFKD")]
    assert set(map(describe, forms)) == {describe(text)}


@given(st.text(min_size=1))
def test_only_what_cannot_be_seen_has_no_form(text):
    form, kind = describe(text)
    assert (form == "") == (kind >= Kind.SPACE)


def test_an_enormous_token_keeps_its_two_ends():
    form = describe("Begin" + "x" * 100_000 + "einde").form
    assert (form[:5], len(form), form[-5:]) == ("Begin", MAX_FORM_LENGTH, "einde")
