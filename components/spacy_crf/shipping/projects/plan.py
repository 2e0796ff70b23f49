"""What `spacy-crf init` was asked for, with its data read and checked."""

import logging
from contextlib import AbstractContextManager, nullcontext
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from spacy.language import Language
from spacy.tokens import Doc

from ...bulk.records import RunOptions
from ...bulk.sample import Excerpt, sample_passages
from ...bulk.texts import Texts
from ...choices import ModelKind
from ...data.corpus import Data, Source
from ...data.labels import LabelMap
from ...data.language import new_pipeline
from ...data.notes import Place
from ...data.repeats import MOSTLY, Passages, sentences_in
from ...data.split import split_docs
from ...data.vectors import load_vectors
from ...entities import entities_of, in_layers
from ...errors import InputError
from ...layers.kinds import is_fine_tuned
from ...layers.pretrained import load_config_and_tokenizer
from ...nn.bert import is_like_bert
from ...outputs import say
from ...pipeline.loading import Model, on_disk
from ...pipeline.tokenizer import read_markup
from ...shell import command_line
from ...training.base_model import changes_to, labels_of, lacking_labels, load_base, recognizer_of
from ...training.choice import ENOUGH_TO_TELL, Choice, check_request, choose_model, follow_base
from ...training.quantize import described_by, transformers_in
from ...training.recipes import SMALL
from ..wheels.model import model_name
from .options import ProjectOptions

DEV_SHARE = 0.2
TEACHER_FOLDS = 2  # they only calibrate it, since the dev set gives its score
# About 200,000 words, which a teacher labels in minutes.
_BYTES_OF_TEXT, _LONGEST_TEXT = 1_200_000, 2**30
BYTES_TO_SEARCH = 12_000_000  # for names, and for passages to annotate
# Of the text, for a first model. The accurate one's encoder takes a minute to read them twice.
_PRELABELLED_WORDS, _PRELABELLED_WORDS_IF_FAST = 15_000, 40_000
_ROLES = {"data": "the data", "dev": "the dev set", "test": "the test set"}

logger = logging.getLogger(__name__)


@dataclass
class Plan:
    options: ProjectOptions  # its `base` and `vectors` are names, perhaps of folders that are gone
    nlp: Language  # the base model, or a blank pipeline that holds the vectors
    name: str
    docs: dict[str, list[Doc]]  # of "data", and perhaps "dev" and "test"
    files: dict[str, Path]  # for those of them that came from a path
    parts: dict[str, list[Doc]]  # "train", and perhaps "dev" and "test"
    base_map: LabelMap  # what becomes of the base's labels
    fits_8_bits: bool  # of its transformer
    choice: Choice  # with --text, that of the teacher
    passages: list[Excerpt]  # of --text
    label_map: LabelMap  # of --teacher, or else of --names

    @property
    def is_taught(self) -> bool:
        return bool(self.passages) and not self.options.prelabels

    @property
    def prelabelled_words(self) -> int:
        if not self.options.prelabels:
            return 0
        return _PRELABELLED_WORDS if self.choice.is_accurate else _PRELABELLED_WORDS_IF_FAST

    @property
    def is_fine_tuned(self) -> bool:
        return bool(self.options.transformer) or is_fine_tuned(self.nlp.config)

    @property
    def trains_on_all(self) -> bool:
        """Whether its model keeps its last step, and is cross-validated unless dev is large."""
        return self.choice.is_accurate or self.options.prelabels or "dev" not in self.parts


def where_saved(model: Model | None) -> AbstractContextManager[str | None]:
    return on_disk(model) if model else nullcontext()


def make_plan(options: ProjectOptions, data: Data | None, **others: Data | None) -> Plan:
    """`others` are the "dev" and "test" sets."""
    sets = {role: each for role, each in ({"data": data} | others).items() if each is not None}
    # The plan loads them, and changes its own copies.
    with where_saved(options.vectors) as vectors, where_saved(options.base) as base:
        plan = _plan(replace(options, vectors=vectors, base=base), sets, vectors, base)
    if plan.choice.note:
        say(plan.choice.note)
    if plan.is_taught and options.model == ModelKind.auto:
        _warn_of_small_dev(sum(len(entities_of(doc)) for doc in plan.parts["dev"]))
    return plan


def _warn_of_small_dev(entities: int) -> None:
    if entities < ENOUGH_TO_TELL:
        logger.warning(
            "A dev set of %d entities cannot show that a student is close to its teacher, so you "
            "will get the teacher. For the student, pass --model fast. For the most accurate "
            "model, leave out --text.",
            entities,
        )


def _plan(
    options: ProjectOptions, data: dict[str, Data], vectors: str | None, base: str | None
) -> Plan:
    model, transformer, fill = options.model, options.transformer, options.fill
    if fill is not None and not base:
        raise InputError("--fill names labels of a --base; leave it out")
    _check_labellers(options, "data" in data)
    teaches, label_map = bool(options.text) and not options.prelabels, options.labels
    if options.teacher:
        options = replace(options, map=None)
    check_request(model, options.encoder, transformer, base, teaches)
    described = load_config_and_tokenizer(str(transformer))[0].to_dict() if transformer else None
    nlp = _pipeline(options.lang, options.segmenter, vectors, base)
    if base and recognizer_of(nlp).nesting:
        options = replace(options, nested=True)
    elif base and options.nested:
        raise InputError("has flat entities; name a nested base, or leave out --nested", base)
    read_markup(nlp, options.markup, any_script=not base)
    name = model_name(options.name, nlp.meta["lang"])
    sources = {role: Source(each, options, _ROLES[role]) for role, each in data.items()}
    docs = {role: source.read(nlp) for role, source in sources.items()}
    names = {role: source.name for role, source in sources.items()}
    for role in () if options.nested else docs:
        _check_flat(docs[role], names[role], bool(base))
    parts = {"train": docs.get("data", [])} | {role: docs[role] for role in docs if role != "data"}
    base_map = changes_to(nlp, options.labels) if base else LabelMap()
    if not options.names:
        options.labels.note_unused()
    if "data" in docs and not labels_of(docs["data"]):  # before any download
        raise InputError("gives the train set no entities; add annotated documents", names["data"])
    if vectors:
        load_vectors(nlp, vectors)
    passages, n_words = _passages(options, nlp.lang or "xx"), sum(map(len, parts["train"]))
    choice = follow_base(model, nlp.config, teaches) if base else Choice()
    if not (base or transformer):
        kind = ModelKind.accurate if teaches else model
        choice = choose_model(kind, options.encoder, n_words)
    elif teaches:  # the base has the teacher's encoder, and the student needs one for its table
        choice = choose_model(ModelKind.accurate, options.encoder, 0)
    # A fast model with a table gains about 2 F1 from the fifth of a small corpus.
    needs_no_dev = choice.is_accurate or options.prelabels or (choice.encoder and n_words < SMALL)
    if "dev" not in parts and (teaches or not needs_no_dev):
        parts |= split_docs(docs["data"], {"dev": DEV_SHARE}, seed=0, advice="name a --dev set")
    _check_parts({name: part for name, part in parts.items() if part}, names)
    if base:
        with Place(names["data"]).blamed():
            lacking = lacking_labels(nlp, parts["train"], base_map, fill)
        _check_labels(lacking, parts["train"], names["data"])
        recognizer_of(nlp).warn_of_deep_entities(parts["train"])
    files = {role: path for role, path in names.items() if isinstance(path, Path)}
    encoders = [described] if described else list(map(described_by, transformers_in(nlp)))
    fits = all(map(is_like_bert, encoders))
    return Plan(options, nlp, name, docs, files, parts, base_map, fits, choice, passages, label_map)


def _check_labellers(options: ProjectOptions, has_data: bool) -> None:
    if not options.prelabels:
        if not has_data:
            raise InputError("give annotated --data, or else --text with --names or --teacher")
        return
    flag = "--names" if options.names else "--teacher"
    if not options.text:
        raise InputError(f"{flag} labels raw text; name that with --text")
    if options.base:
        raise InputError(f"{flag} starts a new model; name the base with --teacher, not --base")
    for other in filter(vars(options).get, ["transformer", "nested"]):
        raise InputError(f"{flag} trains a flat model, accurate or fast; leave out --{other}")


def _passages(options: ProjectOptions, lang: str) -> list[Excerpt]:
    if not options.text:
        return []
    size = BYTES_TO_SEARCH if options.prelabels else _BYTES_OF_TEXT
    return excerpts_of(
        options.text, lang, size, text_field=options.text_field, input_format=options.input_format
    )


def excerpts_of(
    text: str | Path, lang: str, most_bytes: int, seed: int = 0, **how: Any
) -> list[Excerpt]:
    """`how` are options of reading."""
    reading = RunOptions(max_chars=_LONGEST_TEXT, lang=lang, **how)
    sources = Texts(text, reading, None).sources
    excerpts, is_all = sample_passages(sources, reading, most_bytes, seed)
    if not excerpts:
        raise InputError("holds no text that could be read; see --text-field", text)
    if not is_all:
        say(f"{text}: {len(excerpts):,} of its passages are drawn at random.")
    return excerpts


def _pipeline(
    lang: str | None, segmenter: str | None, vectors: str | None, base: str | None
) -> Language:
    if base is None:
        if lang is None:
            raise InputError("name the language, as in --lang nl; xx serves for any")
        return new_pipeline(lang, segmenter)
    if segmenter:
        raise InputError("a base model keeps its own tokenizer; leave out --segmenter")
    if vectors:
        raise InputError("a base model only works with its own vectors; leave out --vectors")
    nlp = load_base(base)
    if lang and new_pipeline(lang).lang != nlp.lang:
        raise InputError(f"is for the language {nlp.lang!r}; leave out --lang {lang}", base)
    if left := [n for n in nlp.pipe_names if n not in (recognizer_of(nlp).name, "crf_sentencizer")]:
        logger.warning("%s: the new pipeline will not have its %s", base, ", ".join(left))
    return nlp


def _check_flat(docs: list[Doc], path: Path | str, has_base: bool) -> None:
    inner = [span for doc in docs for layer in in_layers(entities_of(doc))[1:] for span in layer]
    if inner:
        option = "--nested in place of --base" if has_base else "--nested"
        raise InputError(
            f"has {len(inner):,} entities that overlap others, such as {inner[0].label_} "
            f"{inner[0].text[:60]!r}. To learn them all, pass {option}. To keep only the "
            "longest, pass --bad-spans widen",
            path,
        )


def _check_parts(parts: dict[str, list[Doc]], files: dict[str, Path | str]) -> None:
    train = parts.get("train", [])
    all_data = train + ([] if "dev" in files else parts.get("dev", []))
    trained_on = Passages(map(sentences_in, all_data if len(files) > 1 else ()))
    for name, docs in parts.items():
        path = files.get(name) or files["data"]
        if not labels_of(docs):
            cause = f"gives the {name} set no entities"
            if "dev" not in files and name != "test":
                cause += "; add annotated documents, or name a dev set with --dev"
            raise InputError(cause, path)
        if name in files and (share := trained_on.share_of(list(map(sentences_in, docs)))):
            overlap = f"{share:.0%} of its text is also trained on"
            if name == "test" and share > MOSTLY:
                cause = f"{overlap}, so it is no test; name other text, or leave out --test"
                raise InputError(cause, path)
            logger.warning("%s: %s, so it will also be scored without that", path, overlap)
    tags = {token.ent_iob_ for doc in train for token in doc}
    if "" in tags and "O" not in tags:
        raise InputError(
            "no token is known to be outside an entity, so a model would learn to find entities "
            "everywhere; add some documents that are annotated in full, and leave out --partial",
            files["data"],
        )


def _check_labels(lacking: set[str], train: list[Doc], path: Path | str) -> None:
    spelt = {label.casefold(): label for label in labels_of(train)}
    for label in sorted(lacking):
        if (other := spelt.get(label.casefold(), label)) != label:
            advice = f"use one spelling, or add {other}={label} to --map"
            raise InputError(f"the label {other!r} is {label!r} in the base; {advice}", path)
    if lacking:
        logger.warning(
            "%s: has no %s, or next to none. The base model's predictions of these will be filled "
            "in beside your entities, as model-labelled data, so that it does not forget them. "
            "To drop one, pass %s",
            path,
            ", ".join(sorted(lacking)),
            command_line("--map", f"{min(lacking)}=O"),
        )
