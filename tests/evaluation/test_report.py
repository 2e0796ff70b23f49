"""The report, in a real browser."""

import csv

import pytest

from spacy_crf.api import score


@pytest.fixture
def report(tmp_path, visit):
    def show(*data):
        score(*data, html=tmp_path / "report.html")
        return visit(tmp_path / "report.html")

    return show


def listed(page):
    return page.locator("#errors .kind").all_inner_texts()


def test_errors_filter_and_sort(report, doc):
    gold = [
        doc("Anke slaapt", (0, 1, "PER")),
        doc("Ajax wint", (0, 1, "ORG")),
        doc("😀 naar België"),
        doc("Den Haag lacht", (0, 2, "LOC")),
    ]
    predicted = [
        doc("Anke slaapt"),
        doc("Ajax wint", (0, 1, "PER", 0.6)),
        doc("😀 naar België", (2, 3, "LOC", 0.99)),
        doc("Den Haag lacht", (1, 2, "LOC", 0.3)),
    ]
    page = report(gold, predicted)
    assert listed(page) == ["spurious", "wrong label", "wrong boundary", "missed"]
    assert page.locator("li .predicted .focus").first.text_content() == "BelgiëLOC"
    above, below = (
        page.locator(f"li .{row}").first.bounding_box() for row in ("gold", "predicted")
    )
    assert above["y"] < below["y"]
    page.select_option("#order", "doubtful")
    assert listed(page) == ["wrong boundary", "wrong label", "spurious", "missed"]
    page.select_option("#order", "text")
    page.select_option("#type", "PER")
    assert listed(page) == ["missed", "wrong label"]
    page.select_option("#kind", "wrong_label")
    assert listed(page) == ["wrong label"]
    page.fill("#search", "NAAR belgië")
    assert page.inner_text("#count") == "No errors match"
    page.select_option("#type", "")
    page.select_option("#kind", "")
    assert listed(page) == ["spurious"]


def test_a_confusion_cell_sets_filters_that_can_be_linked_saved_and_cleared(report, doc):
    words = ["=1+1", "België", '"x"']
    gold = [doc(words, (0, 1, "ORG")), doc(words, (1, 2, "ORG")), doc(words)]
    page = report(gold, [doc(words, (0, 1, "PER")), doc(words), doc(words, (1, 2, "PER"))])
    page.click("a[href='#gold=ORG&predicted=O']")
    page.wait_for_function("() => document.activeElement.id == 'heading'")
    assert listed(page) == ["missed"] and page.url.endswith("#gold=ORG&predicted=O")
    page.evaluate("location.hash = 'predicted=PER&search=BELGIE&kind=none'")
    page.wait_for_function("() => document.getElementById('predicted').value == 'PER'")
    assert listed(page) == ["wrong label", "spurious"]
    with page.expect_download() as saved:
        page.click("#save")
    with saved.value.path().open(encoding="utf-8-sig", newline="") as file:
        rows = list(csv.DictReader(file))
    assert [(row["gold"], row["predicted label"]) for row in rows] == [
        ("'=1+1", "PER"),
        ("", "PER"),
    ]
    assert rows[0]["sentence"] == "'" + " ".join(words)
    page.click("#clear")
    assert len(listed(page)) == 3


def test_search_puts_whole_words_first_and_marks_them(report, doc):
    texts = "Argentinië wint", "Naar Gént (en gent)"
    page = report([doc(text, (0, 1, "LOC")) for text in texts], list(map(doc, texts)))
    page.fill("#search", "gent")
    assert page.locator("li .gold .sought").all_text_contents() == ["Gént", "gent", "gent"]
    page.fill("#search", "naar gent (")
    assert "".join(page.locator("li .gold .sought").all_text_contents()) == "Naar Gént ("


def test_every_type_is_plotted_and_a_phone_cuts_no_number(report, doc):
    labels = [f"A_LONG_LABEL_{number}" for number in range(14)]
    gold = [doc("Gent wint", (0, 1, label)) for label in labels] * 100
    page = report(gold, [doc("Gent wint", (0, 1, label, 0.9)) for label in labels] * 100)
    assert page.locator(".bars g").count() == 14
    assert page.locator(".plot").count() == page.locator(".plot > .aside").count()
    page.set_viewport_size({"width": 360, "height": 700})
    wide = """nodes => nodes.filter(node => node.scrollWidth > node.clientWidth)
        .map(node => node.previousElementSibling.textContent)"""
    assert page.eval_on_selector_all(".scroll", wide) == ["Confusion"]
    assert page.evaluate("document.documentElement.scrollWidth") == 360


def test_a_nested_entity_is_drawn_inside_its_outer_one(report):
    spans = [(0, 13, "ORG"), (9, 13, "LOC")]
    page = report(*([("Bank van Gent", {"entities": each})] for each in (spans, spans[:1])))
    assert page.locator("li .gold mark mark.focus").text_content() == "GentLOC"


def test_markup_stays_text(report, doc):
    words = [
        "</script><script>document.title='changed'</script>",
        "<!--<script>",
        "{{7*7}}",
        "&lt;",
    ]
    label = "\"><img/src=x>'"
    page = report([doc(words)], [doc(words, (0, 1, label, 0.5))])
    assert page.locator("li .gold .sentence").text_content() == " ".join(words)
    assert page.title().startswith("Entity report")
    assert page.locator("img").count() == 0
    page.select_option("#type", label)
    assert page.locator("li .focus b").text_content() == label


def test_fifty_thousand_errors_make_a_small_page(report, columns):
    page = report(columns(*[("O B-PER " * 5, "O B-LOC " * 5)] * 10_000))
    assert page.inner_text("#count") == "1 to 25 of 50,000"
    page.click("#next")
    assert page.inner_text("#count") == "26 to 50 of 50,000"
    page.fill("#search", "w99999")
    assert page.inner_text("#count") == "1 to 5 of 5"
    assert page.locator("*").count() < 2_000


def test_a_long_sentence_is_cut_around_its_error(report, columns):
    page = report(columns(("O " * 1001, "O " * 500 + "B-PER " + "O " * 500), ("O", "O")))
    words = page.locator("li .gold .sentence").text_content().split()
    assert words == [f"w{i}" for i in range(480, 521)]
