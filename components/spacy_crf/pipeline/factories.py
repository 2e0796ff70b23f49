from collections.abc import Callable
from typing import Any

from spacy.language import Language
from thinc.api import Model

from .guest import Guest
from .recognizer import CRFEntityRecognizer, Nesting
from .second_opinion import SecondOpinion
from .sentencizer import Sentencizer
from .tagger import CRFTagger


def _crf_over(encoder: str) -> dict:
    return {"@architectures": "spacy_crf.CRF.v1", "tok2vec": {"@architectures": encoder}}


_OF_ENTITIES: dict[str, Any] = {
    "assigns": ["doc.ents", "token.ent_iob", "token.ent_type", "span._.confidence"],
    "default_score_weights": {"ents_f": 1.0, "ents_p": 0.0, "ents_r": 0.0, "ents_per_type": None},
}
_NER_CONFIG = {
    "model": _crf_over("spacy_crf.BiLSTMEncoder.v2"),
    "scheme": "BIOES",
    "overwrite": False,
    "spans_key": None,
    "threshold": 0.1,
    "ignore": ["emoji", "url"],
    "retokenize": False,
    "scorer": {"@scorers": "spacy.ner_scorer.v1"},
}


@Language.factory("crf_ner", default_config=_NER_CONFIG, **_OF_ENTITIES)
def make_crf_ner(
    nlp: Language,
    name: str,
    model: Model,
    scheme: str,
    overwrite: bool,
    spans_key: str | None,
    threshold: float,
    ignore: list[str],
    retokenize: bool,
    scorer: Callable | None,
) -> CRFEntityRecognizer:
    shared = nlp, model, name, scheme, overwrite, ignore, retokenize, scorer
    return CRFEntityRecognizer(*shared, spans_key=spans_key, threshold=threshold)


@Language.factory("crf_cascade", default_config=_NER_CONFIG | {"ask_below": 0.9}, **_OF_ENTITIES)
def make_crf_cascade(
    nlp: Language,
    name: str,
    model: Model,
    second_model: Model,
    ask_below: float,
    scheme: str,
    overwrite: bool,
    spans_key: str | None,
    threshold: float,
    ignore: list[str],
    retokenize: bool,
    scorer: Callable | None,
) -> CRFEntityRecognizer:
    shared = nlp, model, name, scheme, overwrite, ignore, retokenize, scorer
    second = SecondOpinion(second_model, ask_below)
    return CRFEntityRecognizer(*shared, spans_key=spans_key, threshold=threshold, second=second)


@Language.factory(
    "crf_spans",
    assigns=["doc.spans", *_OF_ENTITIES["assigns"]],
    default_config={key: _NER_CONFIG[key] for key in ("model", "scheme", "overwrite", "ignore")}
    | {"spans_key": "sc", "set_ents": True, "chains": "label", "max_depth": 4}
    | {"retokenize": False, "scorer": {"@scorers": "spacy_crf.SpanScorer.v1"}},
    default_score_weights={
        "spans_sc_f": 1.0,
        "spans_sc_p": 0.0,
        "spans_sc_r": 0.0,
        "spans_sc_per_type": None,
    },
)
def make_crf_spans(
    nlp: Language,
    name: str,
    model: Model,
    scheme: str,
    overwrite: bool,
    spans_key: str,
    set_ents: bool,
    chains: str,
    max_depth: int,
    ignore: list[str],
    retokenize: bool,
    scorer: Callable | None,
    second_model: Model | None = None,
    ask_below: float = 0.9,
) -> CRFEntityRecognizer:
    """With a `second_model` it is a cascade. A factory's scores are fixed, so `crf_cascade` cannot
    serve for nested entities."""
    shared = nlp, model, name, scheme, overwrite, ignore, retokenize, scorer
    nesting = Nesting(spans_key, set_ents, chains, max_depth)
    second = None if second_model is None else SecondOpinion(second_model, ask_below)
    return CRFEntityRecognizer(*shared, nesting=nesting, second=second)


@Language.factory(
    "crf_tagger",
    assigns=["token.tag", "token.pos"],
    default_config={
        "model": _crf_over("spacy_crf.BiLSTMEncoder.v1"),
        "attribute": "tag",
        "overwrite": False,
        "scorer": {"@scorers": "spacy_crf.TagScorer.v1"},
    },
    default_score_weights={"tag_acc": 1.0},
)
def make_crf_tagger(
    nlp: Language, name: str, model: Model, attribute: str, overwrite: bool, scorer: Callable | None
) -> CRFTagger:
    return CRFTagger(nlp.vocab, model, name, attribute, overwrite, scorer)


@Language.factory("crf_sentencizer", assigns=["token.is_sent_start", "doc.sents"])
def make_crf_sentencizer(nlp: Language, name: str) -> Sentencizer:
    return Sentencizer()


@Language.factory("crf_guest", default_config={"set_ents": True, "overrules": []}, **_OF_ENTITIES)
def make_crf_guest(nlp: Language, name: str, set_ents: bool, overrules: list[str]) -> Guest:
    return Guest(nlp, name, set_ents, overrules)
