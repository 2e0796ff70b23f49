"""Make the README's picture of the report. Needs Chromium and `pip install playwright`."""

import shutil
from pathlib import Path
from typing import Annotated

import typer

from spacy_crf.cli import run
from spacy_crf.errors import InputError
from spacy_crf.outputs import atomic_output

app = typer.Typer(add_completion=False, pretty_exceptions_enable=False)


@app.command()
def main(
    report: Annotated[Path, typer.Argument()] = Path("metrics/sample.html"),
    picture: Annotated[Path, typer.Argument()] = Path("docs/images/report.png"),
    browser: Annotated[str, typer.Option(help="Chromium or Chrome, by name or path.")] = "chromium",
) -> None:
    """Save the first screen of a report as a PNG."""
    from playwright.sync_api import sync_playwright

    if not report.is_file():
        raise InputError("no such file; `python -m spacy project run sample` writes one", report)
    if not (program := shutil.which(browser)):
        raise InputError(f"{browser} is not on PATH; set --browser")
    with sync_playwright() as playwright, atomic_output(picture) as draft:
        chromium = playwright.chromium.launch(executable_path=program, args=["--disable-quic"])
        page = chromium.new_page(viewport={"width": 1280, "height": 1000})
        page.goto(report.resolve().as_uri())
        page.screenshot(path=draft)


if __name__ == "__main__":
    run(app)
