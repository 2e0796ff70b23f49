"""The char-CNN + BiLSTM encoder as a spaCy tok2vec layer: Docs in, one row a token out."""

import contextlib
from collections import Counter
from collections.abc import Callable
from functools import partial
from typing import Any

from spacy.tokens import Doc
from spacy.vectors import Vectors
from thinc.api import Model
from thinc.types import Floats2d

from ..crf.numbering import distinct
from ..crf.packing import lengths_of
from ..runtime.encoder import Encoder
from ..text.inputs import Text, WordFeatures
from ..text.layout import Layout, check_ignore
from . import vectors as vector_table
from .adversary import Adversary
from .features import N_SHAPE_FLAGS, N_SPECIAL_CHARS, Featurizer, learn_alphabet
from .frozen import FROZEN_NAME, measure_states
from .rows import WordReader, encode_tokens
from .word_rows import common_words, drop_rates, rows_for

ENCODER_NAME = "spacy_crf.bilstm_encoder"
_SENTENCE_AND_DOC = "lstm_width", "lstm_depth", "memory", "attention"
_NO_EMBEDDING = {"word_width": 0, "max_words": 0, "word_from_vectors": False, "word_dropout": 0}
_WORD_SHARE = 0.2  # at first, or the model would lean on spellings and not learn from the states
_LOWEST = dict.fromkeys(["char_width", "char_kernel", "max_chars", "lstm_depth"], 1)
_LOWEST |= dict.fromkeys(["word_width", "max_words", "char_filters", "projection", "lstm_width"], 0)


def build_bilstm_encoder(
    *,
    static_vectors: bool | None = None,
    shapes: bool = True,
    word_width: int = 64,
    max_words: int = 6000,
    word_from_vectors: bool = False,
    word_dropout: float = 0.25,
    char_width: int = 32,
    char_filters: int = 128,
    char_kernel: int = 3,
    max_chars: int = 20,
    projection: int = 192,
    lstm_width: int = 96,
    lstm_depth: int = 1,
    memory: bool = True,
    ignore: list[str] = ["emoji", "url"],  # noqa: B006 (spaCy copies defaults into the config)
) -> Model[list[Doc], list[Floats2d]]:
    return _build(dict(locals()))


def build_bilstm_encoder_v2(
    *,
    static_vectors: bool | None = None,
    shapes: bool = True,
    word_width: int = 64,
    max_words: int = 6000,
    word_from_vectors: bool = False,
    word_dropout: float = 0.25,
    char_width: int = 32,
    char_filters: int = 256,
    char_kernel: int = 4,
    max_chars: int = 20,
    projection: int = 192,
    lstm_width: int = 96,
    lstm_depth: int = 1,
    memory: bool = True,
    attention: bool = True,
    ignore: list[str] = ["emoji", "url"],  # noqa: B006
) -> Model[list[Doc], list[Floats2d]]:
    """docs/configuration.md describes each setting."""
    return _build(dict(locals()))


def build_bilstm_encoder_v3(
    *,
    pretrained: Model,
    adversary: float = 0.0625,
    static_vectors: bool | None = None,
    shapes: bool = True,
    char_width: int = 24,
    char_filters: int = 64,
    char_kernel: int = 3,
    max_chars: int = 20,
    projection: int = 192,
    lstm_width: int = 96,
    lstm_depth: int = 1,
    memory: bool = False,
    attention: bool = True,
    ignore: list[str] = ["emoji", "url"],  # noqa: B006
) -> Model[list[Doc], list[Floats2d]]:
    """It reads a frozen encoder's states in place of a learnt embedding."""
    settings = dict(locals())
    if settings.pop("pretrained").name != FROZEN_NAME or projection < 1:
        raise ValueError("`pretrained` must be a spacy_crf.FrozenEncoder, and `projection` over 0.")
    return _build(settings | _NO_EMBEDDING, pretrained)


def _build(
    settings: dict[str, Any], pretrained: Model | None = None
) -> Model[list[Doc], list[Floats2d]]:
    settings["ignore"] = list(check_ignore(settings["ignore"]))
    for name, lowest in _LOWEST.items():
        if settings[name] < lowest:
            raise ValueError(f"`{name}` must be at least {lowest}, not {settings[name]}.")
    return Model(
        ENCODER_NAME,
        encode_tokens,
        init=_initialize,
        dims={"nO": 2 * settings["lstm_width"] or settings["projection"] or None},
        attrs={"settings": settings, "lexicon": None, "dropout_rate": 0.0},
        shims=[EncoderBridge()],
        layers=[pretrained] if pretrained else [],
        refs={"pretrained": pretrained} if pretrained else {},
    )


class EncoderBridge(WordReader):
    adversary: Adversary | None = None
    common_words: dict[str, int] | None = None  # of the corpus that initialized it. Never saved

    def __init__(self) -> None:
        super().__init__("encoder", Encoder)
        self._featurizer: Featurizer | None = None

    def inputs(self, model: Model, docs: list[Doc], layout: Layout) -> tuple[Text, float]:
        groups = layout.lower[layout.form_of]
        if len(docs) > 1:
            groups += layout.doc_of * len(layout.lower)
        text = Text(
            layout.forms,
            layout.form_of,
            lengths_of(layout.starts),
            distinct(groups)[1],
            layout.doc_of,
            self.featurizer(model.attrs["lexicon"], docs[0].vocab.vectors),
            partial(model.layers[0].predict, (docs, layout)) if model.layers else None,
        )
        return text, model.attrs["dropout_rate"]

    def begin_words(self, model: Model, docs: list[Doc], layout: Layout) -> tuple[list, Callable]:
        (text, rate), lowest = (
            self.inputs(model, docs, layout),
            model.attrs["settings"]["word_dropout"],
        )

        def featurize(forms: list[str]) -> WordFeatures:
            rates = drop_rates(forms, self.common_words, lowest)
            return text.featurize(forms)._replace(drop_rates=rates)

        inputs = text._replace(featurize=featurize), rate
        if self.adversary is None:
            return self.trainer.begin_update(inputs, model.ops)
        shape = len(layout), self.cfg["state_width"]
        return self.adversary.begin_update(self.trainer, inputs, shape, model.ops)

    def featurizer(self, lexicon: dict[str, Any], vectors: Vectors) -> Featurizer:
        """Vectors come from the Docs, as a sourced component keeps its old pipeline's vocab."""
        known = self._featurizer
        if known is None or not known.serves(lexicon, vectors):
            known = self._featurizer = Featurizer(lexicon, vectors)
        return known

    def __getstate__(self) -> dict[str, Any]:
        return super().__getstate__() | {"_featurizer": None, "common_words": None}


def prepare_encoders(model: Model, vectors: Vectors) -> None:
    """Index the vectors now, so that the first text is tagged as fast as the rest."""
    if all(node.name != ENCODER_NAME for node in model.walk()):
        vector_table.check_table(vectors)  # an index would have
    for node in model.walk():
        if node.name == ENCODER_NAME and node.attrs["lexicon"]:
            bridge: Any = node.shims[0]
            # The right vectors may yet come with the Docs. If not, prediction says so.
            with contextlib.suppress(vector_table.WrongVectors):
                bridge.featurizer(node.attrs["lexicon"], vectors)


def listed_words(model: Model) -> int:
    """How many words of its training text it holds, as format 1 does."""
    lexicons = (node.attrs["lexicon"] for node in model.walk() if node.name == ENCODER_NAME)
    return sum(len(lexicon.get("words", ())) for lexicon in lexicons if lexicon)


def _initialize(model: Model, X: list[Doc] | None = None, Y: Any = None) -> None:
    if not X:
        raise ValueError("The encoder learns its words from the training data: give it examples.")
    settings, vectors = model.attrs["settings"], X[0].vocab.vectors
    static = (
        bool(vectors.size) if settings["static_vectors"] is None else settings["static_vectors"]
    )
    from_vectors = settings["word_from_vectors"] and settings["word_width"] > 0
    if (static or from_vectors) and not vectors.size:
        raise ValueError(
            "The encoder is set to use vectors, but the pipeline has none. Set [initialize] "
            "vectors, or switch `static_vectors` and `word_from_vectors` off."
        )
    if from_vectors and settings["word_width"] != vectors.shape[1]:
        raise ValueError(f"`word_from_vectors` needs `word_width = {vectors.shape[1]}`.")

    layout = Layout(X, settings["ignore"])
    counts = Counter(layout.forms[form] for form in layout.form_of.tolist())
    words = common_words(counts, settings["max_words"]) if settings["word_width"] else {}
    chars = learn_alphabet(counts)
    of_states = {}
    if model.layers:
        of_states["state_width"] = model.layers[0].initialize().get_dim("nO")
    needs_vectors = static or from_vectors
    model.attrs["lexicon"] = {
        "rows": rows_for(words),
        "chars": chars,
        "max_chars": settings["max_chars"],
        "shapes": settings["shapes"],
        "static_vectors": static,
        "vectors": vector_table.VectorIndex(vectors).fingerprint() if needs_vectors else None,
    }
    bridge: Any = model.shims[0]
    bridge.common_words = words
    same = "word_width", "char_width", "char_filters", "char_kernel", "projection"
    bridge.build(
        words={name: settings[name] for name in same}
        | {
            "vector_width": vectors.shape[1],
            "vector_slots": static * vector_table.N_SLOTS,
            "n_flags": static * vector_table.N_FLAGS + settings["shapes"] * N_SHAPE_FLAGS,
            "n_words": rows_for(words),
            "word_from_vectors": from_vectors,
            "n_chars": len(chars) + N_SPECIAL_CHARS,
        },
        **{name: settings[name] for name in _SENTENCE_AND_DOC if name in settings},
        **of_states,
    )
    if model.layers:
        mixer, (mean, scale) = (
            bridge.module.mixer,
            measure_states(model.layers[0], X, layout.ignore),
        )
        mixer.mean[:], mixer.scale[:] = mixer.mean.new_tensor(mean), mixer.mean.new_tensor(scale)
        bridge.module.words.normalize.weight.data.fill_(_WORD_SHARE)
    model.set_dim("nO", bridge.module.width, force=True)
