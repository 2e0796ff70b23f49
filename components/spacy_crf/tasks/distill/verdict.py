"""Sets a student beside its teacher, and keeps one of the two."""

import shutil
import time
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any, NamedTuple

from spacy.language import Language
from spacy.vocab import Vocab
from threadpoolctl import threadpool_limits

from ...data.formats.docbin import read_docbin
from ...data.options import Reading
from ...evaluation.analysis import analyse
from ...evaluation.reading import Reader
from ...outputs import atomic_output, say, write_json
from ...pipeline.loading import Model, load
from ...shipping.card import laid_over, read_card
from ...training.choice import ENOUGH_TO_TELL
from ..evaluate import Contestant

OUTPUTS = {"model-best", "card.json", "comparison.json"}
CLOSE_ENOUGH = 0.03  # F1
_TIMED_SECONDS = 3


class Figures(NamedTuple):
    f1: float
    words_a_second: float
    megabytes: float
    dev_entities: int


def choose(
    models: Sequence[Model],
    dev: Path,
    text: Path,
    cards: Sequence[Path],
    always: bool,
    output: Path,
) -> dict[str, Any]:
    """`models` are the teacher and the student, and `cards` what only the student's card says."""
    pipelines = list(map(load, models))
    teacher, student = (_measure(nlp, dev, text) for nlp in pipelines)
    objection = "" if always else _objection(teacher, student)
    takes_student = not objection
    result = {"teacher": teacher._asdict(), "student": student._asdict()}
    card = laid_over(*map(read_card, cards if takes_student else ()))
    verdict = result | {"chosen": "student" if takes_student else "teacher"}
    with atomic_output(output) as draft:
        shutil.copytree(str(pipelines[takes_student].path), draft / "model-best")
        write_json(draft / "card.json", card)
        write_json(draft / "comparison.json", verdict)
    say("\n".join(_in_lines(teacher, student, objection)))
    return verdict


def _objection(teacher: Figures, student: Figures) -> str:
    if teacher.f1 - student.f1 > CLOSE_ENOUGH:
        return f"the student is over {100 * CLOSE_ENOUGH:.0f} F1 behind"
    if student.dev_entities < ENOUGH_TO_TELL:
        return f"a dev set of under {ENOUGH_TO_TELL} entities cannot show that the student is close"
    return ""


def _measure(nlp: Language, dev: Path, text: Path) -> Figures:
    scores = analyse(*Contestant(nlp, Reader(Reading()), raw_text=True).predict(dev)).scores
    size = sum(file.stat().st_size for file in Path(str(nlp.path)).rglob("*") if file.is_file())
    return Figures(scores["f1"], _speed(nlp, text), size / 1e6, scores["support"])


def _speed(nlp: Language, labelled: Path) -> float:
    words, seconds = 0, 0.0
    with threadpool_limits(1):
        for text in (doc.text for file in labelled.iterdir() for doc in read_docbin(file, Vocab())):
            started = time.process_time()
            words += len(nlp(text))
            if (seconds := seconds + time.process_time() - started) > _TIMED_SECONDS:
                break
    return words / max(seconds, 1e-6)


def _in_lines(teacher: Figures, student: Figures, objection: str) -> Iterator[str]:
    yield "           Dev F1   Words/s on one core    MB"
    for name, (f1, speed, size, _) in ("Teacher", teacher), ("Student", student):
        yield f"{name}  {100 * f1:8.1f}  {speed:20,.0f}  {size:4,.0f}"
    if student.dev_entities < ENOUGH_TO_TELL:
        yield f"With {student.dev_entities} entities, the dev set may flatter the student by far."
    if objection:
        yield (
            f"You get the teacher, as {objection}. In a project, `run distill` packages the "
            'student too. In Python, pass model="fast".'
        )
    else:
        yield "You get the student, which is a fast model."
