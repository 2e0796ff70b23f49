"""What `spacy-crf init` was asked for, with its data read and checked."""

import codecs
import logging
from dataclasses import dataclass, fields
from pathlib import Path

from spacy.language import Language
from spacy.tokens import Doc

from ..data.alignment import BadSpans
from ..data.corpus import N_SENTS, read_corpus
from ..data.language import blank_pipeline
from ..data.split import split_docs
from ..data.vectors import load_vectors
from ..errors import InputError
from ..extras import require_extra
from ..layers.pretrained import load_config_and_tokenizer
from ..pipeline.tokenizer import read_markup
from ..wheels.model import model_name
from .base import labels_of, lacking_labels, load_base, recognizer_name

DEV_SHARE = 0.2

logger = logging.getLogger(__name__)


@dataclass(frozen=True)
class Reading:
    """The options of `spacy-crf convert`."""

    encoding: str | None = None
    n_sents: int = N_SENTS
    word_column: int | None = None
    tag_column: int = -1
    partial: bool = False
    bad_spans: BadSpans = BadSpans.stop

    def as_arguments(self) -> list[str]:
        arguments = []
        for option in fields(self):
            value = getattr(self, option.name)
            if value == option.default:
                continue
            if option.name == "encoding":
                value = codecs.lookup(value).name  # "Latin 1" has a space; its real name has none
            flag = "--" + option.name.replace("_", "-")
            arguments.append(flag if value is True else f"{flag}={value}")
        return arguments


@dataclass
class Plan:
    nlp: Language  # the base model, or a blank pipeline that holds the vectors
    name: str
    files: dict[str, Path]  # "data", and perhaps "dev" and "test"
    docs: dict[str, list[Doc]]  # for each of `files`
    reading: Reading
    vectors: str | None
    base: str | None
    transformer: str | None


def make_plan(
    files: dict[str, Path],
    reading: Reading,
    *,
    lang: str | None,
    name: str,
    vectors: str | None = None,
    base: str | None = None,
    transformer: str | None = None,
    markup: bool = True,
) -> Plan:
    if transformer:
        if base:
            raise InputError("--transformer and --base each give the encoder; choose one")
        require_extra("transformers", "--transformer")
        load_config_and_tokenizer(transformer)
    nlp = _pipeline(lang, vectors, base)
    read_markup(nlp, markup)
    name = model_name(name, nlp.meta["lang"])
    try:
        codecs.lookup(reading.encoding or "utf-8")
    except LookupError:
        raise InputError(f"unknown encoding {reading.encoding!r}") from None
    docs = {role: read_corpus(path, nlp, **vars(reading)) for role, path in files.items()}
    parts = {"train": docs["data"]} | {role: docs[role] for role in docs if role != "data"}
    if "dev" not in parts:
        parts |= split_docs(docs["data"], {"dev": DEV_SHARE}, seed=0)
    _check_parts(parts, files)
    if base:
        _check_labels(nlp, parts["train"], files["data"])
    if vectors:
        load_vectors(nlp, vectors)
    return Plan(nlp, name, files, docs, reading, vectors, base, transformer)


def _pipeline(lang: str | None, vectors: str | None, base: str | None) -> Language:
    if base is None:
        if lang is None:
            raise InputError("name the language, as in --lang nl; xx serves for any")
        return blank_pipeline(lang)
    if vectors:
        raise InputError("a base model only works with its own vectors; leave out --vectors")
    nlp = load_base(base)
    if lang and blank_pipeline(lang).lang != nlp.lang:
        raise InputError(f"is for the language {nlp.lang!r}; leave out --lang {lang}", base)
    if left := [n for n in nlp.pipe_names if n not in (recognizer_name(nlp), "crf_sentencizer")]:
        logger.warning("%s: the new pipeline will not have its %s", base, ", ".join(left))
    return nlp


def _check_parts(parts: dict[str, list[Doc]], files: dict[str, Path]) -> None:
    trained_on = {doc.text for doc in parts["train"] if len(doc)}
    for name, docs in parts.items():
        path = files.get(name, files["data"])
        if not labels_of(docs):
            cause = f"gives the {name} set no entities"
            if "dev" not in files and name != "test":
                cause += "; add annotated documents, or name a dev set with --dev"
            raise InputError(cause, path)
        if name != "train" and (shared := sum(doc.text in trained_on for doc in docs)):
            note = "%s: %d of its documents are also trained on, so its scores will be too high"
            logger.warning(note, path, shared)
    if not any(token.ent_iob_ == "O" for doc in parts["train"] for token in doc):
        logger.warning(
            "%s: no token is known to be outside an entity, so the model will learn to find "
            "entities everywhere; annotate some documents in full",
            files["data"],
        )


def _check_labels(base: Language, train: list[Doc], path: Path) -> None:
    lacking = lacking_labels(base, train)
    spelt = {label.casefold(): label for label in labels_of(train)}
    for label in sorted(lacking):
        if other := spelt.get(label.casefold()):
            raise InputError(
                f"the label {other!r} is {label!r} in the base; use one spelling", path
            )
    if lacking:
        logger.warning(
            "%s: has no %s. The base model's predictions of these will be filled in outside your "
            "entities, as model-labelled data, so that it does not forget them",
            path,
            ", ".join(sorted(lacking)),
        )
