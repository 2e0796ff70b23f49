"""What the model reads of lists, tables, mail and markup. `|` starts a sentence."""

import cProfile
import random
import textwrap

import numpy as np
import pytest
import spacy
from hypothesis import given
from hypothesis import strategies as st

from benchmark_scaling import UNITS, read_run
from models import SAMPLE
from spacy_crf.data.corpus import read_corpus
from spacy_crf.text.layout import IGNORABLE, Layout

TOKENIZERS = {
    "ours": {"@tokenizers": "spacy_crf.Tokenizer.v2"},
    "spaCy's": {
        "@tokenizers": "spacy_crf.Tokenizer.v2",
        "base": {"@tokenizers": "spacy.Tokenizer.v1"},
    },
}
NAMES = "Anke de Wit|Pieter Claes|Fatima El Idrissi"
LONG = "Het bestuur kwam gisteren bijeen om de plannen voor het nieuwe jaar te bespreken"

LISTS = {
    "Aanwezig:\nAnke de Wit\nPieter Claes\nFatima El Idrissi": f"Aanwezig :|{NAMES}",
    "Anke de Wit\nPieter Claes": "Anke de Wit|Pieter Claes",
    "Anke de Wit\nPieter Claes\nFatima El Idrissi.": f"{NAMES} .",
    "anke de wit\npieter claes\njoris maes": "anke de wit|pieter claes|joris maes",
    "Anke van Dam\nPieter\nvan der Meer\nJoris": "Anke van Dam|Pieter|van der Meer|Joris",
    "Aanwezig waren\nAnke de Wit\nPieter Claes\nFatima El Idrissi\nDaarna ging men weg.": (
        f"Aanwezig waren|{NAMES}|Daarna ging men weg ."
    ),
    "Anke, voorzitter\nPieter, lid\nJoris, secretaris": (
        "Anke , voorzitter|Pieter , lid|Joris , secretaris"
    ),
    "- Anke de Wit\n- Pieter Claes\n  - Fatima El Idrissi": NAMES,
    "-Anke de Wit\n-Pieter Claes\n-Fatima El Idrissi": NAMES,
    "•Anke de Wit\n\uf0b7\tPieter Claes\n* [x] Fatima El Idrissi\n* ": NAMES,
    "1. Anke de Wit\n2) Pieter Claes\n(3) Fatima El Idrissi": NAMES,
    "a. Anke de Wit\n\nb. Pieter Claes\n\niv. Fatima El Idrissi": NAMES,
    "- Dat zei Johan\n  Verbeek hier.\n- Gent": "Dat zei Johan Verbeek hier .|Gent",
    f"Brand in Gent\n{LONG} en {LONG}.": f"Brand in Gent|{LONG} en {LONG} .",
}
TABLES = {
    "Naam\tStad\nAnke de Wit\tLeuven\nPieter\t\tGent": "Naam|Stad|Anke de Wit|Leuven|Pieter|Gent",
    "Anke de Wit\tLeuven\tZij woont daar.": "Anke de Wit|Leuven|Zij woont daar .",
    "| Naam | Stad |\n|:--|--:|\n|Anke de Wit|Leuven|": "Naam|Stad|Anke de Wit|Leuven",
    "+---+\n│ Anke │ Gent │\n└──┴──┘": "Anke|Gent",
    "Naam         Stad\nAnke de Wit  Gent\nPieter Claes Diest": (
        "Naam|Stad|Anke de Wit|Gent|Pieter Claes|Diest"
    ),
    "Anke de Wit  voorzitter  Gent\nJan          secretaris  Aalst": (
        "Anke de Wit|voorzitter|Gent|Jan|secretaris|Aalst"
    ),
    "Naam\tStad\tLid\tNota\nAnke\tGent\tja\tweg.": "Naam|Stad|Lid|Nota|Anke|Gent|ja|weg .",
    "voorzitter  Anke  Gent\nsecretaris  Jan   Diest": "voorzitter|Anke|Gent|secretaris|Jan|Diest",
    "Anke de Wit,https://x.nl/a,Gent\nJan,,Diest": "Anke de Wit|Gent|Jan|Diest",
    "Anke;Belgi&euml;;3,5;Gent": "Anke|België|3,5|Gent",
    'url":"https://x.nl/a","stad":"Gent': "url|stad|Gent",
    "Anke de Wit ........ Gent": "Anke de Wit|Gent",
}
MAIL = {
    "Van: Anke <a@x.nl>\nAan: Pieter Claes\nOnderwerp: nieuwe plannen": (
        "Van : Anke|Aan : Pieter Claes|Onderwerp : nieuwe plannen"
    ),
    "Met groet,\nPieter Claes\ndirecteur\nKerkstraat 12\n3000 Leuven": (
        "Met groet ,|Pieter Claes|directeur|Kerkstraat 12|3000 Leuven"
    ),
    "Zij schreef:\n> Dat zei Johan\n> Verbeek hier.\n>\n> Anke\n>> Pieter\nJoris": (
        "Zij schreef :|Dat zei Johan Verbeek hier .|Anke|Pieter|Joris"
    ),
    "> Het ging over Noord-\n> Holland.": "Het ging over Noord-Holland .",
    "Anke: ben in Gent\nPieter: goed. Dag Anke\nJoris: Dag.": (
        "Anke : ben in Gent|Pieter : goed .|Dag Anke|Joris : Dag ."
    ),
    "<Mark> hallo Anke\n<Anke> dag": "< Mark > hallo Anke|< Anke > dag",
    "Dag\n-- \nAnke\n-----Original Message-----\nVan": "Dag|Anke|Original Message|Van",
}
MARKUP = {
    'Zie <b>Anke de Wit</b> in <a href="x?a=1&b=>">Gent</a>.': "Zie Anke de Wit in Gent .",
    "<P>Anke</P><p>Pieter<br>Joris<BR/>Gent": "Anke|Pieter|Joris|Gent",
    "<!DOCTYPE html><style>p {}</style><script>if (a<b) x('Gent')</script>Anke<!-- Jan -->": "Anke",
    "<p>\n Dat zei\n <b>\n  <i>\n   Anke\n  </i>\n </b>\n in Gent\n</p>": "Dat zei Anke in Gent",
    "<naam>Anke</naam> <stad>Gent</stad>": "Anke|Gent",
    "Dat zei <persName>Anke</persName> hier": "Dat zei Anke hier",
    "a < b en a <b en c > d <? open": "a < b en a < b en c > d < ?|open",
    'Zij zei: "<i>Kom.</i>" Hij <i>"Nee"</i>': 'Zij zei : " Kom . "|Hij " Nee "',
    "Belgi&euml; Anke&nbsp;de&#160;Wit &amp; Zo&#xEB; &nee;": "België Anke de Wit & Zoë & nee ;",
    "_Anke de Wit_, __Jan__, **Gent**, *Piet*, ~~Els~~ en `Ann`": (
        "Anke de Wit , Jan , Gent , Piet , Els en Ann"
    ),
    "Ant<wbr>werpen <b>Leu</b><b>ven</b> **Noord**-Holland": "Antwerpen Leuven Noord-Holland",
    "Gent[^1] <![CDATA[Anke]]>": "Gent|Anke",
    "[nu][Anke] en [chef](Gent)": "[ nu ] [ Anke ] en [ chef ] ( Gent )",
    "snake_case en a_b_c": "snake_case en a_b_c",
    'In [Gent](https://x.nl/a_(b) "t"), ![Anke](a.png) en [Jan][1] [sic]': (
        "In Gent , Anke en Jan [ sic ]"
    ),
    "# Bezoek aan Gent #\nAnke kwam.\nTitel\n=====\nJan": "Bezoek aan Gent|Anke kwam .|Titel|Jan",
    "Gent–Brugge, Gent&ndash;Diest en Gent—Aalst": "Gent - Brugge , Gent - Diest en Gent - Aalst",
}
PROSE = {
    "Dat zei minister Johan\nVerbeek gisteren.": "Dat zei minister Johan Verbeek gisteren .",
    "Pieter\nClaes woont in Gent.": "Pieter Claes woont in Gent .",
    "Anke de\nWit": "Anke de Wit",
    "Dat zei Anke  de Wit in   Gent.": "Dat zei Anke de Wit in Gent .",
    "Dat\tzei\tJohan\tVerbeek\tvandaag.": "Dat zei Johan Verbeek vandaag .",
    "Dat  zei  Johan  Verbeek\naan  de  heer Jan  Maes,\ngisteren.": (
        "Dat zei Johan Verbeek aan de heer Jan Maes , gisteren ."
    ),
    "Hij werd toen nummer\n2. Dat zei hij": "Hij werd toen nummer 2 .|Dat zei hij",
    "Met Jan Peeters, Anke Wit, Joris\nMaes, Els Janssens": (
        "Met Jan Peeters , Anke Wit , Joris Maes , Els Janssens"
    ),
    "WE NAMEN JOHAN\nVERBEEK OP ZIJN\nWOORD.": "WE NAMEN JOHAN VERBEEK OP ZIJN WOORD .",
    "Gent,Diest, Aalst, Lier en 3,5": "Gent , Diest , Aalst , Lier en 3,5",
    "1. FC Köln won": "1 .|FC Köln won",
}


@pytest.fixture(scope="module", params=TOKENIZERS)
def nlp(request):
    return spacy.blank("nl", config={"nlp": {"tokenizer": TOKENIZERS[request.param]}})


def read(nlp, text):
    doc = nlp(text)
    assert doc.text == text
    layout = Layout([doc], IGNORABLE)
    words = zip(layout.starts, layout.form_of, strict=True)
    return "".join(("|" if start else " ") + layout.forms[form] for start, form in words)[1:]


def unspaced(text):
    """The tokenizers differ in how they cut punctuation, but must agree on the rest."""
    return text.replace(" ", "")


@pytest.mark.parametrize(("text", "expected"), (LISTS | TABLES | MAIL | MARKUP | PROSE).items())
def test_each_layout_however_its_lines_end(nlp, text, expected):
    same = str if nlp.tokenizer.suffix_search is None else unspaced
    for typed in text, text.replace("\n", "\r\n"), f"\ufeff{text}\n", f"\n{text}\n\n":
        assert same(read(nlp, typed)) == same(expected)


@pytest.mark.parametrize("width", [20, 24, 32, 45, 60, 72, 100])
def test_wrapped_prose_reads_as_it_does_on_one_line(nlp, width):
    for doc in read_corpus(SAMPLE / "dev.conll", nlp):
        text = " ".join(sentence.text for sentence in doc.sents if sentence[-1].text == ".")
        wrapped = textwrap.fill(text, width, break_long_words=False, break_on_hyphens=False)
        assert read(nlp, wrapped) == read(nlp, text)
        assert read(nlp, textwrap.indent(wrapped, "> ")) == read(nlp, text)


def test_no_list_of_names_is_read_across(nlp):
    docs, draw = read_corpus(SAMPLE / "train.conll", nlp), random.Random(0)
    names = sorted({ent.text for doc in docs for ent in doc.ents})
    for _ in range(200):
        chosen = draw.sample(names, draw.randint(3, 8))
        joiner = draw.choice(["\n", "\t", "\r\n  ", " | ", "<br>", "\n- "])
        text = joiner.join(["", *chosen])
        assert read(nlp, text) == "|".join(read(nlp, name) for name in chosen), text


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Leu-\nven", "Leuven"),
        ("Ver-\nbeekx", "Verbeekx"),
        ("Heus-\nden", "Heusden"),
        ("oud-\nminister", "oud-minister"),
        ("Steenhof-\nminister", "Steenhof-minister"),
        ("Noord-\nHolland", "Noord-Holland"),
        ("Oost-\nen West", "Oost- en West"),
    ],
)
def test_vectors_tell_a_typesetters_hyphen_from_a_compounds(text, expected):
    nlp = spacy.blank("nl", config={"nlp": {"tokenizer": TOKENIZERS["ours"]}})
    for word in ["Leuven", "Heusden", "oud-minister", "oudminister", "minister", "Oost", "Oosten"]:
        nlp.vocab.set_vector(word, np.ones(1))
    assert read(nlp, text) == expected


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("In Eind\n\u00ad\nhoven woont Anke.", "In Eindhoven woont Anke ."),
        ("In Eind\n\u00adhoven of Eind\u00ad\r\nhoven", "In Eindhoven of Eindhoven"),
        ("Eind\n\u00ad\nho\n\u00ad\nven", "Eindhoven"),
        ("So\0e Gra\0k\0er belde", "Sofie Grafikfier belde"),
        ("Gent\0 Diest \0 en", "Gent Diest en"),
    ],
)
def test_the_debris_of_a_pdf_cuts_no_word(nlp, text, expected):
    assert read(nlp, text) == expected


def test_vectors_tell_which_ligature_was_lost():
    nlp = spacy.blank("nl", config={"nlp": {"tokenizer": TOKENIZERS["ours"]}})
    nlp.vocab.set_vector("Hoffman", np.ones(1))
    assert read(nlp, "So\0e Ho\0man") == "Sofie Hoffman"


PIECES = [
    *"aB1.:-*_>#|[]()`&–\n\t  \r\f\0\xad",
    "<b>",
    "</p>",
    "<!--",
    "-->",
    "&nbsp;",
    "&euml;",
    "](x)",
]


@given(st.lists(st.sampled_from(PIECES)).map("".join) | st.text(st.characters(codec="utf-8")))
def test_any_text_keeps_its_characters_and_reads_the_same_in_a_batch(nlp, text):
    docs = [nlp("Anke\n"), nlp(text), nlp("Gent")]
    alone, batch = Layout(docs[1:2], IGNORABLE), Layout(docs, IGNORABLE)
    assert docs[1].text == text
    assert batch.starts[1:-1].tolist() == alone.starts.tolist()


@pytest.mark.parametrize("unit", UNITS, ids=ascii)
def test_a_long_run_takes_linear_work(nlp, unit):
    """scripts/benchmark_scaling.py times what happens within a call."""

    def calls(count):
        with cProfile.Profile() as profile:
            read_run(nlp, unit, count)
        return sum(entry.callcount for entry in profile.getstats())

    # Quadratic work would be 64 times as much.
    assert calls(125) * 16 > calls(1000)
