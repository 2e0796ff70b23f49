"""Joins a fast model and an accurate or fine-tuned one, and fits on dev how they share the work."""

import logging
import time
from typing import Any

import numpy as np
from spacy.language import Language
from spacy.tokens import Doc
from spacy.training import Example

from ..crf.lattice import Lattice
from ..crf.losses import crf_loss
from ..crf.packing import Packing, lengths_of
from ..crf.scores import ChainScores
from ..entities import entities_of
from ..errors import InputError
from ..layers.kinds import has_transformer
from ..layers.subwords import SubwordReader
from ..layers.vectors import WrongVectors
from ..nn.bert import BERT_FAMILY, is_like_bert
from ..pipeline.constraints import Constraints
from ..pipeline.decoding import Decoding
from ..pipeline.recognizer import CRFEntityRecognizer, recognizers_in
from ..pipeline.second_opinion import MIXES, Answers, Mix, SecondOpinion
from .calibrate import answers_in, first_examples, recognizers_with_inputs
from .quantize import (
    described_by,
    dev_examples,
    quantize_encoders,
    record_scores,
    transformers_in,
)

SETTINGS = 0.0, 0.6, 0.7, 0.8, 0.85, 0.9, 0.97, 0.995, 1.0
# The default is the best setting at which the second model reads at most this share of the words,
# or as much more as it takes to come this near to the best F1 of any setting.
_AFFORDABLE, _NEAR = 0.15, 0.01
_FITTED_AT = 0.9
_LIGHTEST, _HEAVIEST = 0.05, 5.0
DESCRIPTION = "Named entities from a fast CRF that asks a pretrained encoder about its doubts."

logger = logging.getLogger(__name__)


def build_cascade(
    nlp: Language, transformer: Language, dev: list[Doc], ask_below: float | None
) -> Language:
    """`nlp` becomes the cascade."""
    if not any(map(entities_of, dev)):
        raise InputError("the dev set has no entities, so nothing can be fitted on it")
    (pipe, second), examples = _join(nlp, transformer), dev_examples(dev)
    (inputs,) = (each for _, _, each in recognizers_with_inputs(nlp, first_examples(examples)))
    curve = _fit(pipe, second, inputs, sorted({*SETTINGS, ask_below or 0}))
    second.ask_below = default_setting(curve) if ask_below is None else ask_below
    nlp.get_pipe_config(pipe.name)["ask_below"] = second.ask_below
    nlp.meta["cascade"] = {"ask_below": second.ask_below, "curve": curve}
    for of_the_fast_model in "validation", "overlap":
        nlp.meta.pop(of_the_fast_model, None)
    nlp.meta["description"] = DESCRIPTION
    record_scores(nlp, examples)
    return nlp


def _recognizer(nlp: Language, role: str) -> CRFEntityRecognizer:
    found = list(recognizers_in(nlp).values())
    if len(found) != 1 or found[0].second:
        raise InputError(f"the {role} must have one crf_ner or crf_spans, and be no cascade")
    return found[0]


def _tags_in_words(pipe: CRFEntityRecognizer) -> str:
    nesting = f", nested {pipe.chains.depth} deep by {pipe.chains.kind}" if pipe.nesting else ""
    return f"{', '.join(sorted(pipe.labels))} in {pipe.cfg['scheme']}{nesting}"


def _join(nlp: Language, transformer: Language) -> tuple[CRFEntityRecognizer, SecondOpinion]:
    first, second = _recognizer(nlp, "fast model"), _recognizer(transformer, "second model")
    encoder = second.model.get_ref("tok2vec")
    is_fine_tuned = any(isinstance(each, SubwordReader) for each in encoder.shims)
    if has_transformer(nlp.config) or not (is_fine_tuned or encoder.has_ref("pretrained")):
        raise InputError("name the fast model first, and then an accurate or a fine-tuned one")
    try:
        second.model.predict([nlp.make_doc("a")])
    except WrongVectors:
        raise InputError("the two models have other vectors; train both with the same") from None
    if (one := _tags_in_words(first)) != (two := _tags_in_words(second)):
        raise InputError(f"the fast model has {one}, and the second {two}; train both alike")
    second.keep_labels({label: label for label in first.labels})
    encoders = transformers_in(transformer)
    if not all(map(is_like_bert, map(described_by, encoders))):
        logger.warning("The encoder is not built as %s, so it stays in float32", BERT_FAMILY)
    elif encoders:
        quantize_encoders(transformer)
    config = dict(nlp.get_pipe_config(first.name))
    config["second_model"] = transformer.get_pipe_config(second.name)["model"]
    factory = config.pop("factory").replace("crf_ner", "crf_cascade")
    pipe: Any = nlp.replace_pipe(first.name, factory, config=config)
    pipe.model, pipe.second.model = first.model, second.model
    pipe.cfg.update(first.cfg)
    sources = nlp.meta.get("sources") or []
    more = [each for each in transformer.meta.get("sources") or [] if each not in sources]
    nlp.meta["sources"] = sources + more
    return pipe.prepare(), pipe.second


def _fit(
    pipe: CRFEntityRecognizer, second: SecondOpinion, examples: list[Example], settings: list[float]
) -> list[dict[str, Any]]:
    """Sets the mixes, and gives the curve."""
    docs, answers, seconds = [example.predicted for example in examples], {}, {}
    second.ask_below, started = 0, time.process_time()
    if (first := pipe.decode(docs)) is None:
        raise InputError("the dev set has no words that the model reads")
    alone, gold = time.process_time() - started, first.chains.gold(examples, first.layout)
    second.model.predict([docs[0][:1].as_doc()])  # it starts up on its first text
    for second.ask_below in settings:
        started = time.process_time()
        answers[second.ask_below] = second.ask(first, pipe.calibration)
        seconds[second.ask_below] = alone + time.process_time() - started
    temperature = pipe.calibration.temperature
    mixes = [_best_mix(first.lattice, answers[at], gold, temperature) for at in (_FITTED_AT, 1)]
    pipe.cfg.update(zip(MIXES, map(Mix._asdict, mixes), strict=True))
    return [
        {
            "ask_below": setting,
            "share": answers[setting].n_read / len(first.layout),
            "f1": _f1(answers[setting].mixed_into(first, mixes[setting >= 1]), gold),
            "words_a_second": len(first.layout) / max(seconds[setting], 1e-6),
        }
        for setting in settings
    ]


def _best_mix(lattice: Lattice, opinion: Answers, gold: Constraints, temperature: float) -> Mix:
    """That under which the gold is likeliest. Where dev says little, the two count equally."""
    from scipy.optimize import minimize

    sentence = gold.starts.cumsum()
    words = np.flatnonzero(np.isin(sentence, sentence[opinion.row_of >= 0]))
    equal = np.array(Mix())
    if not len(words):
        return Mix()
    chain, permitted = lattice.chain.tempered(temperature), gold.permitted(words)
    packing, first = Packing(lengths_of(gold.starts[words])), lattice.emit(words)
    first = np.maximum(first, -100)  # a preset may contradict the gold
    asked, is_own = opinion.row_of[words] >= 0, opinion.is_own[words]
    second = opinion.scores[opinion.row_of[words]]
    # The scores are linear in the mix.
    terms = np.array(
        [each * rows[:, None] for rows in (is_own, asked & ~is_own) for each in (first, second)]
    )

    def loss(mix: np.ndarray) -> tuple[float, np.ndarray]:
        emissions = (first * ~asked[:, None] + np.tensordot(mix, terms, 1)) / temperature
        scores = ChainScores(emissions, chain.moves.scores, chain.start, chain.end)
        value, gradient = crf_loss(scores, permitted, packing)
        slopes = np.tensordot(terms, gradient.emissions, 2) / temperature
        return value + 5 * np.square(mix - equal).sum(), slopes + 10 * (mix - equal)

    bounds = [(_LIGHTEST, _HEAVIEST)] * len(equal)
    return Mix(*minimize(loss, equal, jac=True, bounds=bounds).x.round(3).tolist())


def _f1(decoding: Decoding, gold: Constraints) -> float:
    """A prediction that touches an unknown word is not judged."""
    answers, found = answers_in(gold, decoding), decoding.lattice.best
    unknown = np.append(0, np.cumsum(~gold.known))
    found = decoding.in_text(found.select(unknown[found.starts] == unknown[found.ends]))
    judged = set(zip(*found, strict=True))
    return 2 * len(answers & judged) / max(len(answers) + len(judged), 1)


def default_setting(curve: list[dict[str, Any]]) -> float:
    best = max(point["f1"] for point in curve)
    if best <= curve[0]["f1"]:
        logger.warning("Asking the second model gains nothing on the dev set")
    needed = next(point["share"] for point in curve if point["f1"] >= best - _NEAR)
    if needed > 0.5:
        logger.warning("The second model must read most words, so it is nearly as fast alone")
    cheap = (point for point in curve if point["share"] <= max(needed, _AFFORDABLE))
    return max(cheap, key=lambda point: point["f1"])["ask_below"]
