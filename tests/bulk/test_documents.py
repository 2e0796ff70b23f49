"""Word and PDF files as input."""

import gzip
import random
from importlib.util import find_spec
from pathlib import Path

import pytest

from documents import NAMELESS_GLYPHS, lines, paragraph, picture, run, write_docx, write_pdf
from spacy_crf import api
from spacy_crf.bulk.chunks import read_chunks
from spacy_crf.bulk.records import ReadOptions
from spacy_crf.bulk.sources import find_sources
from support import names_in, require

require(find_spec("docx") and find_spec("pypdfium2"), "the documents extra")


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def read(name, **options):
    """The texts, the causes of the rejects, and the notes."""
    (chunk,) = read_chunks(find_sources([Path(name)])[0], ReadOptions(**options))
    return [[item[1] for item in own] for own in (chunk.records, chunk.rejects, chunk.notes)]


def cell(*blocks):
    return f"<w:tc>{''.join(blocks)}</w:tc>"


def table(*rows):
    return f"<w:tbl>{''.join(f'<w:tr>{row}</w:tr>' for row in rows)}</w:tbl>"


BOX = f"<w:txbxContent>{paragraph('Kader')}</w:txbxContent>"
TWICE = f"<mc:Choice>{BOX}</mc:Choice><mc:Fallback><w:pict>{BOX}</w:pict></mc:Fallback>"
A, B, C = map(paragraph, "abc")
ENTRIES = '<w:result w:val="1"/><w:listEntry w:val="Luik"/><w:listEntry w:val="Gent"/>'
BODIES = {
    "runs": (paragraph("Ge", "<!-- x -->", "nt ", "😀") + "<w:p/>" + A, "Gent 😀\n\na"),
    "characters": (
        paragraph(
            "<w:pPr><w:tabs><w:tab/></w:tabs></w:pPr>",
            *("Sint", "<w:r><w:noBreakHyphen/></w:r>", "Nik", "<w:r><w:softHyphen/></w:r>", "laas"),
            *("<w:r><w:tab/></w:r>", "a", "<w:r><w:br/></w:r>", "b"),
        ),
        "Sint-Niklaas\ta\nb",
    ),
    "links and fields": (
        paragraph(
            f"<w:hyperlink>{run('Zoë')}</w:hyperlink>",
            "<w:r><w:instrText>MERGEFIELD name</w:instrText></w:r>",
            f"<w:fldSimple>{run(' Maes ')}</w:fldSimple>",
            f"<w:r><w:fldChar><w:ffData><w:ddList>{ENTRIES}</w:ddList></w:ffData></w:fldChar></w:r>",
        ),
        "Zoë Maes Gent",
    ),
    "content controls": (
        f"<w:sdt><w:sdtContent>{A}</w:sdtContent></w:sdt>" + table(f"<w:sdt>{cell(B)}</w:sdt>"),
        "a\n\nb",
    ),
    "tables": (
        table(cell(A) + cell("<w:p/>") + cell(B), cell(A, table(cell(B) + cell(C)))),
        "a\t\tb\n\na\n\nb\tc",
    ),
    "text box": (
        paragraph("Zoë ", f"<w:r><mc:AlternateContent>{TWICE}</mc:AlternateContent></w:r>", "Maes"),
        "Zoë Maes\n\nKader",
    ),
    "WordArt": (paragraph('<w:r><w:pict><v:textpath string="Gent"/></w:pict></w:r>'), "\tGent\t"),
    "ruby": (
        paragraph(f"<w:ruby><w:rt>{run('た')}</w:rt><w:rubyBase>{run('田')}</w:rubyBase></w:ruby>"),
        "田",
    ),
    "nothing": ("<w:p/>", ""),
}


@pytest.mark.parametrize("kind", BODIES)
def test_all_text_of_a_word_body_is_read_once(kind):
    write_docx("a.docx", BODIES[kind][0])
    assert read("a.docx") == [[BODIES[kind][1]], [], []]


def test_the_other_parts_follow_the_body():
    kinds = ["footnotes", "endnotes", "header", "footer", "comments"]
    chart = "<c:strCache><c:v>chart</c:v></c:strCache><c:numCache><c:v>1</c:v></c:numCache>"
    parts = [(kind, paragraph(kind)) for kind in [*reversed(kinds), "header", "styles"]]
    parts += ("chart", chart), ("diagramData", "<a:p><a:r><a:t>diagram</a:t></a:r></a:p>")
    write_docx("a.docx", A, *parts)
    assert read("a.docx")[0] == ["\n\n".join(["a", *kinds, "diagram", "chart"])]


def test_tracked_changes_are_read_as_accepted():
    changes = (f"<w:{name}>{run(name)}</w:{name}>" for name in ("del", "ins", "moveFrom", "moveTo"))
    write_docx("a.docx", paragraph(*changes))
    assert read("a.docx") == [["insmoveTo"], [], ["its tracked changes are read as accepted"]]


def test_a_file_that_word_s_own_template_gives():
    from docx import Document

    document = Document()
    document.add_comment(document.add_paragraph("Zoë Maes").runs, "Wie?")
    document.add_table(1, 2).cell(0, 1).text = "Gent"
    document.sections[0].header.paragraphs[0].text = "Brief"
    document.save("a.docx")
    assert read("a.docx") == [["Zoë Maes\n\n\tGent\n\nBrief\n\nWie?"], [], []]


def test_what_a_word_file_holds_beside_text_is_reported():
    write_docx("scan.docx", "<w:p/>", ("image", ""))
    assert read("scan.docx")[:2] == [
        [],
        ["has no text to read: its body is a scan or a picture; run OCR on it first"],
    ]
    write_docx("logo.docx", A, ("image", ""))
    assert read("logo.docx")[:2] == [["a"], []]
    write_docx("sheet.docx", A, ("oleObject", ""))
    texts, (cause,), _ = read("sheet.docx")
    assert texts == ["a"] and cause.startswith("is read only in part: files inside it")
    write_docx("book.docx", A, root="w:workbook")
    assert "no Word file" in read("book.docx")[1][0]


def test_a_pdf_keeps_its_lines_hyphens_and_pages():
    write_pdf("a.pdf", lines("Zoë Maes woont in Sint-", "Niklaas, en", "werkt"), "", lines("Gent"))
    assert read("a.pdf") == [["Zoë Maes woont in Sint-\nNiklaas, en\nwerkt\n\f\n\fGent"], [], []]


def test_the_cells_of_a_table_in_a_pdf_stay_apart():
    write_pdf("a.pdf", "BT /F 10 Tf 9 99 Td [(Zoë) -900 (Maes) -4000 (Gent ) -4000 (1 a)] TJ ET")
    assert read("a.pdf")[0] == ["Zoë Maes\tGent\t1 a"]


def test_fields_and_comments_of_a_pdf_are_read():
    widget = "/Type/Annot /Subtype/Widget /Rect [0 0 9 9]"
    more = [
        "<</FT/Tx /T (name) /V (Zoë Maes) /Kids [4 0 R]>>",
        f"<<{widget} /Parent 3 0 R>>",
        f"<<{widget} /FT/Tx /T (town) /V (Gent)>>",
        "<</Type/Annot /Subtype/FreeText /Rect [0 0 9 9] /Contents <FEFF75304E2D>>>",
    ]
    page = "/Annots [4 0 R 5 0 R 6 0 R]"
    write_pdf(
        "a.pdf",
        lines("Naam:"),
        more=more,
        first_page=page,
        catalog="/AcroForm <</Fields [3 0 R 5 0 R]>>",
    )
    assert read("a.pdf")[:2] == [["Naam:\n\nZoë Maes\n\nGent\n\n田中"], []]
    write_pdf("a.pdf", lines("Naam:"), more=more, first_page=page)
    texts, (cause,), _ = read("a.pdf")
    assert texts == ["Naam:\n\nGent\n\n田中"] and "page 1: its form is lost" in cause


def test_pages_with_no_text_to_read_are_named():
    strips, outlines = picture(200, 60) * 2 + lines("p. 3"), "0 0 m 5 5 l S " * 200
    after_ocr, with_logo = (
        picture() + lines(*["woorden uit de scan"] * 8),
        picture(20, 20) + lines("b"),
    )
    pages = lines("a"), picture(), strips, after_ocr, outlines, with_logo, NAMELESS_GLYPHS
    write_pdf("a.pdf", *pages)
    (text,), (cause,), _ = read("a.pdf")
    assert [page[:4].strip() for page in text.split("\f")] == ["a", "", "p. 3", "woor", "", "b", ""]
    assert cause.startswith("is read only in part: pages 2-3, 5: a scan")
    assert "page 7: a font" in cause
    write_pdf("scan.pdf", picture(), picture())
    texts, (cause,), _ = read("scan.pdf")
    assert not texts and cause.startswith("has no text to read: pages 1-2: a scan")


def test_a_pdf_that_hides_its_text_says_how():
    keys = f"/O <{'ab' * 32}> /U <{'cd' * 32}>"
    encrypted = [f"<</Filter/Standard /V 1 /R 2 /P -4 {keys}>>"]
    write_pdf("a.pdf", lines("a"), more=encrypted, trailer="/Encrypt 3 0 R /ID [<00> <00>]")
    assert read("a.pdf")[1][0].startswith("cannot be read: is encrypted")
    write_pdf("a.pdf", lines("Please wait"), catalog="/NeedsRendering true /AcroForm <</XFA []>>")
    assert "XFA" in read("a.pdf")[1][0]
    files = "/Names <</EmbeddedFiles <</Names [(b.txt) <</Type/Filespec /F (b.txt)>>]>>>>"
    write_pdf("a.pdf", lines("a"), catalog=files)
    assert "attached files" in read("a.pdf")[1][0]


@pytest.mark.parametrize("name", ["a.docx", "a.pdf"])
def test_damage_and_limits_give_rejects(name, monkeypatch):
    write_docx(name, paragraph("Gent")) if name == "a.docx" else write_pdf(name, lines("Gent"))
    whole, chance = Path(name).read_bytes(), random.Random(0)
    assert "--max-chars" in read(name, max_chars=3)[1][0]
    for data in b"", b"Gent", b"\xd0\xcf\x11\xe0" + whole[:99]:
        Path(name).write_bytes(data)
        assert "is damaged" in read(name)[1][0]
    for at in chance.sample(range(len(whole)), 100):
        Path(name).write_bytes(whole[:at] + chance.randbytes(3) + whole[at + 3 :])
        texts, rejects, _ = read(name)
        assert rejects or (texts == ["Gent"] if name == "a.docx" else texts)
    Path(f"{name}.gz").write_bytes(gzip.compress(whole))
    assert read(f"{name}.gz")[0] == ["Gent"]
    Path(name).write_bytes(whole)
    for module in "read_docx", "read_document":
        monkeypatch.setattr(f"spacy_crf.bulk.{module}.MAX_UNPACKED_BYTES", 99)
    assert "unpacks to" in read(name if name == "a.docx" else f"{name}.gz")[1][0]


@pytest.fixture
def letters():
    Path("in").mkdir()
    write_docx("in/Zoë Maes.docx", paragraph("Zoë Maes belde."))
    write_pdf("in/b.PDF", lines("Zoë Maes, Gent"), picture())
    Path("in/c.pdf.gz").write_bytes(gzip.compress(Path("in/b.PDF").read_bytes()))
    Path("in/d.txt").write_text("Gent")
    Path("in/~$ë Maes.docx").write_text("Word's lock")


def test_tag_reads_a_folder_of_documents(desk, letters):
    assert desk.tag("in", "-o", "out").exit_code == 3
    assert [len(record["entities"]) for record in desk.records()] == [1, 2, 2, 1]
    assert [reject["source"] for reject in desk.rejects()] == ["in/b.PDF", "in/c.pdf.gz"]
    assert "standard input" in desk.refusal("-", "--input-format", "pdf")


def test_redact_writes_them_as_text(desk, letters):
    api.redact(desk.model, "in", "out", threshold=0.5, format="text", workers=1)
    expected = ["[PER]~1.docx.txt", "b.PDF.txt", "c.pdf.txt", "d.txt", "rejects.jsonl"]
    assert names_in("out") == expected
    assert Path("out/c.pdf.txt").read_text() == "[PER], Gent\n\f"
    assert not [file for file in Path("out").iterdir() if b"Maes" in file.read_bytes()]


def test_without_the_extra_only_a_folder_of_other_input_goes_on(desk, letters, monkeypatch):
    monkeypatch.setattr("spacy_crf.extras.find_spec", lambda module: None)
    result = desk.tag("in", "-o", "out")
    assert "Files not read: 3" in result.stderr and "[documents]" in result.stderr
    assert [record["id"] for record in desk.records()] == ["in/d.txt"]
    assert "[documents]" in desk.refusal("in/d.txt", "in/b.PDF")
    Path("in/d.txt").unlink()
    assert "[documents]" in desk.refusal("in")
