"""Trains a pipeline on all of a small corpus. A frozen encoder reads that corpus only once.

The last step is kept, so no score chooses anything. Confidence is fitted on a large dev set or,
with none, on what models of the other folds predict for each fold.
"""

import random
import tempfile
from collections.abc import Collection, Iterator
from contextlib import contextmanager
from pathlib import Path
from statistics import mean

from spacy.language import Language
from spacy.training import Example
from spacy.util import dot_to_object, fix_random_seed

from ..data.formats.docbin import write_docbin
from ..entities import entities_of
from ..errors import InputError
from ..evaluation.scored_on import CROSS_VALIDATED, NO_F1, NOT_CALIBRATED, NOT_SCORED, ON_DEV
from ..evaluation.scores import as_performance
from ..layers.kinds import has_table, is_accurate
from ..pipeline.recognizer import recognizers_in
from ..pipeline.saving import save_pipeline
from .batcher import cut_runs
from .calibrate import first_examples, fit_calibration, pooled_calibration
from .copies import recase
from .corpus import examples_of
from .dev_set import check_dev_set
from .fits import Workshop
from .folds import Stretch, make_folds
from .held_out import HELD_OUT_NAME, Opinion, record_opinions
from .model_labelled import is_prelabelled, is_student, mark_prelabelled
from .quantize import record_scores
from .validation import (
    Trial,
    in_lines,
    opinions_of,
    rounds_of,
    score_opinions,
    summary_of,
)

_ENOUGH_TO_CALIBRATE = 500  # entities in the dev set
_EVERY_FOLD = -1  # trains on what a list or a teacher labelled, and none judges it
_LEAST_TO_JUDGE = 10  # annotated entities, beside such text
_FOLDS_IF_FAST = 3  # with no states to read, each model takes longer to learn
# The shares of the text that are read once more in another letter case, in runs of so many words.
_RECASED, _RECASED_RUN = {str.lower: 0.1, str.upper: 0.05}, 100


class _Corpus:
    """The training data, in folds and with its states."""

    def __init__(self, nlp: Language, n_folds: int | None, folder: Path, workers: int):
        """`n_folds` is 1 for a corpus that stays whole, and None to go by its size."""
        training, is_fast = nlp.config.interpolate()["training"], not is_accurate(nlp.config)
        if is_fast:
            n_folds = n_folds or _FOLDS_IF_FAST
        elif training["batcher"].get("augmenter") or "path" in training["batcher"]:
            raise InputError(
                "a frozen encoder reads the corpus only once, so [training.batcher] can add no "
                "text: use spacy_crf.RunBatcher.v1 with `augmenter = null`"
            )
        fix_random_seed(seed := training["seed"] or 0)
        examples = list(examples_of(nlp, "train_corpus"))
        self.examples = [example for example in examples if not is_prelabelled(example)]
        others = [Stretch(each, 0, 0, _EVERY_FOLD) for each in filter(is_prelabelled, examples)]
        if others and not _can_be_judged(self.examples):
            n_folds = 1
        stretches = [Stretch(example, at, 0, 0) for at, example in enumerate(self.examples)]
        if n_folds != 1:
            stretches = make_folds(self.examples, n_folds, seed)
        self._all = [*stretches, *others]
        if not is_fast:
            self._all += list(_recased(self._all))
        self.workshop = Workshop(nlp, [each.example for each in self._all], folder, workers)
        pairs = zip(stretches, self.workshop.examples, strict=False)
        self.stretches = [stretch._replace(example=example) for stretch, example in pairs]
        self.folds = range(1 + max((stretch.fold for stretch in stretches), default=0))

    def numbers_in(self, folds: Collection[int]) -> list[int]:
        return [at for at, stretch in enumerate(self._all) if stretch.fold in (*folds, _EVERY_FOLD)]

    def examples_in(self, folds: Collection[int]) -> list[Example]:
        return [stretch.example for stretch in self.stretches if stretch.fold in folds]

    def calibrate(self, trials: list[Trial], models: list[Language], *others: Language) -> None:
        judged = (first_examples(self.examples_in(t.judged), 1 / len(trials)) for t in trials)
        fitted = pooled_calibration(list(zip(models, judged, strict=True)), _frozen(models[0]))
        for nlp in *models, *others:
            for name, numbers in fitted.items():
                recognizers_in(nlp)[name].calibration = numbers


def trains_on_all(nlp: Language) -> bool:
    """Whether it can do without a dev set. A student needs one for its calibration."""
    if is_accurate(nlp.config) or is_student(nlp.config):
        return is_accurate(nlp.config)
    return (has_table(nlp.config) and not _has_dev(nlp)) or _starts_prelabelled(nlp)


def train_on_all(
    nlp: Language, output: Path, *, n_folds: int | None, workers: int, sourced: Collection[str]
) -> None:
    dev = _dev_examples(nlp)
    has_confidence = any(name not in _frozen(nlp) for name in recognizers_in(nlp))
    if not (dev or has_confidence):
        raise InputError("only entities can be cross-validated; name a dev set in --paths.dev")
    n_entities = sum(len(entities_of(example.reference)) for example in dev)
    if n_folds == 1 and not dev:
        raise InputError("--folds 1 needs a dev set to calibrate on; name one in --paths.dev")
    validates = has_confidence and n_entities < _ENOUGH_TO_CALIBRATE and n_folds != 1
    with _scratch(output.parent) as scratch:
        corpus = _Corpus(nlp, n_folds if validates else 1, scratch, workers)
        validates = validates and len(corpus.folds) > 1
        rounds = rounds_of(len(corpus.folds)) if validates else []
        samples = [corpus.folds, *(trial.trained_on for trials in rounds for trial in trials)]
        final, *others = corpus.workshop.train(list(map(corpus.numbers_in, samples)), sourced)
        corpus.workshop.complete(final)
        if validates:
            _validate(final, corpus, rounds, others, output / HELD_OUT_NAME)
    if dev:
        if not validates:
            fit_calibration(final, first_examples(dev), _frozen(final))
        record_scores(final, dev)
        final.meta["validation"] = final.meta.get("validation", {}) | {"scored_on": ON_DEV}
        scores = final.meta["performance"].items()
        shown = (
            f"{k} {100 * v:.1f}" for k, v in scores if k in ("ents_f", "spans_sc_f", "tag_acc")
        )
        print(f"On the dev set: {', '.join(shown)}.", flush=True)
    elif not validates:
        final.meta["validation"] = {"scored_on": NOT_SCORED, "is_calibrated": False}
        print(f"{NO_F1} {NOT_CALIBRATED}", flush=True)
    save_pipeline(final, output / "model-best")


def cross_validate(nlp: Language, *, n_folds: int, workers: int) -> list[Opinion]:
    """The held-out predictions alone, for each Doc that has tokens."""
    with _scratch(None) as scratch:
        corpus = _Corpus(nlp, n_folds, scratch, workers)
        trials = rounds_of(len(corpus.folds))[0]
        models = corpus.workshop.train([corpus.numbers_in(t.trained_on) for t in trials], ())
        corpus.calibrate(trials, models)
        return opinions_of(corpus.stretches, trials, models)


def _validate(
    final: Language, corpus: _Corpus, rounds: list[list[Trial]], models: list[Language], path: Path
) -> None:
    corpus.calibrate(rounds[0], models[: len(rounds[0])], final)
    scores, words, rest = [], [], iter(models)
    for trials in rounds:
        opinions = opinions_of(corpus.stretches, trials, [next(rest) for _ in trials])
        scores.append(score_opinions(corpus.examples, opinions))
        words.append(mean(sum(map(len, corpus.examples_in(t.trained_on))) for t in trials))
        if trials is rounds[0]:
            record_opinions(gold := [e.reference for e in corpus.examples], opinions, final)
            write_docbin(gold, path)
    summary = summary_of(scores, words, sum(map(len, corpus.examples)))
    print(*in_lines(summary), sep="\n", flush=True)
    *_, last = recognizers_in(final).values()
    final.meta["performance"] = as_performance(scores[0], last.score_prefix)
    final.meta["validation"] = summary | {"folds": len(corpus.folds), "scored_on": CROSS_VALIDATED}


def _recased(stretches: list[Stretch]) -> Iterator[Stretch]:
    """A cased encoder's states differ much in another letter case, so some text is shown in it."""
    for stretch in stretches:
        for run in cut_runs(stretch.example, _RECASED_RUN):
            for change, share in _RECASED.items():
                if random.random() < share and change(run.text) != run.text:
                    copy = Example(recase(run.predicted, change), recase(run.reference, change))
                    if stretch.fold == _EVERY_FOLD:
                        mark_prelabelled(copy.reference)
                    yield stretch._replace(example=copy)


def _can_be_judged(gold: list[Example]) -> bool:
    return sum(len(entities_of(example.reference)) for example in gold) >= _LEAST_TO_JUDGE


def _starts_prelabelled(nlp: Language) -> bool:
    """Only a DocBin can hold such text, and reading any other format here would be slow."""
    is_docbin = str(nlp.config["paths"].get("train")).endswith(".spacy")
    return is_docbin and is_prelabelled(next(iter(examples_of(nlp, "train_corpus"))))


def _has_dev(nlp: Language) -> bool:
    config = nlp.config.interpolate()
    section = config["training"]["dev_corpus"]
    return dot_to_object(config, section).get("path", section) is not None


def _dev_examples(nlp: Language) -> list[Example]:
    if not _has_dev(nlp):
        return []
    check_dev_set(nlp)
    return list(examples_of(nlp, "dev_corpus"))


def _frozen(nlp: Language) -> list[str]:
    return nlp.config["training"]["frozen_components"]


@contextmanager
def _scratch(parent: Path | None) -> Iterator[Path]:
    """Beside the output, as the system's temporary folder may lie in memory."""
    # Windows deletes no file that is still mapped.
    with tempfile.TemporaryDirectory(dir=parent, ignore_cleanup_errors=True) as folder:
        yield Path(folder).absolute()
