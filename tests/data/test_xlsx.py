import datetime
import zipfile

import openpyxl
import pytest

from spacy_crf import api
from spacy_crf.bulk.chunks import read_chunks
from spacy_crf.bulk.records import ReadOptions
from spacy_crf.bulk.sources import find_sources
from spacy_crf.data import sheets
from spacy_crf.errors import InputError

ROWS = [["New York", "B-LOC"], [2020, "O"], [3.5, "O"], [], [True, "O"], ['"', "O"]]


@pytest.fixture
def workbook(tmp_path):
    def save(**tables):
        book = openpyxl.Workbook()
        book.remove(book.active)
        for title, rows in tables.items():
            sheet = book.create_sheet(title)
            sheet.sheet_state = "hidden" if title == "hidden" else "visible"
            for row in rows:
                sheet.append(row)
        book.save(path := tmp_path / "a.xlsx")
        return path

    return save


def read_raw(path, **options):
    (chunk,) = read_chunks(find_sources([path])[0], ReadOptions(**options))
    return [record.fields for record in chunk.records], list(map(str, chunk.rejects + chunk.notes))


@pytest.mark.parametrize(
    "rows",
    [
        ROWS,
        [["A title"], [], ["Tag", "Word"], *(row[::-1] for row in ROWS)],
        [[None, *row] for row in ROWS],
        [["Sentence #", "Word", "Tag"], [1, *ROWS[0]], *([None, *row] for row in ROWS[1:3])]
        + [[2, *row] for row in ROWS[4:]],
    ],
)
def test_words_and_tags(workbook, rows):
    (doc,) = api.convert(workbook(empty=[], data=rows).parent)
    assert [[t.text for t in s] for s in doc.sents] == [["New York", "2020", "3.5"], ["TRUE", '"']]
    assert [entity.text for entity in doc.ents] == ["New York"]


def test_other_sheets_are_named_and_a_fault_has_its_row(workbook, caplog):
    with pytest.raises(InputError, match=r"a\.xlsx, line 7: .*'X' is not a tag"):
        api.convert(workbook(hidden=ROWS * 2, about=[["x"]], train=[*ROWS, ["a", "X"]], dev=ROWS))
    assert "read the sheet 'train', and not 'hidden', 'about', 'dev'" in caplog.text


def test_a_workbook_is_scored_and_may_hold_marked_texts(workbook):
    assert api.score(workbook(a=[["Jo", "B-P", "B-P"], ["Al", "B-P", "O"]]))["recall"] == 0.5
    docs = api.convert(workbook(a=[["id", "text"], [1, '"Hi" [Jo](P)'], [2, "Bye"]]))
    assert [(doc.text, len(doc.ents)) for doc in docs] == [('"Hi" Jo', 1), ("Bye", 0)]


def test_each_row_of_each_sheet_is_a_record(workbook):
    day = datetime.date(2020, 1, 2)
    first = [["Letters"], [], ["Day", " Text "], [day, "a_x000D_\nb"], [], [None, 12, "remark"]]
    path = workbook(a=first, legend=[["x"]], hidden=[["text"], ["c"]], b=[["text"], ["d"]])
    records, said = read_raw(path)
    assert records == [
        {"id": f"{path}:4", "Day": day, "text": "a\r\nb"},
        {"id": f"{path}:6", "Day": None, "text": "12", "column_3": "remark"},
        {"id": f"{path}:4:2", "text": "d"},
    ]
    assert [line.removeprefix(f"{path}, ") for line in said] == [
        "row 3: read as the header; the rows above are skipped",
        "sheet 2: has no column 'text', and is not read",
        "sheet 3: is hidden, and is not read",
    ]


def test_the_advice_on_the_column_helps_and_can_be_private(workbook):
    path = workbook(a=[["Anke", "body"], ["text", "b"]])
    assert "(found: Anke, body); name the text's column with --text-field" in read_raw(path)[1][0]
    assert "Anke" not in read_raw(path, is_private=True)[1][0]
    assert read_raw(path, text_field="body")[0][0]["body"] == "b"


@pytest.mark.parametrize("damage", ["cut", "no zip", "no workbook", "no XML"])
def test_damage_is_a_message(workbook, damage):
    path = workbook(a=[["text", "tag"], *ROWS * 500])
    with zipfile.ZipFile(path) as archive:
        members = {name: archive.read(name) for name in archive.namelist()}
    if damage in ("cut", "no zip"):
        path.write_bytes(path.read_bytes()[:-50] if damage == "cut" else b"word,tag")
    else:
        members["xl/worksheets/sheet1.xml"] = members["xl/worksheets/sheet1.xml"][:-50]
        with zipfile.ZipFile(path, "w") as archive:
            for name in members if damage == "no XML" else list(members)[:1]:
                archive.writestr(name, members[name])
    with pytest.raises(InputError, match=r"a\.xlsx: is damaged"):
        api.convert(path)
    assert "is damaged" in read_raw(path)[1][0]


def test_a_workbook_under_another_name_or_over_the_limit_is_refused(workbook, monkeypatch):
    (other := (path := workbook(a=ROWS)).with_suffix(".csv")).write_bytes(path.read_bytes())
    with pytest.raises(InputError, match="save it as NAME.xlsx"):
        api.convert(other)
    monkeypatch.setattr(sheets, "MAX_UNPACKED_BYTES", 100)
    with pytest.raises(InputError, match="unpacks to over"):
        api.convert(path)
