import csv
import gzip
import io
import json
import re
from pathlib import Path

import pytest
from hypothesis import assume, given, settings
from hypothesis import strategies as st

from spacy_crf.bulk.chunks import read_chunks
from spacy_crf.bulk.lines import read_lines
from spacy_crf.bulk.records import ReadOptions
from spacy_crf.bulk.sources import find_sources
from spacy_crf.choices import InputFormat
from spacy_crf.errors import InputError

QUICK = settings(derandomize=True, deadline=None, max_examples=60)
SENTENCE = "Zoë Maes woont in Gent, België."


def read(path, data, format=None, **options):
    path.write_bytes(data.encode() if isinstance(data, str) else data)
    chunks = list(read_chunks(find_sources([path], format)[0], ReadOptions(**options)))
    fields = [record.fields for chunk in chunks for record in chunk.records]
    return fields, [(r.place.line, r.cause) for chunk in chunks for r in chunk.rejects]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "latin-1", "utf-16"])
@pytest.mark.parametrize(
    "table",
    [
        'id,text\n1,"{}"\n',
        "ID;Text\r\n1;{}\r\n",
        'id, text\n1, "{}"\n',
        "id\tTEXT\r1\t{}",
        "sep=;\nid ; text\n\n1;{}\n;\n",
        "Export of March;;\n\nid;text;;\n1;{};;\n",
    ],
)
def test_csv_as_spreadsheets_save_it(tmp_path, table, encoding):
    data = table.format(SENTENCE).encode(encoding)
    assert read(tmp_path / "a.csv", data) == ([{"id": "1", "text": SENTENCE}], [])


@QUICK
@given(st.lists(st.text(st.sampled_from('aé ,;\t"\r\n\x85\u2028'))), st.sampled_from(",;\t"))
def test_csv_gives_back_what_was_written(tmp_path_factory, texts, delimiter):
    # A cell whose last line holds a tab looks like rows of unquoted TSV.
    assume(delimiter != "\t" or not any(re.search(r"[\r\n].*\t", text) for text in texts))
    rows = [{"id": str(id), "text": text} for id, text in enumerate(texts)]
    table = io.StringIO()
    writer = csv.DictWriter(table, ["id", "text"], delimiter=delimiter)
    writer.writeheader()
    writer.writerows(rows)
    assert read(tmp_path_factory.getbasetemp() / "a.csv", table.getvalue()) == (rows, [])


@QUICK
@given(st.lists(st.binary(max_size=8) | st.sampled_from([b'"', b"\n", b",", b"[", b'{"text":'])))
def test_any_bytes_give_records_that_can_be_written(tmp_path_factory, pieces):
    for name in ("a.csv", "a.jsonl", "a.txt", "a.txt.gz"):
        data = b"id,text\n" + b"".join(pieces)
        fields, rejects = read(tmp_path_factory.getbasetemp() / name, data)
        json.dumps([fields, rejects], ensure_ascii=False).encode()
        assert fields or rejects or name == "a.csv"


@pytest.mark.parametrize("first", ["", "1,Foto,image\n", "1,,\n"])
def test_a_row_that_holds_the_word_text_is_not_taken_for_the_header(tmp_path, first):
    fields, rejects = read(tmp_path / "a.csv", f"id,body,type\n{first}2,Gent,text\n3,Lier,text\n")
    assert not fields
    assert "no column 'text' in 'id,body,type'" in rejects[0][1]


def test_an_unclosed_quote_costs_one_row(tmp_path):
    fields, rejects = read(
        tmp_path / "a.csv", 'id,text\n1,"open\n2,b\n3,"c"\n4,d,e\n5\n6,"f\n7,g\n'
    )
    assert [record["id"] for record in fields] == ["2", "3", "7"]
    assert [line for line, _ in rejects] == [2, 5, 6, 7]
    assert "quote" in rejects[0][1] and "3 cells" in rejects[1][1]


@pytest.mark.parametrize("row", ["{id}\t{text}\n", "{text}\t{id}\r\n\r\n", "{id}\t{text}\tnl\n"])
def test_quotes_in_unquoted_tsv_swallow_no_rows(tmp_path, row):
    texts = ["text", '"Ik ga.', "Gent wint.", 'Tot ziens."', "Einde"]
    table = "".join(row.format(id=id or "id", text=text) for id, text in enumerate(texts))
    fields, rejects = read(path := tmp_path / "a.tsv", table)
    assert ([record["text"] for record in fields], rejects) == (texts[1:], [])
    (chunk,) = read_chunks(find_sources([path])[0], ReadOptions())
    assert "read as text" in chunk.notes[0].message


def test_rows_that_all_open_a_quote_are_read_at_most_twice(tmp_path):
    _, rejects = read(tmp_path / "a.csv", "id,text\n" + 'a","b\n' * 1000)
    assert [line for line, _ in rejects] == [2, 3]
    assert "up to 1001" in rejects[1][1]


@pytest.mark.parametrize(
    ("table", "text"),
    [
        ('id\ttext\n1\t"Nee", zei ze\n', '"Nee", zei ze'),
        ('id\ttext\n1\t"Ja.\nNee."\n', "Ja.\nNee."),
        ("text\nJa, in Gent; echt\n", "Ja, in Gent; echt"),
        ("id,text\n1," + "a" * 200_000, "a" * 200_000),
    ],
    ids=["unquoted TSV", "quoted TSV", "one column", "huge field"],
)
def test_csv_cells_are_read_whole(tmp_path, table, text):
    fields, _ = read(tmp_path / "a.csv", table)
    assert [record["text"] for record in fields] == [text]


def test_no_column_is_lost_to_another_of_its_name(tmp_path):
    fields, _ = read(tmp_path / "a.csv", "id,text,text,entities,input_entities,\n1,a,b,c,d,e\n")
    assert list(fields[0].items())[1:] == [
        ("text", "a"),
        ("text_3", "b"),
        ("input_entities_", "c"),
        ("input_entities", "d"),
        ("column_6", "e"),
    ]


def test_latin_1_is_found_after_much_ascii(tmp_path):
    data = (f"{'a' * 999}\n" * 200 + SENTENCE).encode("latin-1")
    assert read(tmp_path / "a.txt", data, InputFormat.lines)[0][-1]["text"] == SENTENCE


def test_a_bad_byte_does_not_turn_utf_8_into_latin_1(tmp_path):
    data = SENTENCE.encode() + b"\nkapot \xff\n"
    fields, rejects = read(tmp_path / "a.txt", data, InputFormat.lines)
    assert [record["text"] for record in fields] == [SENTENCE]
    assert [line for line, _ in rejects] == [2]


def test_a_named_encoding_is_used(tmp_path):
    fields, _ = read(tmp_path / "a.txt", "Łódź".encode("cp1250"), encoding="cp1250")
    assert fields[0]["text"] == "Łódź"


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        (b'{"text": "a"', "not valid JSON"),
        (b'["a"]', "not a JSON object"),
        (b'{"body": "a"}', "found: body"),
        (b'{"text": null}', "is null"),
        (b'{"text": 5}', "not a string"),
        (b'{"text": "\xe9"}', "--encoding"),
        (b'{"text": "\\ud83d"}', "surrogate"),
        (b'{"text": "abcdefghijk"}', "--max-chars 10"),
        (b'{"text": "a", "b": ' + b"[" * 500 + b"]" * 500 + b"}", "nested"),
        (b'{"text": "a", "b": ' + b"1" * 5000 + b"}", "digits"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_bad_json_line_is_rejected_alone(tmp_path, line, cause):
    good = b'\xef\xbb\xbf{"text": "\\ud83d\\ude00"}\r\n'
    fields, rejects = read(tmp_path / "a.jsonl", good + b"\n" + line + b"\n" + good, max_chars=10)
    assert [record["text"] for record in fields] == ["😀", "😀"]
    assert len(rejects) == 1 and rejects[0][0] == 3 and cause in rejects[0][1]


def test_an_endless_line_is_never_held_whole():
    lines = read_lines(io.StringIO("abc\n" + "x" * 100 + "\nend"), longest=4)
    assert list(lines) == [(1, "abc\n", False), (2, "xxxx", True), (3, "end", False)]


def test_a_truncated_archive_keeps_its_first_records(tmp_path):
    data = gzip.compress(b"".join(b'{"text": "%d"}\n' % n for n in range(20_000)))
    fields, rejects = read(tmp_path / "a.jsonl.gz", data[: len(data) // 2])
    assert len(fields) > 5_000
    assert f"after line {len(fields)}:" in rejects[0][1]


def test_a_file_that_changes_while_it_is_read_stops_the_run(tmp_path):
    (path := tmp_path / "a.jsonl").write_text('{"text": "a"}\n' * 5)
    chunks = read_chunks(find_sources([path])[0], ReadOptions(part_size=1))
    next(chunks)
    path.write_text('{"text": "b"}\n')
    with pytest.raises(InputError, match="changed during the run"):
        next(chunks)


@pytest.mark.parametrize("part_size", [1, 50_000, 10**6])
def test_progress_rises_to_the_size_of_the_input(tmp_path, part_size):
    for name in ("a.jsonl", "b.jsonl"):
        (tmp_path / name).write_text('{"text": "a"}\n' * 1001)
    chunks = read_chunks(find_sources([tmp_path])[0], ReadOptions(part_size=part_size))
    positions = [chunk.position for chunk in chunks]
    assert positions == sorted(positions)
    assert positions[-1] == sum(file.stat().st_size for file in tmp_path.iterdir())


def test_folders_are_read_in_order_once_and_without_the_output(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for name in ("b.TXT", "a/c.jsonl.gz", "a/d.odt", ".git/e.txt", "out/f.jsonl"):
        Path(name).parent.mkdir(exist_ok=True)
        Path(name).touch()
    sources, skipped = find_sources([Path(), Path("b.TXT")], output=Path("out"))
    assert [source.name for source in sources] == ["a/c.jsonl.gz", "b.TXT"]
    assert skipped == [Path("a/d.odt")]
