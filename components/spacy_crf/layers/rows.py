"""What our encoders share: they read the words of a Layout, and give one row for each token."""

from collections.abc import Callable
from itertools import pairwise
from typing import Any

from spacy.tokens import Doc
from thinc.api import Model, torch2xp, xp2torch
from thinc.types import Floats2d

from ..text.layout import Layout


def encode_tokens(
    model: Model, docs: list[Doc], is_train: bool, inputs_of: Callable[[Layout], tuple]
) -> tuple[list[Floats2d], Callable]:
    """Run the model's torch module. A token that is not read gets zeros."""
    bridge: Any = model.shims[0]
    width, device = bridge.module.width, bridge.device
    layout = Layout(docs, model.attrs["settings"]["ignore"]) if docs else None
    if not layout:
        return [model.ops.alloc2f(len(doc), width) for doc in docs], lambda gradients: []
    (states,), backprop_states = bridge(inputs_of(layout), is_train)

    rows: Any = torch2xp(states, ops=model.ops)
    offsets = layout.offsets.tolist()
    tokens = model.ops.xp.asarray(layout.first_token)
    if len(tokens) < offsets[-1]:
        rows, of_words = model.ops.alloc2f(offsets[-1], width), rows
        rows[tokens] = of_words

    def backprop(gradients: list[Floats2d]) -> list:
        backprop_states([xp2torch(model.ops.xp.concatenate(gradients)[tokens], device=device)])
        return []

    return [rows[first:stop] for first, stop in pairwise(offsets)], backprop
