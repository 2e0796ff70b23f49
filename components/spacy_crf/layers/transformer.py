"""A Hugging Face encoder as a spaCy tok2vec layer: Docs in, one row a token out."""

from inspect import signature
from typing import Any, NoReturn

import numpy as np
from spacy.tokens import Doc
from thinc.api import Model

from ..errors import InputError
from ..extras import require_extra
from ..runtime.quantized import Quantized
from ..text.layout import Layout, check_ignore
from .rows import Tok2Vec, encode_tokens
from .subwords import SubwordReader

TRANSFORMER_NAME = "spacy_crf.transformer_encoder"
CANNOT_TRAIN = "A transformer in 8 bits cannot learn. Train the pipeline that it was made from."


def build_transformer_encoder_v2(
    *,
    name: str = "FacebookAI/xlm-roberta-base",
    window: int = 256,
    context: int = 31,
    learn_rate_scale: float = 0.025,
    train_embeddings: bool = False,
    frozen_layers: int = 0,
    bf16: bool = True,
    attention_dropout: bool = False,
    ignore: list[str] = ["emoji", "url"],  # noqa: B006
) -> Tok2Vec:
    """docs/reference/configuration.md describes each setting."""
    require_extra("transformers", "the transformer encoder")
    if window < 1 or min(context, learn_rate_scale, frozen_layers) < 0:
        raise ValueError(
            "`window` must be at least 1; `context`, `learn_rate_scale` and `frozen_layers` at "
            "least 0."
        )
    if frozen_layers and train_embeddings:
        raise ValueError("The embeddings lie under the frozen layers: `train_embeddings = false`.")
    arguments = {"window": window, "context": context, "train_embeddings": train_embeddings}
    arguments |= {"frozen_layers": frozen_layers} if frozen_layers else {}
    pretrained = {"name": name, "attention_dropout": attention_dropout, "arguments": arguments}
    return _build(TransformerBridge(learn_rate_scale, bf16), ignore, pretrained)


def build_transformer_encoder(**settings: Any) -> Tok2Vec:
    """The first version lacks `frozen_layers`."""
    return build_transformer_encoder_v2(**settings)


_V2 = signature(build_transformer_encoder_v2)
vars(build_transformer_encoder)["__signature__"] = _V2.replace(
    parameters=[each for name, each in _V2.parameters.items() if name != "frozen_layers"]
)


def build_quantized_encoder(
    *,
    name: str,
    ignore: list[str] = ["emoji", "url"],  # noqa: B006 (spaCy copies defaults into the config)
) -> Tok2Vec:
    """`spacy-crf quantize` writes it. `name` is the pretrained encoder that its card credits."""
    require_extra("onnx", "A transformer in 8 bits")
    return _build(QuantizedBridge(), ignore, {"name": name})


def _build(bridge: "SubwordReader", ignore: list[str], pretrained: dict[str, Any]) -> Model:
    settings = {"ignore": list(check_ignore(ignore))}
    return Model(
        TRANSFORMER_NAME,
        encode_tokens,
        init=_initialize,
        dims={"nO": None},
        attrs={"settings": settings, "pretrained": pretrained, "tokenizer": None},
        shims=[bridge],
    )


class TransformerBridge(SubwordReader):
    """Holds the settings that are not saved, so that a config can change them later."""

    def __init__(self, rate_scale: float, bf16: bool):
        super().__init__("transformer", None, rate_scale)
        self.bf16 = bf16

    def inputs(self, model: Model, docs: list[Doc], layout: Layout) -> tuple:
        return *super().inputs(model, docs, layout), self.bf16


class QuantizedBridge(SubwordReader):
    """Has no torch side, so it stays on the CPU and cannot learn."""

    stored_as, has_torch_side = np.dtype(np.uint8), False

    def __init__(self, runtime_class: type[Quantized] = Quantized) -> None:
        super().__init__("transformer", runtime_class)

    def _start_torch(self) -> NoReturn:
        raise InputError(CANNOT_TRAIN)


def _initialize(model: Model, X: list[Doc] | None = None, Y: Any = None) -> None:
    if isinstance(model.shims[0], QuantizedBridge):
        raise InputError(CANNOT_TRAIN)
    from .pretrained import load_pretrained

    wanted = model.attrs["pretrained"]
    found = load_pretrained(
        wanted["name"], wanted["attention_dropout"], X[0].vocab.lang if X else ""
    )
    arguments = dict(wanted["arguments"])
    if arguments["window"] + 2 * arguments["context"] > found.room:
        arguments["context"] = min(arguments["context"], found.room // 8)
        arguments["window"] = min(arguments["window"], found.room - 2 * arguments["context"])
    bridge: Any = model.shims[0]
    found.network.config.name_or_path = ""  # where a folder stood is private
    config = found.network.config.to_json_string(use_diff=False)
    bridge.build(config=config, prefix=found.prefix, suffix=found.suffix, **arguments)
    bridge.module.network.load_state_dict(found.network.state_dict())
    model.attrs["tokenizer"] = {"json": found.tokenizer, "unknown": found.unknown}
    model.set_dim("nO", bridge.module.width, force=True)
