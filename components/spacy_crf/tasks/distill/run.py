"""One run of `label`. The teacher's output is kept for each text, so a second run is quick."""

import shutil
from collections.abc import Mapping
from dataclasses import asdict
from pathlib import Path

from spacy.util import load_config

from ...bulk.texts import Texts
from ...data.corpus import Data, is_path, read_as_it_is
from ...data.formats.docbin import read_docbin
from ...data.language import blank_pipeline
from ...entities import has_inner
from ...errors import InputError
from ...outputs import Destinations, atomic_output, locked, write_json
from ...training.base_model import labels_of
from .docs import Counts, DocWriter
from .duplicates import HeldOut
from .labels import TeacherMap
from .teacher import Teaching, describe_teacher

# A transformer takes under a minute for this many characters, which is what a kill loses.
PART_SIZE = 50_000
_TAGGED = "tagged"
_MARK = ".spacy-crf-label"  # names such as docs and card.json are common, and prove nothing


def writer_for(
    config: Path,
    train: Data,
    held_out: list[Data | None],
    pairs: str | Mapping[str, str] | None,
    random: str | Path | None = None,
) -> DocWriter:
    nlp = blank_pipeline(None, config)
    if not (labels := labels_of(gold := read_as_it_is(train, nlp))):
        cause = "holds no entities, so it gives the student no labels"
        raise InputError(cause, str(train) if is_path(train) else "the training data")
    docs = [doc for data in held_out if data is not None for doc in read_as_it_is(data, nlp)]
    docs += read_docbin(Path(random), nlp.vocab) if random else []  # empty before the first round
    needs_inner = "crf_spans" in load_config(config)["nlp"]["pipeline"] and any(
        map(has_inner, gold)
    )
    return DocWriter(nlp, HeldOut(docs), TeacherMap(pairs, labels), needs_inner)


def label_texts(model: str, texts: Texts, writer: DocWriter, output: Path) -> Counts:
    teacher, relabel = describe_teacher(model), writer.relabel
    if teacher.labels and teacher.lists_all:
        relabel.check(teacher.labels, model, declared=True)
    run = texts.run(model, task=Teaching())
    tagged = output / _TAGGED / run.fingerprint()
    with locked(output):
        (output / _MARK).touch()
        if run.sources[0].path is None:  # standard input is new each time
            shutil.rmtree(tagged, ignore_errors=True)
        run.send_to(tagged)
        with atomic_output(output / "docs") as draft:
            counts = writer.write(tagged, draft)
            if not counts.tokens:
                cause = "holds no text"
                if counts.duplicates:
                    cause = f"all of its {counts.duplicates:,} sentences also stand in dev or test"
                raise InputError(f"{cause}, so there is nothing to learn from", texts.name)
            wanted = {label for label in teacher.labels if relabel(label) in relabel.gold}
            if seen := counts.labels | wanted:
                relabel.check(seen, model, declared=False)
            if not counts.entities:
                raise InputError(f"is sure of no entity in {texts.name}", model)
            if writer.needs_inner and not counts.inner:
                cause = "finds no entity inside another, so the student would unlearn those"
                raise InputError(f"{cause}; name a nested teacher, or give it more text", model)
        text = f"Model-labelled text: {texts.name}, {counts.tokens:,} tokens"
        sources = [*teacher.sources, {"name": text, "license": "Its publisher's terms"}]
        write_json(output / "card.json", {"sources": sources})
        write_json(output / "counts.json", asdict(counts) | {"labels": sorted(counts.labels)})
    return counts


def claim_labelled(output: Path, destinations: Destinations) -> None:
    destinations.entries_in(output, (_TAGGED, "docs", "card.json", "counts.json"), mark=_MARK)
