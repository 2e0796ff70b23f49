"""Labels a sample of raw text for a first model, from a list of names, a teacher or both."""

import logging
import tempfile
from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

from spacy.language import Language
from spacy.tokens import Doc
from spacy.util import load_config

from ...data.formats.docbin import write_docbin
from ...data.labels import NO_ENTITY, THE_REST, LabelMap
from ...data.language import blank_pipeline, new_pipeline
from ...errors import InputError
from ...layers.pretrained import describe_classifier
from ...outputs import atomic_output, say, write_json
from ...pipeline.candidates import Candidate, ask_for_candidates, likely_spans
from ...pipeline.loading import is_model, load
from ...shipping.projects.options import ProjectOptions
from ...shipping.projects.plan import BYTES_TO_SEARCH, excerpts_of, where_saved
from ...training.run import held_out_opinions
from .choosing import choose_texts
from .classifier import Classifier, described
from .matching import NameList
from .merging import labelled, merged, raised
from .names import read_names
from .teacher import Teacher, Teaching, describe_teacher

DOCS, CARD = "docs.spacy", "card.json"
_FEW = 30  # entities. Half of them would teach a second opinion nothing

logger = logging.getLogger(__name__)


@dataclass(frozen=True)
class Labellers:
    names: Path | None
    teacher: str | None
    relabel: LabelMap  # of the teacher, or else of the list

    @classmethod
    @contextmanager
    def of(cls, options: ProjectOptions) -> Iterator["Labellers"]:
        with where_saved(options.teacher) as teacher:
            yield cls(Path(options.names) if options.names else None, teacher, options.labels)

    def check(self, lang: str | None) -> None:
        """Quickly, and before anything is written."""
        if self.names:
            self.name_list(new_pipeline(lang or "xx"))
        if self.teacher:
            self._describe(self.teacher)

    def name_list(self, nlp: Language) -> NameList | None:
        if self.names is None:
            return None
        relabel = LabelMap() if self.teacher else self.relabel
        return NameList(read_names(self.names, nlp.lang or "xx", relabel), nlp)

    def loaded_teacher(self, name: str) -> tuple[Teacher, Callable[[Doc], list[Candidate]]]:
        teacher = self._describe(name)
        if not is_model(name):
            return teacher, Classifier(name)
        ask_for_candidates(nlp := load(name), Teaching.lowest_candidate)
        return teacher, lambda doc: likely_spans(nlp(doc.text))

    def _describe(self, name: str) -> Teacher:
        if is_model(name):
            teacher = describe_teacher(name)
        else:
            try:
                teacher = described(name, describe_classifier(name)[0])
            except InputError as error:
                cause = f"is no installed spaCy pipeline, and for Hugging Face it {error.cause}"
                raise InputError(cause, name) from None
        labels = ", ".join(sorted(teacher.labels))
        if teacher.lists_all and not teacher.labels:
            raise InputError("finds no entities; name a pipeline that does", name)
        if teacher.lists_all and (
            unknown := self.relabel.pairs.keys() - {*teacher.labels, THE_REST}
        ):
            raise InputError(f"--map names {min(unknown)}, but its labels are {labels}", name)
        return teacher


def prelabel(
    labellers: Labellers, text: Path, config: Path, words: int, threads: int, output: Path
) -> None:
    nlp = blank_pipeline(None, config)
    names = labellers.name_list(nlp)
    texts = [each.text for each in excerpts_of(text, nlp.lang or "xx", BYTES_TO_SEARCH)]
    docs = list(map(nlp.tokenizer, choose_texts(texts, nlp, names, bool(labellers.teacher), words)))
    found = [names.judged(names.find(doc)) if names else [] for doc in docs]
    size = f"{sum(map(len, docs)):,} tokens"
    sources = []
    if labellers.names:
        if not any(label != NO_ENTITY and p == 1 for own in found for _, _, label, p in own):
            raise InputError("none of its names is found in the text", labellers.names)
        sources.append({"name": f"List-labelled text: {size}", "license": "Its publisher's terms"})
    if labellers.teacher:
        teacher, ask = labellers.loaded_teacher(labellers.teacher)
        say(f"The teacher reads {size}.")
        for own, doc in zip(found, docs, strict=True):
            theirs = [(a, b, labellers.relabel(label), p) for a, b, label, p in ask(doc)]
            own[:] = merged(own, theirs)
        sources.append({"name": f"Model-labelled text: {size}", "license": "Its publisher's terms"})
        sources += teacher.sources
    docs = [labelled(doc, own) for doc, own in zip(docs, found, strict=True)]
    if not (count := sum(len(doc.ents) for doc in docs)):
        raise InputError("is sure of no entity in the text that --map keeps", labellers.teacher)
    by_label = Counter(entity.label_ for doc in docs for entity in doc.ents).most_common()
    say(f"Found in {size}: {', '.join(f'{n:,} {label}' for label, n in by_label)}.")
    if count < _FEW:
        logger.warning("Only %d entities are found in the text; add names or text", count)
    elif names:
        say("Two models now look for the names that the list lacks.")
        triples = zip(docs, found, _second_opinions(docs, config, threads), strict=True)
        docs = [
            labelled(nlp.tokenizer(d.text), merged(own, raised(more))) for d, own, more in triples
        ]
    with atomic_output(output) as draft:
        draft.mkdir()
        write_docbin(docs, draft / DOCS)
        write_json(draft / CARD, {"sources": sources})


def _second_opinions(docs: list[Doc], config: Path, threads: int) -> list[list[Candidate]]:
    """Each of a model that has seen only the other half, and too briefly to learn it by heart."""
    length = load_config(config)["initialize"]["after_init"]
    with tempfile.TemporaryDirectory() as scratch:
        write_docbin(docs, path := Path(scratch, DOCS))
        overrides = {
            "paths.train": str(path),
            "initialize.after_init.epochs": max(length["epochs"] // 3, 1),
            "initialize.after_init.min_steps": length["min_steps"] // 4,
        }
        return [opinion.candidates for opinion in held_out_opinions(config, overrides, threads, 2)]
