import pytest
from spacy.tokens import Doc

from spacy_crf.text.layout import IGNORABLE, Layout, layout_of


def sentences(nlp, doc):
    return [sentence.text for sentence in nlp.get_pipe("crf_sentencizer")(doc).sents]


@pytest.mark.parametrize(
    "marked",
    [
        "Het regent. |Echt?! |Ja... |Toch",
        "het regent. |de zon schijnt.",
        "Dr. J. Maes betaalt 1.000 euro, bijv. in Gent.",
        'Hij zei: "Kom." |"Nee!", riep ze. |(Het was laat.) |Einde',
        "Een kop\n\n|Een zin die\nverder gaat.\r\n|Nog een.",
        "\n\n😀 Eerst. 😀 |Dan.\n",
        "\n\n",
        "",
    ],
)
def test_splits_at_the_bars(trained, marked):
    found = sentences(trained, trained.make_doc(marked.replace("|", "")))
    assert found == [sentence.rstrip(" ") for sentence in marked.split("|") if sentence]


def test_rules_decide_only_where_the_doc_does_not_say(trained):
    words = ["Een", "twee", ".", "Drie", ".", "Vier"]
    doc = Doc(trained.vocab, words, sent_starts=[True, True, None, False, None, None])
    assert sentences(trained, doc) == ["Een", "twee . Drie .", "Vier"]


def test_what_changes_after_the_sentencizer_is_read_anew(trained):
    sentencizer = trained.get_pipe("crf_sentencizer")
    doc = sentencizer(trained.make_doc("Een twee. Drie\n\nVier vijf"))
    shared = layout_of([doc], IGNORABLE)
    assert shared is layout_of([doc], IGNORABLE) is not layout_of([doc], [])
    assert shared.starts.tolist() == Layout([doc], IGNORABLE).starts.tolist()
    doc[1].is_sent_start = True
    assert layout_of([doc], IGNORABLE).starts.sum() == shared.starts.sum() + 1


def test_a_parse_is_left_alone(trained):
    doc = Doc(trained.vocab, ["Een", ".", "Twee"], heads=[0, 0, 0], deps=["ROOT", "dep", "dep"])
    assert sentences(trained, doc) == ["Een . Twee"]
    assert [token.head.i for token in doc] == [0, 0, 0]
