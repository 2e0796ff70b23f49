"""Gets an encoder from Hugging Face or a folder, and says what to do when that fails."""

import re
from typing import Any, NamedTuple

import torch

from ..errors import InputError
from ..nn.bert import BERT_FAMILY, is_like_bert
from .download import find_encoder, first_line

_ATTENTION_DROPOUT = re.compile(r"attention_(probs_)?dropout")
# Of its layers. The last ones serve the task of its pretraining, and say less about a word.
_DEPTH_SHARE = 0.75


class Pretrained(NamedTuple):
    network: Any
    tokenizer: str  # the JSON of the `tokenizers` library
    prefix: list[int]  # the special tokens before a text
    suffix: list[int]
    unknown: int  # stands for a word that has no subwords
    room: int  # the most subwords between `prefix` and `suffix`


def load_config_and_tokenizer(name: str) -> tuple[Any, Any]:
    from transformers import AutoConfig

    config = _load(AutoConfig, name)
    if config.is_encoder_decoder:
        raise InputError("has a decoder too; name an encoder, such as a BERT or RoBERTa", name)
    return config, _fast_tokenizer(name)


def load_pretrained(name: str, attention_dropout: bool, lang: str = "") -> Pretrained:
    config, tokenizer = load_config_and_tokenizer(name)
    if config.model_type == "xmod" and config.default_language is None:
        config.default_language = _adapter(config.languages, lang, name)
    if not attention_dropout:
        # With it, a CPU cannot use the fused attention kernel.
        config.update({key: 0.0 for key in config.to_dict() if _ATTENTION_DROPOUT.match(key)})
    return _with_weights(name, config, tokenizer)


def describe_classifier(name: str) -> tuple[Any, Any]:
    config, tokenizer = load_config_and_tokenizer(name)
    if not any(kind.endswith("ForTokenClassification") for kind in config.architectures or ()):
        raise InputError("is no token classifier; name one that was trained for entities", name)
    positions = getattr(config, "max_position_embeddings", 514) - 2  # RoBERTa's start at 2
    tokenizer.model_max_length = min(tokenizer.model_max_length, positions)
    return config, tokenizer


def load_classifier(name: str) -> tuple[Any, Any]:
    from transformers import AutoModelForTokenClassification

    config, tokenizer = describe_classifier(name)
    options = {"config": config, "dtype": torch.float32}
    return _load(AutoModelForTokenClassification, name, **options), tokenizer


def describe_frozen(name: str, revision: str | None) -> tuple[str, Any, Any]:
    """The folder, config and tokenizer of an encoder that can be put in 8 bits."""
    folder = str(find_encoder(name, revision).folder)
    config, tokenizer = load_config_and_tokenizer(folder)
    if not is_like_bert(config.to_dict()):
        raise InputError(
            f"is a {config.model_type}, and --encoder takes only those that are built "
            f"as {BERT_FAMILY}. Name one of those, or fine-tune this one with --transformer",
            name,
        )
    return folder, config, tokenizer


def load_lower_layers(name: str, revision: str | None, n_layers: int | None) -> Pretrained:
    from transformers import logging

    folder, config, tokenizer = describe_frozen(name, revision)
    depth = config.num_hidden_layers
    if n_layers and n_layers > depth:
        raise InputError(f"has {depth} layers, so `layers` cannot be {n_layers}", name)
    config.num_hidden_layers = n_layers or max(round(depth * _DEPTH_SHARE), min(depth, 6))
    verbosity = logging.get_verbosity()
    logging.set_verbosity_error()  # it would list the upper layers as unexpected
    try:
        return _with_weights(folder, config, tokenizer)
    finally:
        logging.set_verbosity(verbosity)


def _with_weights(name: str, config: Any, tokenizer: Any) -> Pretrained:
    from transformers import AutoModel

    options = {"config": config, "dtype": torch.float32, "output_loading_info": True}
    network, report = _load(AutoModel, name, **options)
    if 2 * len(report["missing_keys"]) > len(network.state_dict()):
        raise InputError("its weights do not fit its config.json; save the model again", name)
    if len(tokenizer) > len(network.get_input_embeddings().weight):
        raise InputError(
            "its tokenizer has more subwords than its model; save a pair that fits", name
        )

    backend = tokenizer.backend_tokenizer
    backend.no_truncation()
    backend.no_padding()
    sample = backend.encode("a")
    inner = [i for i, special in enumerate(sample.special_tokens_mask) if not special]
    prefix, suffix = sample.ids[: inner[0]], sample.ids[inner[-1] + 1 :]
    # RoBERTa's positions start at 2.
    positions = getattr(config, "max_position_embeddings", 0) - 2
    positions = min(tokenizer.model_max_length, positions if positions > 0 else 512)
    if (room := positions - len(prefix) - len(suffix)) < 1:
        raise InputError("has too few positions to read any text; name another model", name)
    return Pretrained(network, backend.to_str(), prefix, suffix, tokenizer.unk_token_id or 0, room)


def _adapter(adapters: list[str], lang: str, name: str) -> str:
    """X-MOD has one for each of its languages, with names such as nl_XX."""
    fitting = [adapter for adapter in adapters if adapter.partition("_")[0] == lang] or adapters
    if len(fitting) > 1:
        raise InputError(
            'must be told which language to read. Save it to a folder, and set "default_language" '
            f"in its config.json to one of {', '.join(fitting)}",
            name,
        )
    return fitting[0]


def _load(loader: Any, name: str, **options: Any) -> Any:
    try:
        return loader.from_pretrained(name, trust_remote_code=False, **options)
    except Exception as error:  # each library under it has its own errors for a damaged file
        raise InputError(
            "cannot be loaded. Give a model's name on the Hugging Face Hub, which must be "
            f"reachable, or a folder that `save_pretrained` wrote ({first_line(error)})",
            name,
        ) from None


def _fast_tokenizer(name: str) -> Any:
    from transformers import AutoTokenizer

    try:
        tokenizer = AutoTokenizer.from_pretrained(name, trust_remote_code=False)
    except Exception as error:
        cause = f" ({first_line(error)})"
    else:
        # With no files, transformers makes a tokenizer that knows only the special tokens.
        if (
            hasattr(tokenizer, "backend_tokenizer")
            and len(tokenizer) > len(tokenizer.all_special_ids) + 1
        ):
            return tokenizer
        cause = ""
    raise InputError(
        f"has no fast tokenizer. Choose a model with a tokenizer.json, or add one{cause}", name
    )
