"""Gets an encoder from Hugging Face or a folder, and says what to do when that fails."""

import re
from typing import Any, NamedTuple

import torch

from ..errors import InputError

_ATTENTION_DROPOUT = re.compile(r"attention_(probs_)?dropout")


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
    from transformers import AutoModel

    config, tokenizer = load_config_and_tokenizer(name)
    if config.model_type == "xmod" and config.default_language is None:
        config.default_language = _adapter(config.languages, lang, name)
    if not attention_dropout:
        # With it, a CPU cannot use the fused attention kernel.
        config.update({key: 0.0 for key in config.to_dict() if _ATTENTION_DROPOUT.match(key)})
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
            f"reachable, or a folder that `save_pretrained` wrote ({_first_line(error)})",
            name,
        ) from None


def _fast_tokenizer(name: str) -> Any:
    from transformers import AutoTokenizer

    try:
        tokenizer = AutoTokenizer.from_pretrained(name, trust_remote_code=False)
    except Exception as error:
        cause = f" ({_first_line(error)})"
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


def _first_line(error: Exception) -> str:
    return str(error).strip().partition("\n")[0].rstrip(".")
