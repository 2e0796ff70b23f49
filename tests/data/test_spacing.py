"""Readers give the text as it was written."""

import json

import pytest
import spacy
from hypothesis import given, settings
from hypothesis import strategies as st
from spacy.tokens import Doc, DocBin, Span

from spacy_crf import api
from spacy_crf.confidence import get_confidence, set_confidence
from spacy_crf.entities import entities_of, set_group
from spacy_crf.text.spacing import spaces_in


def found(docs):
    return [(doc.text, [entity.text for entity in entities_of(doc)]) for doc in docs]


def rows(words):
    return "".join(f"{word}\tO\n" if word else "\n" for word in words.split("|"))


def conllu(words):
    return "".join(f"{n}\t{word}" + "\t_" * 8 + "\n" for n, word in enumerate(words, 1))


@pytest.mark.parametrize(
    ("words", "text"),
    [
        ("林小岚|住在|南京|。||她|很|忙|。", "林小岚住在南京。她很忙。"),
        ("第一|章||她|很|忙", "第一章 她很忙"),
        ("森|川|は|コ|ー|ヒ|ー|を|飲|む|。", "森川はコーヒーを飲む。"),
        ("他|在|N|B|A|打|了|1|2|年|。||2|0|0|8|。", "他在NBA打了12年。2008。"),
        ("她|在|New|York|住|了|3|.|5|年", "她在New York住了3.5年"),
        ("罗马|（|Rome|,|Italy|）|很|美", "罗马（Rome, Italy）很美"),
        ("I|play|ファイナルファンタジー|daily", "I play ファイナルファンタジー daily "),
        ("มะลิ|ใจดี|มาก||เขา|มา", "มะลิใจดีมาก เขามา"),
        ("มะลิ| |ใจดี| |A4|B5", "มะลิ ใจดี A4B5"),
        ("มะลิ|_|ใจดี|<_>|มาก", "มะลิ ใจดี มาก"),
        ("부|산|에| |간|다|.", "부산에 간다."),
        ("부산|에|간다", "부산 에 간다 "),
        ("The|word|北京|means|capital|.", "The word 北京 means capital . "),
        ("a|_|b", "a _ b "),
        ("I|live|in|Ghent|,|as|you|do|.||她|很|忙|。", "I live in Ghent , as you do . 她很忙。"),
    ],
)
def test_no_space_is_made_up_in_a_script_that_has_none(read, words, text):
    assert read(rows(words))[0].text == text
    sentences = [sentence.split("|") for sentence in words.split("||")]
    records = [{"tokens": each, "ner_tags": ["O"] * len(each)} for each in sentences]
    assert read(json.dumps(records), "a.json")[0].text == text
    if not {"_", " "} & set(words):
        assert read("\n".join(map(conllu, sentences)), "a.conllu")[0].text == text


@pytest.mark.parametrize(
    "saved",
    [
        "# text = Take 2x50mg, Jo.\nTake O\n2x B-N\n50mg B-D\n, O\nJo O\n. O",
        "Take _ O\n2x SpaceAfter=No B-N\n50mg A=b|SpaceAfter=No B-D\n, _ O\nJo SpaceAfter=No O\n"
        ". SpaceAfter=No O",
        "Take 0 4 O\n2x 5 7 B-N\n50mg 7 11 B-D\n, 11 12 O\nJo 13 15 O\n. 15 16 O",
        "Take a 0-4 O\n2x a 5-7 B-N\n50mg a 7-11 B-D\n, a 11-12 O\nJo a 13-15 O\n. a 15-16 O",
        '{"text": "Take 2x50mg, Jo.", "tokens": ["Take", "2x", "50mg", ",", "Jo", "."], '
        '"ner_tags": ["O", "B-N", "B-D", "O", "O", "O"]}',
        "# text = Take 2x50mg, Jo.\n"
        + conllu(["Take", "2x", "50mg", ",", "Jo", "."])
        .replace("_\n3", "NE=B-N\n3")
        .replace("_\n4", "NE=B-D\n4"),
    ],
)
def test_what_a_file_says_of_its_spaces_is_used(read, saved):
    assert found(read(saved)) == [("Take 2x50mg, Jo.", ["2x", "50mg"])]


def test_a_text_belongs_to_its_own_sentence_and_may_lack_some_words(read):
    saved = "# text = Va del Rio, 南 京!\n" + rows("Va|de|el|Rio|,|南|京|!||Va|!")
    assert read(saved)[0].text == "Va de el Rio, 南 京! Va !"


@pytest.mark.parametrize(
    "saved",
    [
        "มะลิ\tB-P\n \tI-P\nใจดี\tI-P\n \tI-P\nมา\tO",
        "มะลิ B-P\n  I-P\nใจดี I-P\n  O\nมา O",
        'มะลิ,B-P\n" ",I-P\nใจดี,I-P\n ,B-P\nมา,O',
        "1\tมะลิ\tB-P\n2\t \tI-P\n3\tใจดี\tI-P\n4\t \tO\n5\tมา\tO",
        "## a comment\n## id\t<มะลิ ใจดี:P> มา\nมะลิ\tB-P\n \tI-P\nใจดี\tI-P\n \tO\nมา\tO",
    ],
)
def test_a_space_may_be_a_token_but_ends_no_entity(read, saved):
    assert found(read(saved)) == [("มะลิ ใจดี มา", ["มะลิ ใจดี"])]


def test_a_stored_corpus_with_unknown_spaces_keeps_all_else(tmp_path):
    words = ["南京", "大学", "好", "。"]
    doc = Doc(spacy.blank("xx").vocab, words, tags=list("NNAP"), heads=[1, 2, 2, 2], deps=words)
    doc.set_ents([Span(doc, 0, 2, "ORG")], missing=[doc[2:3]], default="outside")
    set_group(doc, [*doc.ents, inner := Span(doc, 1, 2, "KIND")])
    set_confidence(inner, 0.5)
    DocBin(docs=[doc], store_user_data=True).to_disk(tmp_path / "a.spacy")
    (new,) = api.convert(tmp_path / "a.spacy")
    assert found([new]) == found(api.convert([doc])) == [("南京大学好。", ["南京大学", "大学"])]
    names = ["ORTH", "TAG", "HEAD", "DEP", "ENT_IOB", "ENT_TYPE", "SENT_START"]
    assert (new.to_array(names) == doc.to_array(names)).all()
    assert get_confidence(entities_of(new)[1]) == 0.5
    assert api.convert([Doc(doc.vocab, words, [True] * 4)])[0].text == "南京 大学 好 。 "


def test_conll_has_comments_only_where_words_would_be_joined_or_cut(tmp_path):
    for number, saved in enumerate([rows("南京|好"), rows("Jo|,|ja"), rows("มะลิ| |ใจดี")]):
        (tmp_path / f"{number}.txt").write_text(saved, encoding="utf-8")
    docs = api.convert(tmp_path)
    api.convert(docs, out := tmp_path / "out.conll")
    assert out.read_text(encoding="utf-8").count("# text") == 1
    assert found(api.convert(out)) == found(docs)


def test_a_chinese_span_after_an_emoji_is_not_moved_to_suit_a_word_edge(read):
    record = {"text": "😀去南京，好", "label": [[3, 5, "LOC"]], "Comments": []}
    record["tokens"] = [{"start": 3, "end": 5}]
    assert found(read(json.dumps(record), "a.jsonl")) == [("😀去南京，好", ["南京"])]


@settings(derandomize=True, max_examples=100, deadline=None)
@given(st.lists(st.tuples(st.text("a南,", min_size=1, max_size=3), st.booleans()), min_size=1))
def test_the_spaces_of_any_text_are_found_again(tokens):
    words, spaces = zip(*tokens, strict=True)
    text = "".join(f"{word} " if space else word for word, space in tokens)
    assert spaces_in(text, words) == [*spaces[:-1], None]


@pytest.mark.parametrize("raw_text", [False, True])
def test_a_model_is_scored_on_a_corpus_with_space_tokens(tmp_path, raw_text):
    (path := tmp_path / "a.txt").write_bytes("มะลิ\tB-P\n_\tI-P\nใจดี\tI-P\n \tO\nมา\tO".encode())
    nlp = spacy.blank("xx")
    pattern = [{"TEXT": "มะลิ"}, {"IS_SPACE": True, "OP": "?"}, {"TEXT": "ใจดี"}]
    nlp.add_pipe("entity_ruler").add_patterns([{"label": "P", "pattern": pattern}])
    assert api.evaluate(nlp, path, raw_text=raw_text)["f1"] == 1


def test_a_report_quotes_a_column_file_with_its_true_spaces(tmp_path):
    rows = "他 O O\n在 O O\n南京 B-ORG B-LOC\n大学 I-ORG O\n。 O O\n"
    (tmp_path / "a.txt").write_text(rows, "utf-8")
    api.score(tmp_path / "a.txt", html=tmp_path / "a.html")
    page = (tmp_path / "a.html").read_text("utf-8")
    assert "南京大学" in page and "南京 大学" not in page and "他 在" not in page
