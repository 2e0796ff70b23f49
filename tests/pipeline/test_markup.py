"""Marked-up text through a whole pipeline. tests/text/test_layouts.py has the rules."""

import html
import pickle
import random
import re

import pytest
import spacy
from spacy.tokens import Doc, DocBin, Span

from models import ROOT, blank_tagger, confidences, entities, offsets
from spacy_crf.api import evaluate
from spacy_crf.pipeline.tokenizer import read_markup
from spacy_crf.text.cutting import cut_tokens
from spacy_crf.text.layout import IGNORABLE, Layout
from spacy_crf.text.marks import marks_of
from spacy_crf.training.copies import bare, from_rows, recase, to_rows
from spacy_crf.training.corpus import make_example

PAGE = "<p>Dat zei <b>Anke de Wit</b> in [Leuven](https://x.nl).</p>\n- Zwolle\n- Assen"
MARKS = [("<b>", "</b>"), ('<a href="x y">', "</a>"), ("__", "__"), ("*", "*"), ("[", "](a.html)")]


def with_markup(lang):
    read_markup(nlp := spacy.blank(lang), markup=True)
    return nlp


def test_marked_up_words_give_the_entities_of_the_plain_ones(trained, articles):
    draw = random.Random(0)

    def mark(match):
        word = "".join(f"&#{ord(c)};" if draw.random() < 0.1 else c for c in match[0])
        return word.join(draw.choice(MARKS)) if draw.random() < 0.5 else word

    for article in articles[:3]:
        plain, marked = trained(article), trained(re.sub(r"(?<= )\w+(?= )", mark, article))
        stripped = [
            (html.unescape(re.sub(r"<.*?>|\]\(.*?\)|[\[*_]", "", text)), label)
            for text, label in entities(marked)
        ]
        assert stripped == entities(plain) != []
        assert confidences(marked) == pytest.approx(confidences(plain), abs=1e-4)
        assert not any(text[0] in "<[*_" or text[-1] in ">*_" for text, _ in entities(marked))


@pytest.mark.parametrize(
    "copy",
    [
        bare,
        pytest.param(lambda doc: recase(doc, str.upper), id="recase"),
        pytest.param(lambda doc: from_rows(doc, to_rows(doc)), id="rows"),
        pytest.param(lambda doc: cut_tokens(doc, {4}), id="cut"),
        pytest.param(lambda doc: Doc(doc.vocab).from_bytes(doc.to_bytes()), id="bytes"),
        pytest.param(lambda doc: next(DocBin(docs=[doc]).get_docs(spacy.Vocab())), id="DocBin"),
    ],
)
def test_a_copy_knows_its_markup(trained, copy):
    doc = trained.make_doc(PAGE)
    assert marks_of(copy(doc)) == marks_of(doc) != []


def test_gold_tokens_are_scored_with_their_markup(trained):
    gold = trained(PAGE)
    assert ("Anke de Wit", "PER") in entities(gold)
    assert evaluate(trained, [gold])["f1"] == 1


def test_a_pickled_pipeline_reads_markup(trained):
    assert offsets(pickle.loads(pickle.dumps(trained))(PAGE)) == offsets(trained(PAGE))


def test_markup_can_be_turned_off(trained_path):
    doc = spacy.load(trained_path, config={"nlp.tokenizer.markup": False})(f"{PAGE} &euml;")
    layout = Layout([doc], IGNORABLE)
    assert {"<", "b", "[", "-", "euml"} <= {layout.forms[form] for form in layout.form_of}


@pytest.mark.parametrize(
    ("lang", "text", "words"),
    [
        ("en", "<i>Ann</i> can't see <b>O&#39;Neill</b>.", "Ann ca n't see O'Neill ."),
        ("de", "**Köln**–Bonn, z.B.", "Köln - Bonn , z.B."),
        ("ru", "<td>Москва</td><td>_Пётр_</td>", "Москва Пётр"),
        ("zh", "在**北京**<br>住", "在 北 京 住"),
    ],
)
def test_any_languages_tokenizer_is_saved_and_cuts_around_markup(tmp_path, lang, text, words):
    with_markup(lang).to_disk(tmp_path)
    layout = Layout([doc := spacy.load(tmp_path)(text)], IGNORABLE)
    assert (doc.text, [layout.forms[form] for form in layout.form_of]) == (text, words.split())


def test_the_base_tokenizer_keeps_its_settings_and_its_norms():
    nlp = with_markup("en")
    nlp.tokenizer.add_special_case("gimme", [{"ORTH": "gim", "NORM": "give"}, {"ORTH": "me"}])
    nlp.tokenizer.infix_finditer = re.compile("x").finditer
    assert [token.norm_ for token in nlp("<p>gimme axb")][1:] == ["give", "me", "a", "x", "b"]


def test_a_released_pipeline_can_take_the_new_tokenizer(tmp_path):
    nlp = spacy.load(ROOT / "tests" / "stored" / "format_1" / "ner")
    expected = entities(nlp("Anke de Wit woont in Leuven."))
    read_markup(nlp, markup=True)
    nlp.to_disk(tmp_path)
    assert entities(spacy.load(tmp_path)("_Anke de Wit_ woont in <b>Leuven</b>.")) == expected != []


@pytest.mark.parametrize("text", ["Anke \ud800", "<b>é \udfff</b>"])
def test_half_a_surrogate_pair_is_named_with_its_offset(trained, text):
    with pytest.raises(UnicodeEncodeError, match=r"surrogate pair, '\\ud...', at offset 5"):
        trained(text)


def test_an_entity_on_markup_is_warned_of():
    read_markup(nlp := blank_tagger(), markup=True)
    gold = nlp.make_doc("Zie __init__ hier")
    gold.set_ents([Span(gold, 1, 4, "CODE")])
    with pytest.warns(UserWarning, match="'__init__' .CODE.: it skips markup"):
        nlp.initialize(lambda: [make_example(gold)])
