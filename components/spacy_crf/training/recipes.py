"""Every recipe. default.cfg is the fast model's, and each function gives a changed copy of one."""

from pathlib import Path
from typing import Any

from spacy.language import Language
from spacy.util import load_config
from thinc.api import Config

from ..layers.kinds import has_table
from .base_model import recognizer_of

_DEFAULT = Path(__file__).with_name("default.cfg")
_HEAD_FOR_FEW_EXAMPLES = {"@architectures": "spacy_crf.CRF.v2", "margin": 2.0, "related_tags": True}
SMALL = 60_000  # words
_STUDENT_BATCH = 800  # tokens, at least
_CONTINUING_RATE = 0.001  # at a new model's rate, the base forgets what it knew


def new_config(
    nlp: Language, vectors: str | None = None, *, read_all_tokens: bool = False
) -> Config:
    config = load_config(_DEFAULT)
    # Chinese, Japanese and others bring a tokenizer of their own.
    config["nlp"].update(lang=nlp.lang, tokenizer=nlp.config.interpolate()["nlp"]["tokenizer"])
    if nlp.vocab.vectors.size:
        config["paths"]["vectors"] = vectors
    if read_all_tokens:
        _component(config)["ignore"] = []
    return config


def _component(config: Config) -> dict[str, Any]:
    return config["components"][config["nlp"]["pipeline"][-1]]


def nested(flat: Config) -> Config:
    config = flat.copy()
    own = {"spans_key": "sc", "set_ents": True, "chains": "label", "max_depth": 4}
    kept = {key: _component(config)[key] for key in ("scheme", "overwrite", "ignore", "model")}
    del config["components"]["crf_ner"]
    config["components"]["crf_spans"] = {"factory": "crf_spans"} | own | kept
    config["nlp"]["pipeline"][-1] = "crf_spans"
    return config


def with_table(fast: Config, encoder: str, revision: str | None, n_words: int) -> Config:
    config = fast.copy()
    table = {"@architectures": "spacy_crf.TableEncoder.v1", "name": encoder, "revision": revision}
    _component(config)["model"] = _HEAD_FOR_FEW_EXAMPLES | {"tok2vec": table}
    if n_words < SMALL:  # more steps of less text, which is changed less
        training = config["training"]
        training["dropout"], training["optimizer"]["L2"] = 0.5, 0.01
        training["optimizer"]["learn_rate"]["peak"] = 0.005
        training["batcher"].update(size=500, run_length=120)
        training["batcher"]["augmenter"].update(lower=0.1, upper=0.05, listed=0.15, keep_empty=0.5)
        config["initialize"]["after_init"].update(epochs=12, min_steps=540)
    return config


def fine_tuned(fast: Config, name: str) -> Config:
    config = fast.copy()
    _component(config)["model"]["tok2vec"] = {
        "@architectures": "spacy_crf.TransformerEncoder.v2",
        "name": name,
        "window": 256,
        "context": 31,
        "learn_rate_scale": 0.025,
        "train_embeddings": False,
        "frozen_layers": 0,
        "bf16": True,
        "attention_dropout": False,
        "ignore": ["emoji", "url"],
    }
    config["paths"]["vectors"] = None
    training = config["training"]
    training["dropout"] = 0.1
    casing = {"@augmenters": "spacy_crf.Casing.v1", "lower": 0.05, "upper": 0.02}
    training["batcher"].update(size=640, run_length=160, shuffle_sentences=True, augmenter=casing)
    training["optimizer"]["L2"] = 0.01
    training["optimizer"]["learn_rate"]["peak"] = 0.002
    config["initialize"]["after_init"]["epochs"] = 2
    return config


def accurate(fast: Config, encoder: str | None, revision: str | None = None) -> Config:
    """With no `encoder`, the component is a base's, which has its own."""
    config = fast.copy()
    training = config["training"]
    if encoder:
        frozen = {"@architectures": "spacy_crf.FrozenEncoder.v1", "name": encoder}
        tok2vec: dict[str, Any] = {
            "@architectures": "spacy_crf.BiLSTMEncoder.v3",
            "adversary": 0.0625,
        }
        tok2vec["pretrained"] = frozen | {"revision": revision}
        _component(config)["model"] = _HEAD_FOR_FEW_EXAMPLES | {"tok2vec": tok2vec}
        training["optimizer"]["learn_rate"]["peak"] = 0.004
    training["batcher"].update(size=400, run_length=15, augmenter=None)
    training["optimizer"]["L2"] = 0.01
    config["initialize"]["after_init"].update(epochs=6, min_steps=480)
    return config


def student(fast: Config) -> Config:
    config = fast.copy()
    config["paths"]["model_labelled"] = None
    if config["training"]["batcher"]["size"] < _STUDENT_BATCH:  # it has no lack of text
        config["training"]["batcher"].update(size=_STUDENT_BATCH, run_length=200)
        config["training"]["dropout"] = 0.4
    config["training"]["batcher"] = {
        "@batchers": "spacy_crf.MixedBatcher.v1",
        "path": "${paths.model_labelled}",
        "tokens": 400_000,
        "keep_empty": 0.25,
        "gold_epochs": 12,
        "total_steps": "${training.max_steps}",
        "batcher": config["training"]["batcher"],
    }
    # One that has a table need not learn the words from the text.
    config["initialize"]["after_init"]["epochs"] = 6 if has_table(config) else 18
    return config


def continuing(fast: Config, base: Language, folder: str) -> Config:
    config, name = fast.copy(), recognizer_of(base).name
    component = _component(config)
    component.clear()
    component.update(source=folder, component=name)
    if any(name in getattr(pipe, "listening_components", ()) for _, pipe in base.pipeline):
        component["replace_listeners"] = ["model.tok2vec"]
    copy_tokenizer = {"@callbacks": "spacy.copy_from_base_model.v1", "tokenizer": folder}
    config["initialize"]["before_init"] = copy_tokenizer
    config["training"]["optimizer"]["learn_rate"]["peak"] = _CONTINUING_RATE
    return config


def as_text(config: Config) -> str:
    """With each section under its parent, where spaCy writes all the deeper ones last."""
    sections = config.to_str(interpolate=False).strip().split("\n\n")
    by_path = {tuple(text[1 : text.index("]")].split(".")): text for text in sections}
    places = {path: place for place, path in enumerate(by_path)}
    paths = sorted(by_path, key=lambda path: [places[path[: n + 1]] for n in range(len(path))])
    return "\n\n".join(map(by_path.__getitem__, paths)) + "\n"
