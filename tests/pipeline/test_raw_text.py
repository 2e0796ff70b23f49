"""Text as people paste it gives the entities of its clean form."""

import re
import textwrap
import unicodedata

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from spacy.tokens import Doc

from models import confidences, entities

ACCENTED = " Zoë Maes uit België zag d'Hondt - de fiere chef - in Noord-Holland... Fijn!"


def wrap(text):
    return textwrap.fill(text, 24, break_long_words=False)


def typeset(text):
    text = re.sub(r'"(.*?)"', r"“\1”", text).replace("'", "’").replace("...", "…")
    return text.replace(" - ", " — ").replace("-", "\u2011")


PASTES = {
    "hard wraps": wrap,
    "CRLF": lambda text: wrap(text).replace("\n", "\r\n"),
    "indented": lambda text: textwrap.indent(wrap(text), "    "),
    "wrapped at every hyphen": lambda text: re.sub(r"(\w-)(\w)", "\\1\n\\2", text),
    "wrapped at a soft hyphen": lambda text: text.replace("Holland", "Hol\u00ad\nland"),
    "a stray soft hyphen": lambda text: text.replace("Holland", "Hol\n\u00ad\nland"),
    "tabs": lambda text: text.replace(" ", "\t"),
    "double spaces": lambda text: text.replace(" ", "  "),
    "no-break spaces": lambda text: text.replace(" ", "\u00a0"),
    "margins": lambda text: f"\ufeff\n\n  {text} \n\n",
    "typographic": typeset,
    "NFD": lambda text: unicodedata.normalize("NFD", text),
    "NFKC": lambda text: unicodedata.normalize("NFKC", typeset(text)),
    "ligatures": lambda text: text.replace("fi", "ﬁ").replace("ij", "ĳ"),
    "soft hyphens": lambda text: re.sub(r"(?<=\w\we)(?=\w\w)", "\u00ad", text),
    "emoji": lambda text: text.replace(". ", ". 👍🏽 ").replace(",", "👨\u200d👩\u200d👧,") + "🇧🇪",
    "URLs": lambda text: text.replace(". ", ". https://x.nl/Gent?q=Anke jan@x.be "),
}


def letters_before(doc, offset):
    """A place in the text that no way of pasting moves."""
    text = re.sub(r"https://\S+|\S+@\S+", "", doc.text[:offset])
    return len(re.findall("[A-Za-z0-9]", unicodedata.normalize("NFKD", text)))


def places(doc):
    return [
        (letters_before(doc, ent.start_char), letters_before(doc, ent.end_char), ent.label_)
        for ent in doc.ents
    ]


@pytest.mark.parametrize("paste", PASTES.values(), ids=PASTES)
def test_pasted_text_gives_the_entities_of_its_clean_form(trained, articles, paste):
    for article in articles[0], articles[-1]:
        text = paste(article + ACCENTED)
        clean, pasted = trained(article + ACCENTED), trained(text)
        assert clean.ents and pasted.text == text != clean.text
        assert places(pasted) == places(clean)
        assert confidences(pasted) == pytest.approx(confidences(clean), abs=1e-4)
        assert all(ent.text == ent.text.strip() for ent in pasted.ents)


@pytest.mark.parametrize("text", ["", " ", "\n\n\t", "\u200b", "😀", "https://x.nl"])
def test_text_with_no_words_has_no_entities(load, text):
    doc = load(spans_key="likely")(text)
    assert (doc.text, doc.ents, len(doc.spans["likely"])) == (text, (), 0)
    assert all(token.ent_iob_ == "O" for token in doc)


def test_whitespace_stays_out_of_an_entity(trained):
    names = ["Leuven", "Assen", "Zwolle", "Anke de Wit", "Den Haag", "Vera Smolders"]
    found = [entities(trained(f"\n\n{name}\n")) for name in names]
    assert found == [entities(trained(name)) for name in names]
    assert set(names) & {text for ents in found for text, _ in ents}


def test_tokens_that_cannot_be_seen_keep_their_rows(trained):
    model = trained.get_pipe("crf_ner").model
    rows = model.predict([Doc(trained.vocab, ["bij", "\n", "\u200b", "Zwolle"])]).emissions
    clean = model.predict([Doc(trained.vocab, ["bij", "Zwolle"])]).emissions
    assert len(rows) == 4
    assert rows[[0, 3]] == pytest.approx(clean, abs=1e-5)


PIECES = ["Anke", "de", "Wit", "Gent", "Noord-", "in", ".", " ", " ", "\n", "\t", "\u200b", "😀"]


@settings(max_examples=60)
@given(st.lists(st.sampled_from(PIECES) | st.characters(codec="utf-8")).map("".join))
def test_any_text_is_tagged_to_the_end(trained, text):
    doc = trained(text)
    assert doc.text == text
    assert all(token.ent_iob for token in doc)
    assert all(ent.text == ent.text.strip() and 0 <= ent._.confidence <= 1 for ent in doc.ents)


@pytest.mark.parametrize("unit", ["x", "a-", "."])
def test_one_enormous_token_does_no_harm(trained, unit):
    doc = trained(f"{unit * 200_000}\n\nAnke de Wit woont in Leuven.")
    assert entities(doc)[-2:] == [("Anke de Wit", "PER"), ("Leuven", "LOC")]


def test_a_long_doc_with_no_punctuation_is_tagged_to_the_end(trained):
    doc = trained("dat maakte schepen Anke de Wit maandag bekend in Leuven " * 1000)
    assert len(list(doc.sents)) == 1
    assert entities(doc) == [("Anke de Wit", "PER"), ("Leuven", "LOC")] * 1000
