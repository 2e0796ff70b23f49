"""A model reads its own tokens, whichever the data and the user have."""

import pickle
import re
import warnings
from itertools import cycle, product

import pytest
import spacy
from hypothesis import given
from hypothesis import strategies as st
from spacy.tokens import Doc, DocBin, Span
from spacy.training import Example
from spacy.util import fix_random_seed

from models import confidences, entities, fit, model_config, offsets
from spacy_crf import api
from spacy_crf.bulk.formats import listed
from spacy_crf.data.corpus import write_docbin
from spacy_crf.data.language import new_pipeline
from spacy_crf.pipeline.tokenizer import read_markup
from spacy_crf.text.annotations import split_in_place
from spacy_crf.training.corpus import create_corpus, make_example

CLUBS = "Ajax", "Twente", "Vitesse", "Sparta", "Heracles", "Genk", "Vitax", "Hente", "Gerente"
LINES = [
    *(f"De [ORG {c}]{rest} zongen luid ." for c, rest in product(CLUBS, ["fans", "spelers"])),
    *(f"Wij zagen [ORG {club}] en de voetbalfans ." for club in CLUBS),
    *(f"Neem [COUNT {n}x][DOSE {mg}mg] per dag ." for n, mg in product("123", (20, 50, 100))),
    *(f"우리는 [LOC {c}]{p} 갔다 ." for c, p in product(["부산", "서울", "대구"], ["에", "으로"])),
    *(f"ذهب إلى هنا و[LOC {city}] أمس ." for city in ("بغداد", "دمشق", "تونس")),
    *(f"वह [LOC {city}]में रहा ।" for city in ("दिल्ली", "पटना", "गोवा")),
]


def record(marked):
    text, spans = "", []
    for plain, label, name in re.findall(r"([^\[]*)(?:\[(\w+) (.*?)\])?", marked):
        text += plain + name
        spans += [(len(text) - len(name), len(text), label)] if name else []
    return {"text": text, "label": spans}


def new_model(lang="xx", factory="crf_ner", **config):
    read_markup(nlp := new_pipeline(lang), True, any_script=True)
    nlp.add_pipe("crf_sentencizer")
    config = {"model": model_config(memory=False), "retokenize": True} | config
    nlp.add_pipe(factory, "crf_ner", config=config)
    return nlp


def trained_on(docs, folder, nlp, steps=70):
    write_docbin(docs, folder / "train.spacy")
    read = create_corpus(folder / "train.spacy")
    fix_random_seed(0)
    nlp.initialize(lambda: read(nlp))
    fit(nlp, list(read(nlp)), steps=steps, initialize=False)
    return nlp


@pytest.fixture(scope="module")
def gold():
    return api.convert(list(map(record, LINES)))


@pytest.fixture(scope="module")
def saved(gold, tmp_path_factory):
    folder = tmp_path_factory.mktemp("inside")
    trained_on(gold, folder, new_model()).to_disk(folder / "model")
    return folder / "model"


@pytest.fixture(scope="module")
def nlp(saved):
    return spacy.load(saved)


@pytest.mark.parametrize(
    "marked",
    [
        "De [ORG Herente]fans zongen luid.",
        "De [ORG Vitente]spelers zongen luid.",
        "Wij zagen [ORG Ajax] en de voetbalfans.",
        "Neem [COUNT 2x][DOSE 250mg] per dag.",
        "우리는 [LOC 부구]에 갔다.",
        "ذهب إلى هنا و[LOC بغدس]\u200f أمس.",
        "वह [LOC पटल्ली]में रहा।",
    ],
)
def test_edges_are_found_in_unseen_words_and_only_they_split_a_token(nlp, marked):
    text, spans = record(marked).values()
    doc = nlp(text)
    assert (doc.text, offsets(doc)) == (text, spans)
    assert [ent._.exact_offsets for ent in doc.ents] == [span[:2] for span in spans]
    edges = {edge for span in spans for edge in span[:2] if text[edge : edge + 1].isalnum()}
    assert {t.idx for t in doc} == {t.idx for t in nlp.make_doc(text)} | edges


@pytest.mark.parametrize(
    "word",
    [
        "<b>Vitesse</b>spelers",
        "Vitesse\xadspelers",
        "Vitessespe\xadlers",
        "Vitessespe-\nlers",
        "Vitesse<i>spe</i>lers",
    ],
)
def test_a_word_that_is_read_whole_is_cut_too(nlp, word):
    plain, doc = nlp("De Vitessespelers zongen luid."), nlp(text := f"De {word} zongen luid.")
    assert (doc.text, entities(doc)) == (text, [("Vitesse", "ORG")])
    assert confidences(doc) == pytest.approx(confidences(plain), abs=0.2)


@pytest.mark.parametrize("address", ["www.apotheek.nl/2x50mg/a", "info@a2x50mg.nl"])
def test_an_address_that_the_model_skips_is_not_cut(nlp, address):
    doc = nlp(f"Neem {address} per dag.")
    assert doc[1].text == address and not doc[1].ent_type_


def test_spacys_own_scorer_goes_by_the_exact_offsets(nlp, gold):
    examples = [Example(nlp.make_doc(doc.text), doc) for doc in gold[:18]]
    assert nlp.evaluate(examples)["ents_f"] == 1


def test_a_copy_keeps_its_tokens(nlp):
    assert entities(nlp(nlp.make_doc("De Ajaxfans zongen luid.").copy())) == [("Ajaxfans", "ORG")]


def test_one_chinese_word_takes_no_space_out_of_other_text(nlp):
    words = ["Plan", "B", "5", "in", "北京", "met", "Anke"]
    assert nlp.get_pipe("crf_ner").retokenizer.doc(Doc(nlp.vocab, words)).text.split() == words


def test_a_split_keeps_what_the_doc_has(nlp):
    doc = nlp.make_doc("Hallo <b>Bram</b>. De Ajaxfans zongen luid. Wij zagen Genk.")
    doc.ents, doc.spans["own"] = [Span(doc, 2, 3, "PER", kb_id="Q1")], [doc[-4:-2]]
    doc.cats["sport"], doc.user_data["id"], doc[-3].lemma_, first = 1.0, 7, "zien", doc[0]
    ((tagged, context),) = nlp.pipe([(doc, "context")], as_tuples=True)
    assert tagged is doc and (context, first.text) == ("context", "Hallo")
    assert {("Bram", "Q1"), ("Ajax", "")} <= {(ent.text, ent.kb_id_) for ent in doc.ents}
    assert [s[0].text for s in doc.sents] == ["Hallo", "De", "Wij"] and doc[1].norm_ == "\u200b"
    assert (doc.spans["own"][0].text, doc[-3].lemma_) == ("Wij zagen", "zien")
    assert (doc.cats, doc.user_data["id"]) == ({"sport": 1.0}, 7)


@given(st.text("ab .\n", min_size=1, max_size=15), st.sets(st.integers(0, 15)))
def test_splitting_cuts_where_spacys_retokenizer_does(nlp, text, cuts):
    doc, expected = nlp.make_doc(text), nlp.make_doc(text)
    with expected.retokenize() as retokenizer:
        for token in expected:
            parts = "".join(
                "|" + c if token.idx + n in cuts else c for n, c in enumerate(token.text)
            )
            if len(orths := parts.strip("|").split("|")) > 1:
                retokenizer.split(token, orths, [(token, 0)] * len(orths))
    split_in_place(doc, cuts)
    assert [(t.idx, t.text_with_ws) for t in doc] == [(t.idx, t.text_with_ws) for t in expected]


def parsed(nlp, text):
    doc = nlp.make_doc(text)
    for token in doc:
        token.head, token.dep_ = doc[0], "dep"
    return doc


@pytest.mark.parametrize("make", [lambda nlp, text: Doc(nlp.vocab, text.split()), parsed])
def test_tokens_that_are_not_ours_stay_and_the_entity_carries_its_offsets(nlp, make):
    doc = make(nlp, "De Ajaxfans zongen luid . Neem 2x50mg per dag .")
    assert [token.text for token in doc] == [token.text for token in nlp(doc)]
    assert entities(doc) == [("Ajaxfans", "ORG"), ("2x50mg", "DOSE")]
    (copy,) = DocBin(docs=[doc], store_user_data=True).get_docs(nlp.vocab)
    assert [ent._.exact_offsets for ent in copy.ents] == [(3, 7), (33, 37)]
    assert [entity["text"] for entity in listed(doc.ents, doc.text)] == ["Ajax", "50mg"]
    assert all(0 < ent._.confidence <= 1 for ent in doc.ents)


def test_candidates_are_exact_too_also_in_a_pickled_model(saved):
    nlp = spacy.load(saved, config={"components.crf_ner.spans_key": "all"})
    doc = pickle.loads(pickle.dumps(nlp))("De Ajaxfans zongen luid .")
    assert "Ajax" in [span.text for span in doc.spans["all"]] and len(doc.ents) == 1


def test_a_saved_model_spells_no_part_of_a_word(saved):
    assert b"cuts" in (cfg := (saved / "crf_ner" / "cfg").read_bytes()) and b"fans" not in cfg


def test_nested_entities_and_a_loop_of_ones_own_learn_them_without_the_option(gold):
    nlp = new_model(factory="crf_spans", retokenize=False)
    fit(
        nlp,
        [Example(nlp.make_doc(doc.text), doc) for doc in [*gold[8:12], *gold[27:36:2]]],
        steps=35,
    )
    doc = nlp("Neem 3x10mg per dag . De Genkfans zongen luid .")
    assert [span.text for span in doc.spans["sc"]] == ["3x", "10mg", "Genk"]


def test_a_corpus_with_no_such_edge_learns_no_cut_and_its_docs_are_read_as_they_are(gold):
    nlp = new_model()
    nlp.initialize(lambda: map(make_example, gold[18:27]))
    pipe, doc = nlp.get_pipe("crf_ner"), nlp.make_doc("De Ajaxfans")
    assert "cuts" not in pipe.cfg and pipe.retokenizer.doc(doc) is doc


def test_an_edge_that_would_cut_too_many_words_is_reported_and_not_learnt():
    lines = ["[PER Bram]s boek", *["[PER Kees] en [PER Els]"] * 6]
    docs, nlp = api.convert(list(map(record, lines)), bad_spans="keep"), new_model()
    with pytest.warns(UserWarning, match=r"cannot learn 1 edge.*'Bram\|s'"):
        nlp.initialize(lambda: map(make_example, docs))
    assert "cuts" not in nlp.get_pipe("crf_ner").cfg


SCRIPTS = {
    "zh": ("{} 住在 {} 。", ["林小岚", "王明", "陈大文"], ["南京", "上海", "哈尔滨"]),
    "ja": ("{} は {} に 住む 。", ["森川", "スミス", "田中"], ["札幌", "ロンドン", "京都"]),
    "th": ("{} อยู่ ที่ {} ครับ", ["มะลิ", "สมชาย", "ใจดี"], ["เชียงใหม่", "ภูเก็ต", "ลำปาง"]),
}


def rows_of(script, cut):
    frame, people, places = SCRIPTS[script]
    for person, place in product(people, places):
        for word in frame.format(person, place).split():
            label = {person: "PER", place: "LOC"}.get(word)
            for at, part in enumerate(cut(word)):
                yield f"{part}\t{('I-' if at else 'B-') + label if label else 'O'}\n"
        yield "\n"


@pytest.mark.parametrize(
    ("script", "lang", "cut"),
    [*zip(SCRIPTS, SCRIPTS, cycle([str.split])), *zip(SCRIPTS, cycle(["xx"]), cycle([list]))],
)
def test_scripts_without_spaces_learn_from_words_or_characters(script, lang, cut, tmp_path):
    (tmp_path / "a.conll").write_text("".join(rows_of(script, cut)), encoding="utf-8")
    docs = api.convert(tmp_path / "a.conll", lang=lang, n_sents=1)
    nlp = trained_on(docs, tmp_path, new_model(lang), steps=25)
    frame, (person, *_), (*_, place) = SCRIPTS[script]
    words, expected = frame.format(person, place).split(), [(person, "PER"), (place, "LOC")]
    assert entities(nlp("".join(words))) == expected
    for tokens, space in product([words, list("".join(words))], [False, None]):
        doc = nlp(Doc(nlp.vocab, tokens, None if space is None else [space] * len(tokens)))
        assert [token.text for token in doc] == tokens
        assert [(ent.text.replace(" ", ""), ent.label_) for ent in doc.ents] == expected
        assert confidences(doc) == pytest.approx(confidences(nlp("".join(words))))


def test_in_a_pipeline_with_another_tokenizer_it_still_reads_characters(tmp_path):
    (tmp_path / "a.conll").write_text("".join(rows_of("zh", str.split)), encoding="utf-8")
    own = trained_on(api.convert(tmp_path / "a.conll", n_sents=1), tmp_path, new_model(), steps=25)
    (other := spacy.blank("xx")).add_pipe("crf_ner", source=own)
    other.to_disk(tmp_path / "other")
    for nlp in other, spacy.load(tmp_path / "other"):
        doc = nlp("王明 住在 南京 。")
        assert (len(doc), entities(doc)) == (4, [("王明", "PER"), ("南京", "LOC")])


def test_training_on_other_tokens_than_the_tokenizers_gives_advice_that_works(tmp_path):
    (tmp_path / "a.conll").write_text("".join(rows_of("zh", str.split)) * 3, encoding="utf-8")
    examples = list(map(make_example, api.convert(tmp_path / "a.conll")))
    with pytest.warns(UserWarning, match="Set `retokenize = true`"):
        new_model(retokenize=False).initialize(lambda: examples)
    with warnings.catch_warnings(action="error"):
        new_model().initialize(lambda: examples)
