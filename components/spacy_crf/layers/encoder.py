"""The char-CNN + BiLSTM encoder as a spaCy tok2vec layer: Docs in, one row a token out."""

import contextlib
from collections.abc import Callable, Collection
from dataclasses import replace
from inspect import Parameter, Signature, signature
from typing import Any

from spacy.vectors import Vectors
from thinc.api import Model

from . import vectors as vector_table
from .bilstm import EncoderBridge, initialize_encoder
from .frozen import FROZEN_NAME
from .kinds import DEFAULT_ENCODER
from .rows import Tok2Vec, encode_tokens
from .settings import OF_A_TABLE, EncoderSettings, as_stored

ENCODER_NAME = "spacy_crf.bilstm_encoder"


def _architecture(defaults: EncoderSettings, *, without: Collection[str]) -> Callable[..., Model]:
    """spaCy reads from its signature what a config may set. The rest stays as in `defaults`."""

    def build(*, pretrained: Model | None = None, **given: Any) -> Model:
        return _build(replace(defaults, **given), pretrained)

    parameters = [Parameter("pretrained", Parameter.KEYWORD_ONLY, annotation=Model)]
    for name, setting in signature(EncoderSettings).parameters.items():
        parameters.append(setting.replace(default=getattr(defaults, name)))
    taken = [each for each in parameters if each.name not in without]
    vars(build)["__signature__"] = Signature(taken, return_annotation=Tok2Vec)
    return build


_NO_EMBEDDING: dict[str, Any] = dict.fromkeys(["word_width", "max_words", "word_dropout"], 0)
_NO_EMBEDDING["word_from_vectors"] = False
_V2 = EncoderSettings(char_filters=256, char_kernel=4, attention=True)
# It reads a frozen encoder's states in place of a learnt embedding.
_V3 = EncoderSettings(
    adversary=0.0625, char_width=24, char_filters=64, memory=False, attention=True, **_NO_EMBEDDING
)
_OF_STATES = ["pretrained", "adversary"]
_WITH_TABLE = replace(
    _V3, adversary=None, memory=True, name=DEFAULT_ENCODER, table_width=256, optional=False
)

build_bilstm_encoder = _architecture(
    EncoderSettings(), without=[*_OF_STATES, *OF_A_TABLE, "attention"]
)
build_bilstm_encoder_v2 = _architecture(_V2, without=[*_OF_STATES, *OF_A_TABLE])
build_bilstm_encoder_v3 = _architecture(_V3, without=[*_NO_EMBEDDING, *OF_A_TABLE])
build_table_encoder = _architecture(_WITH_TABLE, without=_OF_STATES)


def _build(settings: EncoderSettings, pretrained: Model | None) -> Tok2Vec:
    if pretrained and (pretrained.name != FROZEN_NAME or settings.projection < 1):
        raise ValueError("`pretrained` must be a spacy_crf.FrozenEncoder, and `projection` over 0.")
    return Model(
        ENCODER_NAME,
        encode_tokens,
        init=initialize_encoder,
        dims={"nO": 2 * settings.lstm_width or settings.projection or None},
        attrs={"settings": as_stored(settings), "lexicon": None, "dropout_rate": 0.0},
        shims=[EncoderBridge()],
        layers=[pretrained] if pretrained else [],
        refs={"pretrained": pretrained} if pretrained else {},
    )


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
