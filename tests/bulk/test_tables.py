"""`tag --format csv`."""

import csv
import io
import json
import locale
import re
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from spacy_crf.bulk.results.documents import Document, Mention
from spacy_crf.bulk.results.spreadsheet import Spreadsheet, local_separator
from spacy_crf.bulk.results.tables import entity_rows, write_tables
from spacy_crf.choices import Separator
from support import names_in

CSV = "--format", "csv", "--separator", "comma"


def table(data, delimiter=","):
    data = data if isinstance(data, bytes) else Path(data).read_bytes()
    assert data.startswith(b"\xef\xbb\xbf")
    return list(csv.reader(io.StringIO(data[3:].decode(), newline=""), delimiter=delimiter))


def test_an_entity_is_a_row_in_a_folder_and_on_standard_output(desk):
    desk.write("a.jsonl", ['😀 Zoë Maes zei:\n"Gent, Gent"', "Niets", "In Gent"])
    assert desk.tag("a.jsonl", "-o", "out", *CSV).exit_code == 0
    context = '😀 Zoë Maes zei: "Gent, Gent"'
    assert table("out/entities.csv") == [
        ["id", "text", "label", "start", "end", "confidence", "context"],
        ["0", "Zoë Maes", "PER", "2", "10", "", context],
        ["0", "Gent", "LOC", "17", "21", "", context],
        ["0", "Gent", "LOC", "23", "27", "", context],
        ["2", "Gent", "LOC", "3", "7", "", "In Gent"],
    ]
    assert [row[:4] for row in table("out/summary.csv")] == [
        ["name", "label", "mentions", "documents"],
        ["Gent", "LOC", "3", "2"],
        ["Zoë Maes", "PER", "1", "1"],
    ]
    assert desk.tag("a.jsonl", *CSV).stdout_bytes == Path("out/entities.csv").read_bytes()


def test_a_finished_run_gives_another_view_without_tagging_again(desk):
    Path("a.jsonl").write_text('{"id": {"n": 1}, "body": "In Gent"}\nbroken\n')
    own = "a.jsonl", "--text-field", "body", "-o", "out"
    assert desk.tag(*own).exit_code == 3
    loads = desk.loads()
    assert desk.tag(*own, "--format", "html").exit_code == 3
    assert desk.tag(*own, "--format", "csv", "--separator", "semicolon").exit_code == 3
    assert desk.loads() == loads and Path("out/index.html").exists()
    row = table("out/entities.csv", ";")[1]
    assert (json.loads(row[0]), row[-1]) == ({"n": 1}, "In Gent")
    part = Path("out/records/part-0000000.jsonl")
    part.write_bytes(part.read_bytes()[:-9])
    assert f"{part}, line 1: is damaged" in desk.refusal(*own, *CSV)
    assert table("out/entities.csv", ";")[1] == row


def test_what_would_mislead_or_overwrite_is_refused(desk):
    desk.write("a.jsonl", ["In Gent"])
    assert "names a folder" in desk.refusal("a.jsonl", "-o", "found.CSV", *CSV)
    assert "needs an --output" in desk.refusal("a.jsonl", "--format", "html")
    assert "is for --format csv" in desk.refusal("a.jsonl", "--separator", "comma")
    for name in "summary.csv", "entities-2.csv":
        Path("out").mkdir(exist_ok=True)
        (mine := Path("out", name)).write_text("mine")
        assert "not written by this command" in desk.refusal("a.jsonl", "-o", "out", *CSV)
        mine.unlink()


@pytest.mark.parametrize(("entities", "rows"), [(0, [0]), (4, [2, 2]), (5, [2, 2, 1])])
def test_rows_beyond_excels_limit_go_to_further_files(desk, monkeypatch, entities, rows):
    monkeypatch.setattr("spacy_crf.bulk.results.spreadsheet.MOST_ROWS", 3)
    desk.write("a.jsonl", ["Niets", *["Gent"] * entities])
    desk.tag("a.jsonl", "-o", "out", *CSV, "--part-size", "60")
    files = ["entities.csv", "entities-2.csv", "entities-3.csv"][: len(rows)]
    tables = [table(Path("out", name))[1:] for name in files]
    assert list(map(len, tables)) == rows
    assert [int(row[0]) for own in tables for row in own] == list(range(1, entities + 1))
    monkeypatch.setattr("spacy_crf.bulk.results.spreadsheet.MOST_ROWS", 30)
    desk.tag("a.jsonl", "-o", "out", *CSV, "--part-size", "60")
    assert [name for name in names_in("out") if "entities" in name] == ["entities.csv"]


def test_the_spellings_of_a_name_are_one_row(tmp_path):
    def document(*mentions):
        return Document("same id", "", [Mention(0, 0, *each) for each in mentions])

    spellings = ["DEN HAAG", "Den Haag", "Den\r\nHaag", "Den\u00a0Ha\u00ad\nag", "Den Ha-\nag"]
    documents = [
        document(*[("LOC", text, 0.5) for text in spellings], ("ORG", "Den Haag", None)),
        document(("LOC", "Den Haag", 0.8), ("PER", "Zoë", 1.0), ("PER", "Zoe\u0308", None)),
        document(("DATE", "1-12", 0.1), ("DATE", "11-2", 0.1)),
    ]
    write_tables(documents, tmp_path, Spreadsheet(Separator.semicolon))
    assert table(tmp_path / "summary.csv", ";")[1:] == [
        ["Den Haag", "LOC", "6", "2", "0,5500", "DEN HAAG | Den Ha-ag"],
        ["Zoë", "PER", "2", "1", "1,0000", "Zoe\u0308"],
        ["1-12", "DATE", "1", "1", "0,1000", ""],
        ["11-2", "DATE", "1", "1", "0,1000", ""],
        ["Den Haag", "ORG", "1", "1", "", ""],
    ]


@pytest.mark.parametrize("word", ["woord ", "字"])
def test_the_context_is_short_and_cuts_no_word(word):
    side = word * 100
    mention = Mention(len(side), len(side) + 4, "LOC", "Gent", None)
    ((*_, context),) = entity_rows(Document("a", f"{side}Gent {side}", [mention]))
    assert re.fullmatch(f"…({word})+Gent ({word})+{word.strip()}…", context)
    assert 110 < len(context) <= 166


@given(
    st.lists(st.text("=+-@＝\",;'\t\r\n\0\ufeff a", max_size=8), min_size=2, max_size=4),
    st.sampled_from(Separator),
)
def test_no_cell_is_a_formula_in_either_region(cells, separator):
    line = Spreadsheet(separator).line(cells).decode()
    assert line.splitlines(keepends=True) == [line]
    for delimiter in ",;":
        (cells_read,) = csv.reader([line.removesuffix("\r\n")], delimiter=delimiter)
        assert not [cell for cell in cells_read if cell.startswith(tuple("=+-@＝\t\r"))]
    (read,) = csv.reader([line], delimiter="," if separator == "comma" else ";")
    visible = [re.sub("['\\s\0\ufeff]", "", "|".join(each)) for each in (read, cells)]
    assert visible[0] == visible[1]


@pytest.mark.parametrize("letter", "a😀")
def test_a_cell_is_no_longer_than_excel_allows(letter):
    cell = Spreadsheet(Separator.comma).line([letter * 40_000]).decode().strip()
    assert cell.endswith(f"{letter}…") and len(cell.encode("utf-16-le")) == 2 * 32_767


@pytest.mark.parametrize(("point", "separator"), [(",", "semicolon"), (".", "comma")])
def test_the_separator_follows_the_region(monkeypatch, point, separator):
    monkeypatch.setenv("LC_ALL", "C")
    monkeypatch.setattr(locale, "localeconv", lambda: {"decimal_point": point})
    assert local_separator() == separator
    monkeypatch.setenv("LC_ALL", "no_SUCH.region")
    assert local_separator() == "comma"
