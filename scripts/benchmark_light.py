"""Install the light wheels in a new environment, and time them beside spaCy's, also without torch.

The peer gets an environment of its own, or spaCy would import this library for it too.
"""

import subprocess
import sys
import tempfile
import venv
from functools import partial
from importlib import metadata
from pathlib import Path

import typer

from experiments.isolation import Figures, System, probe, speed, take_turns
from experiments.prose import Texts, read_texts
from experiments.results import figures_table, machine, save
from spacy_crf import kernels
from spacy_crf.cli import run
from spacy_crf.errors import InputError

OURS, PEER = "spacy-crf-light", "nl_core_news_md"
COLUMNS = {
    "words_a_second": ("Words/s, one core", ",.0f"),
    "ratio": ("Times the peer's", ".1f"),
    "sentence_ms": ("One sentence, ms", ".2f"),
    "start_seconds": ("Import, load and one sentence, s", ".2f"),
    "peak_mb": ("Peak MB", ",.0f"),
}
app = typer.Typer(add_completion=False)


def install(folder: Path, *requirements: str | Path) -> Path:
    """Gives the new environment's Python."""
    venv.create(folder, with_pip=True)
    python = folder / ("Scripts" if sys.platform == "win32" else "bin") / "python"
    same_spacy = f"spacy=={metadata.version('spacy')}"
    if subprocess.call([python, "-m", "pip", "install", "-q", same_spacy, *requirements]):
        raise InputError("pip could not fill a new environment; its error is above")
    return python


def model_in(wheels: list[Path]) -> str:
    (name,) = (file.name.split("-")[0] for file in wheels if not file.name.startswith("spacy_crf"))
    return name


def megabytes(folder: Path) -> float:
    """On disk, as `du` counts them."""
    sizes = (path.lstat() for path in folder.rglob("*"))
    return sum(getattr(size, "st_blocks", size.st_size / 512) for size in sizes) / 2**11


def one_pass(system: System, texts: Texts) -> Figures:
    articles = speed(system, texts.words, texts.articles)
    sentences = probe(system, texts.sentences, one_by_one=True)
    return {key: articles[key] for key in ("words_a_second", "peak_mb")} | {
        "sentence_ms": sentences["median_ms"],
        "start_seconds": sentences["start_seconds"],
    }


@app.command(help=__doc__)
def main(wheels: Path, peer: Path, corpus: Path, output: Path, passes: int = 5) -> None:
    texts, files = read_texts(corpus), sorted(wheels.glob("*.whl"))
    with tempfile.TemporaryDirectory() as scratch:
        ours = System(model_in(files), python=install(Path(scratch, "light"), *files))
        size = megabytes(Path(scratch, "light"))
        systems = {OURS: ours, PEER: System(peer, ["ner"], install(Path(scratch, "peer")))}
        # What an older processor, and a system that cannot load the kernels, would use.
        for level in set(kernels.AVAILABLE[:-1]) - {"portable"}:
            limit = {kernels.LIMIT_VARIABLE: level}
            systems[f"{OURS}, held to {level}"] = ours._replace(variables=limit)
        turns = {name: partial(one_pass, systems[name], texts) for name in sorted(systems)}
        medians, measured = take_turns(passes, turns)
    for row in medians.values():
        row["ratio"] = row["words_a_second"] / medians[PEER]["words_a_second"]
    facts = {"machine": machine(), "words": texts.words, "environment_mb": size}
    save(output, facts | {"medians": medians, "passes": measured})
    print(figures_table(medians, COLUMNS))
    print(f"The environment takes {size:,.0f} MB with the model ({machine()})")


if __name__ == "__main__":
    run(app)
