"""The formats that people publish their corpora in."""

import json
import re
from html import escape
from pathlib import Path

import pytest
import spacy
from hypothesis import given, settings
from hypothesis import strategies as st

from spacy_crf import api
from spacy_crf.choices import Target
from spacy_crf.data.origins import fields_in
from spacy_crf.entities import entities_of
from spacy_crf.errors import InputError
from support import require

TEXT = "Mira Olsen left Oslo"
ENTITIES = [("Mira Olsen", "PER"), ("Oslo", "LOC")]
WORDS = TEXT.split()


def found(docs):
    return [(doc.text.strip(), [(e.text, e.label_) for e in entities_of(doc)]) for doc in docs]


def columns(tags, row="{word}\t{tag}"):
    pairs = zip(re.finditer(r"\S+", TEXT), tags.split(), strict=True)
    return "".join(row.format(word=w[0], tag=tag, at=w.span()) + "\n" for w, tag in pairs)


def dataturks(*spans, text=TEXT, **more):
    points = [(label, {"start": a, "end": b, "text": quote}) for label, a, b, quote in spans]
    listed = [{"label": label, "points": [point]} for label, point in points]
    return json.dumps({"content": text, "annotation": listed} | more) + "\n"


def with_spans(make):
    spans = [make(0, 10, "PER", "Mira Olsen"), make(16, 20, "LOC", "Oslo")]
    return json.dumps({"text": TEXT, "entities": spans})


BIO = "B-PER I-PER O B-LOC"
SAVED = [
    columns(BIO, "{tag}\t{word}"),
    "O -DOCSTART-\n\n" + columns(BIO, "{tag} {word}"),
    columns(BIO, "{tag},{word}"),
    columns(BIO, "{tag} {at[0]} {at[1]} {word}"),
    columns(BIO, "{tag} N {word}"),
    columns("PER PER O LOC", "{tag} {word}"),
    columns("PER_B PER_I O LOC_B", "{tag} {word}"),
    *map(columns, ["PER_B PER_I O LOC_B", "PER-B PER-E O LOC-S", "B_PER I_PER O B_LOC"]),
    *map(columns, ["B_PER I-PER O B:LOC", "PER_B PER_I - LOC_B"]),
    columns("B_PER E_PER O B_LOC", "{word}\tNN\t{tag}\tB_CLS"),
    json.dumps({"tokens": WORDS, "ner_tags": ["PER-B", "PER-I", "O", "LOC-B"]}),
    dataturks((["LOC"], 16, 19, "Oslo"), (["PER"], 0, 10, "Mira Olsen "), extras=None),
    dataturks(("PER", 0, 9, None), ("LOC", 16, 20, "Oslo"), metadata={"status": "done"}),
    json.dumps([{"tokenized_text": WORDS, "ner": [[3, 3, "LOC"], [0, 1, "PER"]]}]),
    json.dumps({"tokens": ["", *WORDS], "ner": [["1", "2", '"PER"'], [4.0, 4, "LOC"]]}),
    with_spans(lambda a, b, label, quote: {"span": [a, b], "type": label, "name": quote}),
    with_spans(lambda a, b, label, quote: {"offsets": [[a, b]], "type": label, "text": [quote]}),
    with_spans(lambda a, b, label, _: [[a, b], label]),
    with_spans(lambda a, b, label, _: {"start": a, "end": b, "entity": label, "value": "x"}),
    json.dumps(
        {"text": TEXT, "label": {"PER": {"Mira Olsen": [[0, 9]]}, "LOC": {"Oslo": [[16, 19]]}}}
    ),
    "\n11|t|Mira Olsen\n11|a|left Oslo\n11\t0\t10\tMira Olsen\tPER\tD1|D2\tMira|Olsen\n"
    "11\t16\t20\tOslo\tLOC\n11\tCID\tD1\tD2\n",
    "<PER>Mira Olsen</PER> left <LOC> Oslo</loc>".replace("left ", "left"),
    '<?xml version="1.0"?>\n<news>\n'
    "<s><PER>Mira <b>Olsen</b></PER> left <LOC>Oslo</LOC></s>\n</news>",
    '<DOC ID="a">\n<HL><ENAMEX TYPE="PER">Mira Olsen</ENAMEX></HL>'
    " left <ne type=LOC>Oslo</ne>\n</DOC>",
    '<category="PER">Mira Olsen</category> left <category="LOC">Oslo</category>',
    "<START:PER> Mira Olsen <END> left <START:LOC> Oslo <END>",
    "[Mira Olsen](PER) left [Oslo](LOC:Christiania)",
    '[Mira Olsen]{"entity": "PER", "role": "x"} left [Oslo][{"entity": "LOC"}]',
    "[PER : Mira Olsen] left [LOC : Oslo]",
    "## intent:go\n- [Mira Olsen](PER) left [Oslo](LOC) <!-- ok -->\n\n## regex:zip\n- [0-9](a)",
    'version: "3.1"\nnlu:\n- lookup: LOC\n  examples: |\n    - Oslo\n'
    "- intent: go\n  examples: |\n    - [Mira Olsen](PER) left [Oslo](LOC)\n",
    "nlu:\n- intent: go\n  examples:\n  - text: |\n      [Mira Olsen](PER) left [Oslo](LOC)\n",
]


@pytest.mark.parametrize("saved", SAVED)
def test_every_format_gives_the_same_text_and_entities(read, saved):
    docs = read(saved, "data.txt")
    assert found(docs) == [(TEXT, ENTITIES)]
    assert all(token.ent_iob for token in docs[0])


@pytest.mark.parametrize("saved", SAVED[0:9:2])
def test_they_are_scored_as_they_are_read(tmp_path, saved):
    (tmp_path / "a.txt").write_text(saved)
    (tmp_path / "b.txt").write_text(columns(BIO))
    for files in ("ab", "ba"):
        scores = api.score(*(tmp_path / f"{name}.txt" for name in files))
        assert (scores["correct"], scores["f1"]) == (2, 1)


def test_tags_with_no_label_get_one_that_can_be_renamed(read, caplog):
    assert found(read(columns("B I O B")))[0][1] == [("Mira Olsen", "ENTITY"), ("Oslo", "ENTITY")]
    assert "--map ENTITY=NAME" in caplog.text
    assert read(columns("B I O B"), map="ENTITY=NAME")[0].ents[0].label_ == "NAME"


@pytest.mark.parametrize(
    "word", ["Hepatitis-B", "B_x", "O", "B-52", "<b>x</b>", "[a](b)", "<END>", "1|t|a"]
)
def test_a_word_that_looks_like_a_tag_or_a_mark_stays_a_word(read, word):
    assert [t.text for t in read(f"a O\n{word} B-X\nb O")[0]] == ["a", word, "b"]
    assert read("a N\n" * 5 + f"{word} V\n", pos_column=2)[0][-1].text == word


def test_the_advice_for_parts_of_speech_comes_only_where_it_helps(read):
    with pytest.raises(InputError, match="--pos-column 2$"):
        read(columns("N N V N"))
    assert read(columns("N N V N"), pos_column=2)[0][2].tag_ == "V"
    with pytest.raises(InputError, match="'X_Y' is not a tag[^.]*$"):
        read(columns("B-X X_Y Z_Y Z_Y"))


def test_dataturks_counts_as_a_browser_and_says_what_is_not_done(read, caplog):
    saved = dataturks((["X"], 3, 6, "Oslo"), ([], 8, 9, "nu"), text="😀 Oslo nu")
    saved += dataturks(annotation=None) + dataturks(metadata={"status": "skipped"})
    docs = read(saved, "a.json")
    assert found(docs) == [("😀 Oslo nu", [("Oslo", "X")]), (TEXT, [])]
    assert docs[0][-1].ent_iob == 0 and "1 text(s) whose status is not done" in caplog.text


def test_gliner_may_nest_and_gets_no_spaces_in_chinese(read):
    records = [
        {"tokenized_text": ["好"], "ner": [], "id": 7},
        {"tokenized_text": ["南京", "大学", "好"], "ner": [[0, 1, "school"], [0, 0, "city"]]},
    ]
    docs = read(json.dumps(records), "a.json", map="city=LOC")
    assert found(docs) == [("好", []), ("南京大学好", [("南京大学", "school"), ("南京", "LOC")])]
    assert fields_in(docs[0]) == {"id": 7}


def test_pubtator_has_a_doc_for_each_article(read):
    docs = read("1|t|A b \n1|a|C|t|d\n1\t5\t6\tC\tX\n2|t|E\n2|a|\n\n3|t|F\n3\t0\t1\tF\tX\t-1")
    assert found(docs) == [("A b  C|t|d", [("C", "X")]), ("E", []), ("F", [("F", "X")])]
    assert [fields_in(doc)["id"] for doc in docs] == ["1", "2", "3"]


def test_marks_may_nest_and_what_is_no_mark_stays(read, caplog):
    saved = "<ORG>Bank of <LOC>Oslo</LOC></ORG>\n\n1 < 2 > <unk> AT&amp;T\n<P>Jo</P>s"
    assert found(read(saved)) == [
        ("Bank of Oslo", [("Bank of Oslo", "ORG"), ("Oslo", "LOC")]),
        ("1 < 2 > <unk> AT&T", []),
        ("Jos", [("Jo", "P")]),
    ]
    assert "1 tag(s) <unk> as text" in caplog.text
    links = "see [it](https://a.example/b) [1] (c)"
    assert found(read(f"{links} [Jo](P)")) == [(f"{links} Jo", [("Jo", "P")])]
    articles = read("<DOC>\n<P>Mira\nOlsen</P> left\n</DOC>\n<DOC>\nNo.\n</DOC>")
    assert found(articles) == [("Mira\nOlsen left", [("Mira\nOlsen", "P")]), ("No.", [])]


@pytest.mark.parametrize(
    ("name", "saved"),
    [
        ("a.csv", '1,"Hi, [Jo](P)"\n2,Bye\n'),
        ("a.csv", 'sep=,\nTitle,\nid,text\n1,"Hi, [Jo](P)"\n  \n2,Bye\n'),
        ("a.csv", "text\nHi, [Jo](P)\nBye\n"),
        ("a.csv", 'id,annotated_text,kind\n1,"Hi, [Jo](P)",greet\n2,Bye,leave\n'),
        ("a.csv", "id;text\n1;Hi, <P>Jo</P>\n2;Bye\n"),
        ("a.csv", 'text\n"Hi, [Jo](P)"\nBye\n'),
        ("a.csv", "Hi, [Jo](P)\nBye\n"),
        ("a.tsv", "greet\tHi, [Jo](P)\nleave\tBye\n"),
    ],
)
def test_in_a_table_the_column_with_marks_is_the_text(read, name, saved):
    assert found(read(saved, name)) == [("Hi, Jo", [("Jo", "P")]), ("Bye", [])]


@pytest.mark.parametrize(
    ("saved", "message"),
    [
        ("<P>Jo</P>\n<P>Al left", "line 2: the mark of P is not closed"),
        ("<P>Jo</P>\nAl</P> left", "line 2: </P> closes nothing"),
        ("<DOC>\n<P>Jo</P>\n\n<P>Al</L>\n</DOC>", "line 4: </L> closes nothing; the mark of P"),
        ("<P>Jo</P>\nand <P> </P> b", "line 2: .*covers only whitespace"),
        ("[Jo](P)\n[Bank of [Oslo](L)](O)", "line 2: .*lies around another"),
        ("[Jo](P)\n[Al](P", "line 2: .*is not as in"),
        ('[Jo](P)\n[Al]{"role": "P"}', "line 2: .*is not as in"),
        ("nlu:\n- intent: a\n  examples: |\n    - b\n    - [Al](P", "line 5: .*is not as in"),
        ("nlu:\n- intent: a\n examples: b", "line 3: is not YAML"),
        ("## intent:a\n- b\nc", "line 3: is no example"),
        ("1|t|A\n2|a|B", "line 2: is of article 2, and follows 1"),
        ("1|t|A\n1 0 1 A X", "line 2: .*is not as in"),
        ("1|t|A b\n1\t2\t3\tA\tX", "line 2: .*is of 'A', but its offsets point at 'b'"),
        ('{"tokenized_text": ["a"], "ner": [[0, 1, "X"]]}', "line 1: .*words, which are 0 to 0"),
        ('{"tokenized_text": ["a"], "ner": [[0, "X"]]}', "line 1: .*is not as in"),
        ('{"tokenized_text": ["a"], "ner": []}\n{"ner": []}', "line 2: needs the lists"),
        ('{"content": "a", "annotation": [{"label": ["X"]}]}', 'line 1: .*needs "points"'),
        ('{"text": "a", "label": {"X": {"a": [0, 0]}}}', 'line 1: needs a "label" such as'),
        ('{"text": "a", "spans": [{"span": [0], "type": "X"}]}', "line 1: .*needs whole numbers"),
    ],
)
def test_faults_name_the_line_and_the_cause(read, saved, message):
    with pytest.raises(InputError, match=rf"data\.txt, {message}"):
        read(saved, "data.txt")


def test_a_comma_that_should_have_been_quoted_does_not_cut_a_text(read):
    with pytest.raises(InputError, match="line 3: has 3 cells.*in quotes"):
        read("id,text\n1,[Jo](P)\n2,Well, bye", "a.csv")


def test_notes_beside_a_corpus_are_no_data_but_alone_such_files_are(tmp_path):
    (tmp_path / "notes.md").write_text("## intent:a\n- [Jo](P)")
    assert found(api.convert(tmp_path)) == [("Jo", [("Jo", "P")])]
    (tmp_path / "a.conll").write_text(columns(BIO))
    assert found(api.convert(tmp_path)) == [(TEXT, ENTITIES)]


_pieces = st.tuples(st.text("aé南😀&<,", min_size=1, max_size=3), st.sampled_from(["", "X", "Y"]))


@settings(derandomize=True, max_examples=25, deadline=None)
@given(st.lists(st.tuples(_pieces, st.sampled_from(["", " "])), min_size=1, max_size=6))
def test_any_marked_text_reads_back(read, pieces):
    pieces = [(("Jo", "X"), " "), *pieces]
    text = "".join(word + gap for (word, _), gap in pieces).strip()
    expected = [(text, [piece for piece, _ in pieces if piece[1]])]
    for mark, spelt in (("<{1}>{0}</{1}>", escape), ("[{0}]({1})", str)):
        marked = ((mark if y else "{0}").format(spelt(x), y) + gap for (x, y), gap in pieces)
        assert found(read("".join(marked), "data.txt")) == expected


@pytest.mark.parametrize("target", Target)
def test_entities_inside_words_survive_every_tool(tmp_path, target, caplog):
    if target == Target.huggingface:
        require(spacy.util.is_package("pyarrow"), "pyarrow")
    lines = ["Take [2x](N)[50mg](D) daily", "😀😀 [Gen](X)t en a[jax](X)", "[부산](X)에 갔다"]
    lines += ["[林小岚](X)在[南京](X)工作。", "[มะลิ ใจดี](X)มา", "زار و[بغداد](X)"]
    lines += [f"Naar [Oslo](X) {number}" for number in range(70)]  # so that such edges are rare
    Path(source := tmp_path / "a.txt").write_text("\n".join(lines), encoding="utf-8")
    ending = {"docbin": ".spacy", "brat": "", "conll": ".conll", "huggingface": ".parquet"}
    docs = api.convert(source, out := tmp_path / f"out{ending.get(target, '.json')}", to=target)
    assert found(docs)[1] == ("😀😀 Gent en ajax", [("Gen", "X"), ("jax", "X")])
    again = api.convert(out)
    assert found(again) == found(docs)
    assert all(fields_in(doc).keys() <= {"id"} for doc in again)
    assert "left out" not in caplog.text


@pytest.mark.parametrize(
    ("marked", "text", "labels"),
    [
        ("वह <स्थान>पटना</स्थान> गया", "वह पटना गया", ["स्थान"]),
        ("ไป [ภูเก็ต](ที่อยู่)", "ไป ภูเก็ต", ["ที่อยู่"]),
        ("to [Oslo](city) on [monday](date/time)", "to Oslo on monday", ["city", "date/time"]),
        ("if a <b and c> d <LOC>Oslo</LOC>", "if a <b and c> d Oslo", ["LOC"]),
        ('<A1>Mira</A1> <L type="x">Oslo</L> <L>Gent</L>', "Mira Oslo Gent", ["A1", "x", "L"]),
    ],
)
def test_no_mark_stays_in_the_text_and_no_text_goes_with_the_marks(tmp_path, marked, text, labels):
    (path := tmp_path / "a.txt").write_text(marked, "utf-8")
    (doc,) = api.convert(path)
    assert (doc.text, [ent.label_ for ent in doc.ents]) == (text, labels)
