import re

import pytest
from hypothesis import assume, given, settings
from hypothesis import strategies as st
from spacy.training.iob_utils import doc_to_biluo_tags

from spacy_crf.data import text
from spacy_crf.errors import InputError

CLEAN = 'Renée B-PER\nSmit I-PER\n, O\n" O\n\n# O\nBelgië B-LOC\n'
TABS = CLEAN.replace(" ", "\t")
CSV = 'word,tag\nRenée,B-PER\nSmit,I-PER\n",",O\n"""",O\n,\n#,O\nBelgië,B-LOC\n'


def content(docs):
    """Docs of sentences of (word, BILUO tag)."""
    tagged = [(doc, doc_to_biluo_tags(doc)) for doc in docs]
    return [
        [[(t.text, tags[t.i] if t.ent_iob else "-") for t in s] for s in doc.sents]
        for doc, tags in tagged
    ]


@pytest.mark.parametrize(
    "saved",
    [
        CLEAN,
        TABS,
        CLEAN.rstrip(),
        CLEAN.replace(" ", " \t  "),
        CLEAN.replace(" ", "\t", 2),
        CLEAN.replace(" ", " N\t"),
        CLEAN.replace("\n", "\r\n"),
        CLEAN.replace("\n", "\r\r\n"),
        CLEAN.replace("\n", "\r"),
        CLEAN.replace("\n", " \t\n"),
        "\n\n" + CLEAN.replace("\n\n", "\n\n\n") + "\n\n",
        "Token\tNER tag\n" + TABS,
        "# sent_id = 1\n" + CLEAN,
        TABS.replace('"', '""""'),
        CSV,
        "sep=,\n" + CSV,
        "Report of March,\n,\n" + CSV,
        re.sub(",(?=[tBIO])", ", ", CSV),
        "word ner chunk\n" + re.sub("(?m)(?<=.)$", " B-NP", CLEAN),
        "tag word\n" + re.sub(r"(\S+) (\S+)", r"\2 \1", CLEAN),
        'sent_id words labels\n0 Renée B-PER\n0 Smit I-PER\n0 , O\n0 " O\n1 # O\n1 België B-LOC',
        'Sentence #,Word,Tag\nS1,Renée,B-PER\n,Smit,I-PER\n,",",O\n,"""",O\nS2,#,O\n,België,B-LOC',
        "POS Word Tag\n" + re.sub("(?m)^(?=.)", "N ", CLEAN),
        '1 Renée B-PER\n2 Smit I-PER\n3 , O\n4 " O\n\n1 # O\n2 België B-LOC\n',
        CSV.replace('",",', "\0;").replace(",", ";").replace("\0", ","),
        CLEAN.encode("utf-8-sig"),
        CLEAN.encode("utf-16"),
        CLEAN.encode("latin-1"),
    ],
)
def test_a_file_reads_the_same_however_it_was_saved(read, saved):
    first = [("Renée", "B-PER"), ("Smit", "L-PER"), (",", "O"), ('"', "O")]
    assert content(read(saved)) == [[first, [("#", "O"), ("België", "U-LOC")]]]


def test_a_marker_needs_no_blank_line_and_is_no_token(read):
    article = "-DOCSTART- -DOCSTART- O\nGent N B-LOC\nslaapt V O\n"
    assert content(read(article * 2)) == [[[("Gent", "U-LOC"), ("slaapt", "O")]]] * 2


@pytest.mark.parametrize("rest", ["X X O", "O"])
def test_a_marker_may_have_another_spelling_and_width(read, rest):
    docs = read(f"-DOCSTART- -X- -X- O\n\nJa {rest}\n\nNee {rest}\n")
    assert content(docs) == [[[("Ja", "O")], [("Nee", "O")]]]
    assert docs[0].has_unknown_spaces


def test_a_file_with_no_articles_is_cut_and_says_so(read, caplog):
    assert [len(doc) for doc in read("a O\n\n" * 23)] == [10, 10, 3]
    assert "cut into Docs of 10" in caplog.text
    assert [len(doc) for doc in read("a O\n\n" * 3, n_sents=2)] == [2, 1]


def test_an_entity_ends_with_its_sentence(read):
    assert content(read("a B-X\n\nb I-X")) == [[[("a", "U-X")], [("b", "U-X")]]]


def test_a_missing_tag_is_unknown(read):
    contents = "a -\nb B-X\nc _\nd O\ne ?\n"
    assert [token.ent_iob for token in read(contents)[0]] == [0, 3, 0, 2, 0]
    assert [token.ent_iob for token in read(contents, partial=True)[0]] == [0, 3, 0, 0, 0]


@pytest.mark.parametrize(
    "word", ["de\xa0kat", "a\x85b", "a\u2028b", "New York", "«", "\xa0", "\ufffd" * 3]
)
def test_odd_characters_stay_in_their_token(read, word):
    assert content(read(f"{word}\tO\n»\tO\n")) == [[[(word, "O"), ("»", "O")]]]


def test_columns_can_be_chosen(read):
    docs = read("0\tGent\tB-LOC\tN\n1\t2\tO\tNum\n", word_column=2, tag_column=3)
    assert content(docs) == [[[("Gent", "U-LOC"), ("2", "O")]]]


def test_a_heading_is_skipped_wherever_its_tags_are_but_a_row_is_not(read):
    assert content(read("tag,word\nB-LOC,Gent\n", tag_column=1)) == [[[("Gent", "U-LOC")]]]
    assert content(read("word ner x\nGent O B-NP\n", tag_column=3)) == [[[("Gent", "U-NP")]]]
    assert content(read("text label -\n")) == [[[("text", "-")]]]
    assert content(read("text label O\n")) == [[[("text", "O")]]]


def test_the_last_line_needs_no_newline(read):
    assert content(read("Dag N O\n\nDelft N B-LOC")) == [[[("Dag", "O")], [("Delft", "U-LOC")]]]


@pytest.mark.parametrize(
    "rows", ["J B-X\n. I-X\nb I-X\nc O\n. O\n", "J B-X\nb I-X\nc I-X\n", "J X\nb X\nc O\n"]
)
def test_a_file_with_no_blank_line_is_cut_but_never_inside_an_entity(read, caplog, rows):
    docs = read(rows * 500)
    assert "no blank line ends a sentence" in caplog.text and len(docs) > 1
    assert sum(len(doc.ents) for doc in docs) == 500
    assert len({entity.text for doc in docs for entity in doc.ents}) == 1


DEN_HAAG = [("Den", "B-LOC"), ("Haag", "L-LOC"), ("wint", "O")]


@pytest.mark.parametrize(
    "saved",
    [
        "word, pos, tag\nDen, N, B-LOC\nHaag, N, I-LOC\nwint, V, O",
        "sentence_id, word, tag\n1, Den, B-LOC\n1, Haag, I-LOC\n1, wint, O",
        "word ,pred ,gold \nDen,O,B-LOC\nHaag,O,I-LOC\nwint,B-LOC,O",
        "sentence_id,word,tag\n1,Den,B-LOC\n,,\n1,Haag,I-LOC\n\n1,wint,O",
        "Den\tB-LOC\tO\nHaag\tI-LOC\tO\nwint\tO\tO",
        "#\thttp://a.org\t[2020-01-01]\n1\tDen\tB-LOC\tO\n2\tHaag\tI-LOC\tO\n3\twint\tO\tO",
        "# a comment - version 2\n# more\nDen B-LOC\nHaag I-LOC\nwint O",
        "TOKEN\tNE\tMISC\n# id = a\nDen\tB-LOC\t_\n# link = _\nHaag\tI-LOC\t_\nwint\tO\t_",
        "# newdoc id = a\n1\tDen\tB-LOC\t-\tx\n2\tHaag\tI-LOC\t-\tx\n3\twint\tO\t-\t-",
        "MISC\tNE\tTOKEN\nEndOfSentence\tB-LOC\tDen\n_\tI-LOC\tHaag\n_\tO\twint",
        "1.0 Den B-LOC\n2.0 Haag I-LOC\n3.0 wint O",
        "Den\tLOC\nHaag\tLOC\nwint\tO",
        "Den B-NP B-LOC den\nHaag I-NP I-LOC haag\nwint B-VP O winnen",
    ],
)
def test_the_layouts_of_public_corpora_need_no_option(read, saved):
    assert content(read(saved)) == [[DEN_HAAG]]


def test_a_space_after_each_comma_keeps_the_parts_of_speech(read):
    assert read("word, pos, tag\nGent, N, B-LOC")[0][0].tag_ == "N"


def test_a_sparse_layer_is_never_read_or_left_in_silence(read, caplog):
    rows = "Bank B-ORG O\nvan I-ORG O\nGent I-ORG B-LOC\nin O O\nGent B-LOC O\n"
    assert [entity.label_ for entity in read(rows)[0].ents] == ["ORG", "LOC"]
    assert "pass --tag-column 3" in caplog.text
    assert [entity.start for entity in read(rows, tag_column=3)[0].ents] == [2]


def test_a_sparse_layer_with_labels_of_its_own_is_not_taken_either(read, caplog):
    rows = "a B-ORG O\nb I-ORG O\nc I-ORG B-LOC\n" + "d O O\n" * 4
    assert [entity.label_ for entity in read(rows)[0].ents] == ["ORG"]
    assert "--tag-columns 2,3" in caplog.text
    assert not read("Anke N B-NX O\nwoont V B-VX O\n")[0].ents


def test_articles_sentences_and_spaces_as_hipe_and_universal_ner_mark_them(read):
    article = (
        "# hipe2022:document_id = a\nJa\tO\tNoSpaceAfter\n.\tO\tEndOfSentence\nBern\tB-loc\t_\n"
    )
    docs = read("TOKEN\tNE-COARSE-LIT\tMISC\n" + article * 2)
    assert [[sentence.text for sentence in doc.sents] for doc in docs] == [["Ja.", "Bern"]] * 2
    assert len(read("# newdoc id = a\n1\tParis\tB-LOC\t-\t-\n\n" * 3)) == 3


def test_one_marker_above_a_whole_export_makes_no_article(read):
    assert len(read("-DOCSTART- -X- O\n" + "Gent -X- _ B-LOC\n\n" * 25)) == 3


def test_a_tag_on_a_multiword_token_covers_its_words(read):
    def row(number, form, misc="_"):
        return "\t".join([number, form, *"_______", misc])

    rows = row("1-2", "Dela", "ner=S-LOC"), row("1", "De"), row("2", "la"), row("3", "x", "ner=O")
    assert content(read("\n".join(rows))) == [[[("De", "B-LOC"), ("la", "L-LOC"), ("x", "O")]]]


def test_other_encodings_are_named(read, caplog):
    assert read("Łódź B-LOC".encode("cp1250"), encoding="cp1250")[0][0].text == "Łódź"
    read(CLEAN.encode("latin-1"))
    assert "read as cp1252" in caplog.text


@pytest.mark.parametrize(
    ("contents", "options", "message"),
    [
        ("naar B-X\nLier STAD\n", {}, "line 2: in column 2, 'STAD' is not a tag"),
        ("naar B_X\nde I_X\nLier LOC_I\n", {}, "line 3: in column 2, 'LOC_I' is not a tag[^.]*$"),
        ("Jan N B-PER\nloopt\nweg Adv O\n", {}, "line 2: has 1 column.*expected 3"),
        ("Jan B-PER\n,\nweg O\n", {}, "line 2: has 1 column"),
        ("Jan B-PER\nloopt\n", {}, "line 2: has 1 column"),
        ("Jan\tB-PER\n\tO\n", {}, "line 2: column 1 is empty"),
        ("Mijn eigen corpus\nJan B-PER\nloopt O\n", {}, "line 1: has 3 column"),
        ("New York B-LOC\nis O\nver O\n", {}, "line 1: has 3 column"),
        ("sentence word tag\n1 a O\n2 b O\n2 c B-\n", {}, "line 4: in column 3"),
        ("Jan\nloopt\n", {}, "line 1: .*a word and a tag"),
        ("Jan B-PER\n\nPiet B-per\n", {}, "line 3: the label 'per' is 'PER' on line 1"),
        ("7\tOok\tO\n7\tGent\tB-LOC\n", {}, "line 1: .*numbers.*--word-column"),
        ("1\t\tO\n" * 6, {}, "line 1: has only numbers"),
        ("a O\n", {"tag_column": 3}, "has no column 3"),
        ("a O\n", {"word_column": 0}, "has no column 0"),
        ("a O\n", {"word_column": 2}, "the same column"),
        (b"a O\n\xe9 O\n", {"encoding": "utf-8"}, "line 2: is not utf-8"),
        ("Zoë O\n".encode() * 50 + b"caf\xe9 O\n", {}, "line 51: is not utf-8"),
        (b"PK\x03\x04\x14\x00\x00", {}, "not plain text"),
        ("", {}, "is empty"),
        ("-DOCSTART- O\n\n", {}, "is empty"),
        ("a O\n", {"name": "data.spacy"}, "is not a DocBin"),
    ],
)
def test_faults_name_the_file_the_line_and_the_cause(read, contents, options, message):
    with pytest.raises(InputError, match=rf"data\.\w+.*{message}"):
        read(contents, **options)


def test_a_file_over_the_limit_is_refused(read, monkeypatch):
    monkeypatch.setattr(text, "MAX_BYTES", 10)
    with pytest.raises(InputError, match="over the limit"):
        read(CLEAN)


words = st.text("aZ9é€«#=,;'-_\xa0\x85😀", min_size=1, max_size=4)
rows = st.tuples(words, st.sampled_from(["O", "-", "U-X", "U-Y-Z"]))
articles = st.lists(st.lists(rows, min_size=1, max_size=4), min_size=1, max_size=3)
corpora = st.lists(articles, min_size=1, max_size=3)


@settings(derandomize=True, max_examples=60, deadline=None)
@given(corpora, st.sampled_from([" ", "\t"]), st.sampled_from(["\n", "\r\n"]))
def test_what_is_written_is_read_back(read, corpus, separator, newline):
    words = [word for article in corpus for sentence in article for word, _ in sentence]
    assume(separator == "\t" or not all(word[-1] in ",;" for word in words))  # that is CSV
    lines = []
    for article in corpus:
        lines.append("-DOCSTART-")
        for sentence in article:
            lines += [*map(separator.join, sentence), ""]
    assert content(read(newline.join(lines))) == corpus
