"""One run of `label`. The teacher's output is kept for each text, so a second run is quick."""

import shutil
from collections.abc import Callable, Mapping, Sequence
from dataclasses import asdict, dataclass, replace
from pathlib import Path
from typing import Any

import srsly
from filelock import FileLock, Timeout
from spacy.language import Language
from spacy.tokens import Doc

from ..bulk.run import Run
from ..bulk.sources import Source
from ..errors import InputError
from ..files import atomic_output
from .docs import Counts, DocWriter
from .duplicates import HeldOut
from .labels import TeacherMap
from .teacher import describe_teacher

# A transformer takes under a minute for this many characters, which is what a kill loses.
PART_SIZE = 50_000
_LOWEST_CANDIDATE = 0.01
_TAGGED = "tagged"
_MARK = ".spacy-crf-label"  # names such as docs and card.json are common, and prove nothing


@dataclass(frozen=True)
class Labelling:
    run: Run  # the teacher and the text
    text_name: str
    nlp: Language  # has the student's tokenizer
    labels: set[str]  # of the gold corpus
    held_out: list[Doc]
    label_map: str | Mapping[str, str] | None

    def to_folder(self, output: Path, tag: Callable[[Run, Path], Any]) -> Counts:
        teacher = describe_teacher(self.run.model)
        relabel = TeacherMap(self.label_map, self.labels)
        if teacher.labels and teacher.lists_all:
            relabel.check(teacher.labels, self.run.model, declared=True)
        run = replace(self.run, candidates=_LOWEST_CANDIDATE)
        tagged = output / _TAGGED / run.fingerprint()

        with _lock(output, run.sources):
            if run.sources[0].path is None:  # standard input is new each time
                shutil.rmtree(tagged, ignore_errors=True)
            tag(run, tagged)
            with atomic_output(output / "docs") as draft:
                counts = DocWriter(self.nlp, HeldOut(self.held_out), relabel).write(tagged, draft)
                self._check_text(counts)
                wanted = {label for label in teacher.labels if relabel(label) in self.labels}
                if seen := counts.labels | wanted:
                    relabel.check(seen, run.model, declared=False)
                if not counts.entities:
                    raise InputError(f"is sure of no entity in {self.text_name}", run.model)
            text = f"Model-labelled text: {self.text_name}, {counts.tokens:,} tokens"
            sources = [*teacher.sources, {"name": text, "license": "Its publisher's terms"}]
            _write(output / "card.json", {"sources": sources})
            _write(output / "counts.json", asdict(counts) | {"labels": sorted(counts.labels)})
        return counts

    def _check_text(self, counts: Counts) -> None:
        if not counts.tokens:
            cause = "holds no text"
            if counts.duplicates:
                cause = f"all of its {counts.duplicates:,} sentences also stand in dev or test"
            raise InputError(f"{cause}, so there is nothing to learn from", self.text_name)


def _lock(output: Path, sources: Sequence[Source]) -> Any:
    if output.is_file():
        raise InputError("is a file; --output takes a folder", output)
    for source in sources:
        if source.path and source.path.resolve().is_relative_to(output.resolve()):
            raise InputError("lies in --output, which `label` writes over; move it", source.path)
    if not (output / _MARK).exists() and any(output.glob("[!.]*")):
        raise InputError("holds other files than those of `label`; name another --output", output)
    output.mkdir(parents=True, exist_ok=True)
    (output / _MARK).touch()
    try:
        return FileLock(output / ".lock").acquire(timeout=0)
    except Timeout:
        raise InputError("another run is writing to this folder", output) from None


def _write(path: Path, value: dict[str, Any]) -> None:
    with atomic_output(path) as draft:
        srsly.write_json(draft, value)
