"""`tag --format html`, in a real browser."""

from pathlib import Path

import pytest

from spacy_crf.bulk.folder import Progress
from spacy_crf.bulk.results.documents import Document, Mention
from spacy_crf.bulk.results.pages import write_pages

WITHOUT_LABELS = """nodes => nodes.map(node => {
    const copy = node.cloneNode(true);
    copy.querySelectorAll("b").forEach(label => label.remove());
    return copy.textContent;
})"""


def document(id, text, *found):
    """Each is (text, label, confidence), and is sought from the start of the one before."""
    mentions, start = [], 0
    for name, label, confidence in found:
        start = text.index(name, start)
        mentions.append(Mention(start, start + len(name), label, name, confidence))
    return Document(id, text, mentions)


@pytest.fixture
def show(visit, tmp_path):
    def show(*documents):
        return visit(write_pages(documents, tmp_path, "a", Progress(records=len(documents)))[0])

    return show


def texts(page, selector):
    return page.eval_on_selector_all(selector, WITHOUT_LABELS)


def test_the_command_writes_a_page_that_tells_of_rejects(desk, visit):
    Path("a.jsonl").write_text('{"text": "😀 Zoë Maes in 𠮷 Gent"}\nbroken\n', encoding="utf-8")
    desk.tag("a.jsonl", "-o", "out", "--format", "html")
    page = visit(Path("out/index.html"))
    assert page.locator("mark").all_text_contents() == ["Zoë MaesPER", "GentLOC"]
    assert texts(page, ".text") == ["😀 Zoë Maes in 𠮷 Gent"]
    assert "rejects.jsonl" in page.inner_text(".note") and not page.locator("#lowest").count()
    page.set_viewport_size({"width": 360, "height": 700})
    assert page.evaluate("document.documentElement.scrollWidth") == 360


def test_filters_choose_marks_and_documents(show):
    page = show(
        document("a.txt", "Zoë in Gent", ("Zoë", "PER", 0.4), ("Gent", "LOC", 0.9)),
        document("b.txt", "GENT, Argentinië", ("GENT", "LOC", 0.6), ("Argentinië", "LOC", None)),
        document("c.txt", "Niets"),
    )
    assert texts(page, ".id") == ["a.txt", "b.txt", "c.txt"]
    assert page.locator("#names tr").first.inner_text().split() == ["Gent", "LOC", "2"]
    page.select_option("#label", "PER")
    assert (texts(page, ".id"), texts(page, "mark")) == (["a.txt"], ["Zoë"])
    page.fill("#lowest", "0.6")
    assert page.inner_text("#count") == "No documents match"
    page.select_option("#label", "")
    assert texts(page, "mark") == ["Gent", "GENT", "Argentinië"]
    page.fill("#highest", "0.7")
    page.reload()
    assert texts(page, "mark") == ["GENT"]
    page.click("#clear")
    page.fill("#search", "gent")
    assert len(texts(page, "mark")) == 3
    page.locator("#names button").first.click()
    assert texts(page, "mark") == ["Gent", "GENT"]
    page.fill("#document", "B.")
    assert texts(page, ".id") == ["b.txt"]


def test_markup_stays_text_and_marks_nest(show):
    text = "Bank van Gent nv </script><script>document.title='x'</script><!--<script> {{7*7}} &lt;"
    label = "\"><img/src=x>'"
    found = ("Bank van Gent", label, 1), ("Bank", "ORG", 1), ("Gent nv", "LOC", 1)
    page = show(document("<img src=x>", text, *found))
    assert texts(page, ".text") == [text] and texts(page, "mark mark") == ["Bank", "Gent"]
    page.select_option("#label", label)
    assert texts(page, "mark") == ["Bank van Gent"] and texts(page, ".id") == ["<img src=x>"]
    assert page.title() == "Entities in a" and page.locator("img").count() == 0


def test_a_long_document_opens_from_its_passages(show):
    names = [f"Gent{number}." for number in range(100)]
    text = "😀" * 2001 + " en dan verder naar ".join(names) + "😀" * 2001
    page = show(document("a", text, *((name, "LOC", 0.5) for name in names)))
    (passage,) = texts(page, ".text")
    assert len(passage) < 1500 and passage.strip("…") in text
    assert texts(page, "mark") == names[: passage.count("Gent")] != []
    page.click(".whole")
    assert (texts(page, ".text"), texts(page, "mark")) == ([text], names)


def test_ten_thousand_documents_make_a_small_page(show):
    page = show(
        *(
            document(f"{n}.txt", f"Naam{n} in Gent", (f"Naam{n}", "PER", 1), ("Gent", "LOC", 1))
            for n in range(10_000)
        )
    )
    page.click("#next")
    assert page.inner_text("#count") == "26 to 50 of 10,000"
    assert page.locator("*").count() < 1_000
    page.fill("#search", "naam9999")
    assert texts(page, ".id") == ["9999.txt"]


def test_much_text_goes_on_in_further_pages_with_the_same_filters(show, monkeypatch):
    monkeypatch.setattr("spacy_crf.bulk.results.pages.MOST_CHARACTERS", 1)
    found = ("Zoë", "PER", 1), ("Gent", "LOC", 1)
    page = show(*(document(id, "Zoë in Gent", *found) for id in "ab"))
    page.select_option("#label", "LOC")
    page.click("text=Later documents")
    page.wait_for_url("**/index-2.html#label=LOC")
    assert (texts(page, ".id"), texts(page, "mark")) == (["b"], ["Gent"])
    assert texts(page, "a.series") == ["Earlier documents"]
