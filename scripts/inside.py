"""Score a model alone and inside another pipeline, which is first saved as in a wheel.

That pipeline must be installed, as by `python -m spacy download en_core_web_md`.
"""

import tempfile
from collections.abc import Callable, Iterable
from pathlib import Path
from typing import Any

import spacy
import typer
from spacy.tokens import Doc, Span

import spacy_crf
from experiments.prose import as_prose
from experiments.results import markdown, save
from spacy_crf.cli import run
from spacy_crf.confidence import exact_offsets
from spacy_crf.pipeline.saving import save_pipeline

THEIRS: Any = ["ORTH", "TAG", "POS", "MORPH", "LEMMA", "HEAD", "DEP", "SENT_START"]
app = typer.Typer(add_completion=False, pretty_exceptions_enable=False)


def token_offsets(span: Span) -> tuple[int, int]:
    return span.start_char, span.end_char


def entities(docs: Iterable[Doc], offsets: Callable = token_offsets) -> set[tuple]:
    return {(n, *offsets(ent), ent.label_) for n, doc in enumerate(docs) for ent in doc.ents}


def f1(gold: set[tuple], found: set[tuple]) -> float:
    return 200 * len(gold & found) / (len(gold) + len(found))


def changed_tokens(before: Doc, after: Doc) -> int:
    pairs = zip(before, after, before.to_array(THEIRS), after.to_array(THEIRS), strict=True)
    return sum(
        (old_row != new_row).any() or old.lemma_ != new.lemma_ or (old.vector != new.vector).any()
        for old, new, old_row, new_row in pairs
    )


@app.command(help=__doc__)
def main(model: str, pipeline: str, data: Path, output: Path) -> None:
    alone, host = spacy.load(model), spacy.load(pipeline)
    prose = list(map(as_prose, spacy_crf.api.convert(data, lang=alone.lang)))
    gold, texts = entities(prose), [doc.text for doc in prose]
    before = list(host.pipe(texts))
    with tempfile.TemporaryDirectory() as folder:
        save_pipeline(spacy_crf.add_to(host, alone), folder)
        after = list(spacy.load(folder).pipe(texts))
    figures = {
        "F1 alone": f1(gold, entities(alone.pipe(texts))),
        "F1 inside, on its tokens": f1(gold, entities(after)),
        "F1 inside, by exact offsets": f1(gold, entities(after, exact_offsets)),
        "Tokens whose tags, lemma, parse or vector changed": int(
            sum(map(changed_tokens, before, after))
        ),
    }
    save(output, figures)
    print(markdown(["", pipeline], [[name, f"{value:.3g}"] for name, value in figures.items()]))


if __name__ == "__main__":
    run(app)
