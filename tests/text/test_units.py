"""The tokenizer of a new model, in scripts other than Latin."""

import functools
import pickle

import pytest
import regex
from hypothesis import given
from hypothesis import strategies as st

from spacy_crf.data.language import new_pipeline
from spacy_crf.pipeline.tokenizer import read_markup


@functools.cache
def pipeline(lang, any_script=True):
    read_markup(nlp := new_pipeline(lang), True, any_script)
    nlp.add_pipe("crf_sentencizer")
    return nlp


@pytest.mark.parametrize(
    ("lang", "marked"),
    [
        ("zh", "林|小|岚|在|NBA|打|了|12.5|年|，|“|很|忙|”|。"),
        ("ja", "森|川|は|ニューヨーク|・|タイムズ|を|読|む|。"),
        ("ja", "は|か\u3099|葛\U000e0100|ｺｰﾋﾞｰ"),
        ("th", "มะ|ลิ ใจ|ดี|อ|ยู่|เชี|ย|ง|ให|ม่|๒๕๖๐"),
        ("ko", "「|부산에|」 갔다|."),
        ("ar", "في \u200f|بَغْدَادَ|\u200f|، و|\u200e|Google"),
        ("hi", "दिल्ली में क्\u200dष|।"),
        ("vi", "Hà Nội|."),
        ("nl", "\ufeff|Amster\u200bdam|\u200b"),
    ],
)
def test_it_cuts_at_the_bars_with_no_further_package(lang, marked):
    for nlp in pipeline(lang), pipeline("xx"):
        assert [t.text for t in nlp(marked.replace("|", ""))] == regex.split("[| ]", marked)


@pytest.mark.parametrize(
    "marked",
    [
        "他来了。|她走了！|真的吗？！|好",
        "他说：“走吧。”|“好。”|（完。）|《书》很好",
        "「行く。」と言った。|「はい。」|いいね",
        '他说:"好。"|王明走了。',
        "「行く。」|ところで札幌は寒い。",
        "好！，他说“走。”。\n|再见",
        "وہ آیا۔ |وہ گئی۔",
        "राम आया। |सीता गई॥ |ठीक",
        "จบแล้ว๚|เริ่มใหม่ อีก\n\n|ครั้ง",
    ],
)
def test_sentences_end_at_the_bars(marked):
    sentences = pipeline("xx")(marked.replace("|", "")).sents
    assert [s.text_with_ws for s in sentences] == marked.split("|")


@given(
    st.text("南京のカーเใกี่ำ부a1 .。」「<b>&;\n\u3000\u200f\u200b\u0301", max_size=25),
    st.sampled_from(["xx", "ja"]),
)
def test_the_text_is_never_changed(text, lang):
    assert pipeline(lang)(text).text == text


def test_an_older_tokenizer_cuts_as_it_did_and_a_pickled_one_keeps_its_rules():
    assert len(pipeline("xx", any_script=False)("南京很大\u200f")) == 1
    assert len(pickle.loads(pickle.dumps(pipeline("xx").tokenizer))("南京很大\u200f")) == 5
