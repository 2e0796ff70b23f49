"""Runs any spaCy pipeline over the text of gold Docs."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from typing import Any

import spacy
from spacy.language import Language
from spacy.tokens import Doc

from ..choices import ScoredTask
from ..data.corpus import Data, is_path
from ..data.vectors import load_vectors
from ..errors import InputError
from ..evaluation.accuracy import accuracy_scores, tagged_corpus
from ..evaluation.alignment import check_same_gold
from ..evaluation.analysis import analyse
from ..evaluation.corpus import Corpus
from ..evaluation.reading import Reader
from ..evaluation.scores import Scores
from ..evaluation.tagged import renamed
from ..pipeline.loading import Model, is_model, load
from ..pipeline.tagger import CRFTagger
from ..text.marks import marks_of, set_marks
from ..training.held_out import held_out_predictions


class Contestant:
    """A pipeline that is to be scored on what `reader` reads."""

    def __init__(self, model: Model, reader: Reader, raw_text: bool = False):
        self._nlp, self._reader, self._raw_text = load(model), reader, raw_text
        self.name = (
            f"{model.lang}_{model.meta['name']}" if isinstance(model, Language) else str(model)
        )
        reader.lang = self._nlp.lang or "xx"  # which helps it to tell a file's encoding

    @property
    def task(self) -> ScoredTask:
        """Entities, unless the pipeline has a tagger and nothing that may write entities."""
        nlp = self._nlp
        assigned = {name for pipe in nlp.pipe_names for name in nlp.get_pipe_meta(pipe).assigns}
        if "doc.ents" in assigned or not assigned & {"token.tag", "token.pos"}:
            return ScoredTask.ents
        own = [pipe.attribute for _, pipe in nlp.pipeline if isinstance(pipe, CRFTagger)]
        return ScoredTask(own[0] if own else "tag" if "token.tag" in assigned else "pos")

    def predict(self, data: Data, column: int = -1) -> tuple[Corpus, Corpus]:
        """The gold corpus, and the model's entities in its text."""
        gold, docs, fit_gold = self._reader.with_docs(data, self._nlp, column)
        held_out = held_out_predictions(self._nlp, docs, gold.name)
        if held_out and self._raw_text:
            raise InputError("has its predictions already; leave out --raw-text", gold.name)
        # Tokens that were cut to fit the gold spans would give those away.
        tagged = held_out or self._run(docs, gold, self._raw_text or fit_gold)
        return gold, renamed(Corpus.from_docs(tagged, self.name), self._reader.labels)

    def score_tags(self, task: str, data: Data, train: Data | None, seed: int) -> Scores:
        seen = None if train is None else self._reader.with_tags(train, self._nlp, task)[0]
        gold, docs = self._reader.with_tags(data, self._nlp, task)
        system = tagged_corpus(list(self._run(docs, gold, self._raw_text)), self.name, task)
        if not system.entities:
            raise InputError(f"writes no `{task}_`; choose another --task", self.name)
        # Its tokens may differ from the gold's, so they are compared as entities.
        return accuracy_scores(analyse(gold, replace(system, tags=None), seen, seed).scores, task)

    def _run(self, docs: list[Doc], gold: Corpus, raw_text: bool) -> Iterator[Doc]:
        nlp = self._nlp
        if raw_text and any(len(doc.text) > nlp.max_length for doc in docs):
            raise InputError(f"has a document of over {nlp.max_length:,} characters", gold.name)
        return nlp.pipe(doc.text if raw_text else _unlabelled(doc, nlp) for doc in docs)


def read_rivals(
    a: Any, b: Any, data: Any, reader: Reader, columns: tuple[int | None, int], raw_text: bool
) -> tuple[Corpus, Corpus, Corpus]:
    """The gold, and what each of two models or files says. `columns` are the gold and predicted."""
    gold_column = -1 if columns[0] is None else columns[0]
    if data is not None and not is_path(data) and iter(data) is data:
        data = list(data)

    def read(system: Any, role: str) -> tuple[Corpus, Corpus]:
        if data is None:
            if is_model(system):
                raise InputError(f"{role} is a model, so name the gold data too: compare A B DATA")
            return reader.both(system, *columns)
        if is_model(system):
            if (model := Contestant(system, reader, raw_text)).task != ScoredTask.ents:
                raise InputError("finds no entities; score a tagger with `evaluate`", model.name)
            return model.predict(data, gold_column)
        gold = reader.corpus(data, "the data", gold_column)
        return gold, reader.corpus(system, role, columns[1], gold)

    (gold, first), (other_gold, second) = read(a, "A"), read(b, "B")
    if data is None:
        check_same_gold(gold, other_gold)
    return gold, first, second


def _unlabelled(doc: Doc, nlp: Language) -> Doc:
    # Made anew, because a Doc finds vectors through its vocabulary.
    copy = Doc(
        nlp.vocab,
        [token.text for token in doc],
        [bool(token.whitespace_) for token in doc],
        sent_starts=[token.is_sent_start for token in doc],
    )
    return set_marks(copy, marks_of(doc))


def vector_test(source: Model) -> Callable[[str], bool]:
    """Whether a word has a vector as written, lower-cased or title-cased."""
    nlp = source if isinstance(source, Language) else spacy.blank("xx")
    if not isinstance(source, Language):
        load_vectors(nlp, source)
    return lambda word: any(map(nlp.vocab.has_vector, (word, word.lower(), word.title())))
