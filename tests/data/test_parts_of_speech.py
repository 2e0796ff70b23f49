import pytest
from hypothesis import given
from hypothesis import strategies as st

from spacy_crf.errors import InputError


def row(number, form, upos="_", xpos="_", misc="_"):
    return "\t".join([str(number), form, "_", upos, xpos, "_", "_", "_", "_", misc])


TREEBANK = [
    "# newdoc id = a",
    "# text = Vamos al mar.",
    row(1, "Vamos", "VERB", "v"),
    row("2-3", "al"),
    row(2, "a", "ADP", "p"),
    row(3, "el", "DET"),
    row("3.1", "gone", "NOUN"),
    row(4, "mar", "NOUN", "n", "SpaceAfter=No"),
    row(5, ".", "PUNCT", "f"),
    "",
    "# newdoc",
    row("1-2", "dámelo", misc="SpaceAfter=No"),
    row(1, "dáme", "VERB", "v"),
    row(2, "lo"),
    row(3, "#", "SYM", "f"),
]


def columns(docs):
    return [[(token.text, token.pos_, token.tag_) for token in doc] for doc in docs]


def test_conllu_gives_words_and_neither_ranges_nor_empty_nodes(read):
    first, second = docs = read("\n".join(TREEBANK))
    assert [doc.text for doc in docs] == ["Vamos a el mar. ", "dámelo# "]
    assert [token.tag_ for token in first] == ["v", "p", "DET", "n", "f"]
    assert [token.pos_ for token in second] == ["VERB", "", "SYM"]
    assert not first.has_annotation("ENT_IOB")


@pytest.mark.parametrize(
    "save",
    [
        lambda text: text.replace("\n", "\r\n").encode("utf-8-sig"),
        lambda text: text.encode("latin-1"),
        lambda text: text.encode("utf-16"),
        lambda text: text.replace("\t", "  "),
        lambda text: "\n\n" + text.replace("\n\n", "\n\t\t\n\n").replace("_\n", "_\t \n") + "\n\n",
        lambda text: text.replace("NOUN", "noun"),
    ],
)
def test_conllu_reads_the_same_however_it_is_saved(read, save):
    text = "\n".join(TREEBANK)
    assert columns(read(save(text))) == columns(read(text))


FORMS = st.text("aÉ#_\"'.-1\xa0", min_size=1, max_size=4)
SENTENCE = st.lists(st.tuples(FORMS, st.sampled_from(["NOUN", "X"]), st.booleans()), min_size=1)


@given(st.lists(SENTENCE, min_size=1, max_size=4))
def test_conllu_keeps_every_word_tag_space_and_sentence(read, sentences):
    blocks = [
        [
            row(i, form, tag, misc="_" if space else "SpaceAfter=No")
            for i, (form, tag, space) in enumerate(words, 1)
        ]
        for words in sentences
    ]
    (doc,) = read("\n\n".join(map("\n".join, blocks)))
    assert [[(t.text, t.pos_, bool(t.whitespace_)) for t in s] for s in doc.sents] == sentences


@pytest.mark.parametrize(
    ("line", "replacement", "message"),
    [
        (3, "1\tVamos\t_", "line 3: has 3 column"),
        (3, row("x", "Vamos"), "line 3: 'x' is not a word's number"),
        (3, row(1, "Vamos", "WW"), "line 3: 'WW' in column 4 is no Universal tag"),
        (3, row(1, "Vamos", misc="NER=LOC"), "line 3: 'LOC' is not a tag"),
        (4, row("2-9", "al"), "line 4: the words 2 to 9 do not follow"),
        (9, row(1, "."), "line 9: has the number 1, expected 5"),
    ],
)
def test_a_bad_conllu_row_is_named(read, line, replacement, message):
    with pytest.raises(InputError, match=f"data.conll, {message}"):
        read("\n".join([*TREEBANK[: line - 1], replacement, *TREEBANK[line:]]))


def test_pos_column_chooses_between_upos_and_xpos(read):
    text = "\n".join(TREEBANK)
    assert [read(text, pos_column=n)[0][2].tag_ for n in (4, 5)] == ["DET", ""]
    with pytest.raises(InputError, match="line 4: is a row of CoNLL-U that is no word"):
        read(text, word_column=2)


def test_ten_columns_that_end_in_entity_tags_keep_their_entities(read):
    (doc,) = read("\n".join([row(1, "in"), row(2, "Gent", misc="B-LOC")]))
    assert [(token.ent_iob_, token.ent_type_) for token in doc] == [("", ""), ("B", "LOC")]


@pytest.mark.parametrize("misc", ["SpaceAfter=No|NER=B-LOC", "B-LOC|SpaceAfter=No", "name=B-LOC"])
def test_conllu_may_mark_entities(read, misc):
    (doc,) = read("\n".join([row(1, "in", misc="NE=Yes"), row(2, "Gent", misc=misc)]))
    assert [(token.ent_iob_, token.ent_type_) for token in doc] == [("O", ""), ("B", "LOC")]


@pytest.mark.parametrize(
    ("text", "options", "tags", "has_entities"),
    [
        ("in Prep O\nGent N B-LOC", {}, ["Prep", "N"], True),
        ("in Prep B-PP O\nGent N B-NP B-LOC", {}, ["Prep", "N"], True),
        ("1 in Prep O\n2 Gent N B-LOC", {}, ["Prep", "N"], True),
        ("word ner pos\nin O Prep\nGent B-LOC N", {}, ["Prep", "N"], True),
        ("in\t\tO\nGent\tN\tB-LOC", {}, ["", "N"], True),
        ("token BIO pos\nin O Prep\nGent B-LOC N", {}, ["Prep", "N"], True),
        ("in O Prep\nGent B-LOC N", {"pos_column": 3}, ["Prep", "N"], True),
        ("in _ O\nGent N B-LOC", {}, ["", "N"], True),
        ("in in Prep O\nGent gent N B-LOC", {"pos_column": 3}, ["Prep", "N"], True),
        ("in Prep\nGent N", {"pos_column": 2}, ["Prep", "N"], False),
        ("word,POS\nin,Prep\nGent,N", {}, ["Prep", "N"], False),
        ("in Prep O\nGent N B-LOC", {"pos_column": 0}, ["", ""], True),
        ("in in O\nGent gent B-LOC", {}, ["", ""], True),
        ("in O O\nGent B-ORG B-LOC", {}, ["", ""], True),
        ("in 0 O\nGent 3 B-LOC", {}, ["", ""], True),
    ],
)
def test_a_pos_column_is_kept_and_no_other_is_taken_for_one(
    read, text, options, tags, has_entities
):
    (doc,) = read(text, **options)
    assert columns([doc]) == [[("in", "", tags[0]), ("Gent", "", tags[1])]]
    assert [token.ent_iob_ for token in doc] == (["O", "B"] if has_entities else ["", ""])


def test_universal_tags_also_go_to_pos(read):
    assert columns(read("Gent PROPN B-LOC")) == [[("Gent", "PROPN", "PROPN")]]


def test_a_file_of_only_words_and_pos_names_the_option(read):
    with pytest.raises(InputError, match="line 1.*--pos-column"):
        read("in IN\nGent NNP\n. .")
