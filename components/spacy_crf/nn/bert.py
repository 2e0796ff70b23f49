"""The parts of an encoder that is built as BERT is, whatever Hugging Face calls them."""

from typing import Any, NamedTuple

import torch
from torch import nn


class Layer(NamedTuple):
    query: nn.Linear
    key: nn.Linear
    value: nn.Linear
    attended: nn.Linear
    attended_norm: nn.LayerNorm
    widen: nn.Linear
    narrow: nn.Linear
    output_norm: nn.LayerNorm


_BERT = (
    "encoder.layer",
    "attention.self.query attention.self.key attention.self.value attention.output.dense "
    "attention.output.LayerNorm intermediate.dense output.dense output.LayerNorm",
)
_DISTILBERT = (
    "transformer.layer",
    "attention.q_lin attention.k_lin attention.v_lin attention.out_lin "
    "sa_layer_norm ffn.lin1 ffn.lin2 output_layer_norm",
)
_NAMES = dict.fromkeys(["bert", "camembert", "electra", "roberta", "xlm-roberta"], _BERT)
_NAMES["distilbert"] = _DISTILBERT
BERT_FAMILY = "BERT, CamemBERT, DistilBERT, ELECTRA, RoBERTa or XLM-R"


def is_like_bert(config: dict[str, Any]) -> bool:
    """By the encoder's config.json."""
    return (
        config["model_type"] in _NAMES
        and config.get("hidden_act", config.get("activation")) == "gelu"
        and not config.get("is_decoder")
        and config.get("embedding_size") in (None, config.get("hidden_size"))
    )


def layers_of(network: Any) -> list[Layer]:
    stack, parts = _NAMES[network.config.model_type]
    return [Layer(*map(each.get_submodule, parts.split())) for each in network.get_submodule(stack)]


def position_rows(network: Any) -> torch.Tensor:
    """What is added to the embedding of the subword at each place."""
    embeddings = network.embeddings
    # RoBERTa counts on from its padding token.
    rows = embeddings.position_embeddings.weight[getattr(embeddings, "padding_idx", -1) + 1 :]
    types = getattr(embeddings, "token_type_embeddings", None)
    return rows if types is None else rows + types.weight[0]
