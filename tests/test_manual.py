"""The manual's links hold, and lead to every page."""

import re
from collections import Counter
from pathlib import Path
from urllib.parse import unquote, urlsplit

import pytest

ROOT = Path(__file__).resolve().parents[1]
# Not the whole tree: a clone may also hold an environment, or the cards of trained models.
FOLDERS = "components", "configs", "corpus/sample", "corpus/tutorial", "docs", "scripts", "tests"
PAGES = sorted([*ROOT.glob("*.md"), *(p for name in FOLDERS for p in (ROOT / name).rglob("*.md"))])


def prose(page):
    return re.sub(r"^```.*?^```", "", page.read_text(encoding="utf-8"), flags=re.M | re.S)


def anchors(page):
    """As GitHub makes them, which numbers a repeated heading."""
    headings = re.findall(r"^#+ (.*)", prose(page), re.M)
    counts = Counter(re.sub(r"[^\w -]", "", each.lower()).replace(" ", "-") for each in headings)
    return {f"{name}-{n}" if n else name for name, count in counts.items() for n in range(count)}


def links(page):
    for target in re.findall(r"\]\(([^)\s]+)", re.sub(r"`[^`\n]*`", "", prose(page))):
        if not (url := urlsplit(target)).scheme:
            path = (page.parent / unquote(url.path)).resolve() if url.path else page
            yield target, path, url.fragment


def broken_links(page):
    return [
        target
        for target, path, anchor in links(page)
        if not path.exists() or (anchor and anchor not in anchors(path))
    ]


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.relative_to(ROOT).as_posix())
def test_every_link_holds(page):
    assert broken_links(page) == []


def test_a_broken_link_is_found(tmp_path):
    (tmp_path / "b.md").write_text("# The `a.b` page\n\n```sh\n# comment\n```\n")
    good = "[a](b.md#the-ab-page) [b](#top) [c](https://example.org/c.md) `[d](d.md)`"
    (page := tmp_path / "a.md").write_text(f"# Top\n{good} ![e](e.png) [f](b.md#comment) [g](#g)")
    assert broken_links(page) == ["e.png", "b.md#comment", "#g"]


def test_the_readme_leads_to_every_page():
    reached = [ROOT / "README.md"]
    for page in reached:
        reached.extend({path for _, path, _ in links(page) if path in PAGES} - set(reached))
    unreached = set(PAGES) - set(reached)
    assert [page for page in unreached if not page.is_relative_to(ROOT / "tests/stored")] == []


def test_every_page_that_the_code_names_exists():
    named = {
        (source.relative_to(ROOT).as_posix(), page)
        for folder in ("components", "scripts")
        for ending in ("py", "jinja", "cfg")
        for source in (ROOT / folder).rglob(f"*.{ending}")
        for page in re.findall(r"docs/[\w/-]+\.md", source.read_text(encoding="utf-8"))
    }
    assert named
    assert sorted(each for each in named if not (ROOT / each[1]).is_file()) == []
