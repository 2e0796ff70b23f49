"""What our encoders share: they read the words of a Layout, and give one row for each token."""

from collections.abc import Callable
from itertools import pairwise
from typing import Any

from spacy.tokens import Doc
from thinc.api import Model
from thinc.types import Floats2d

from ..text.layout import Layout, layout_of


def encode_tokens(
    model: Model, docs: list[Doc], is_train: bool, inputs_of: Callable[[Layout], tuple]
) -> tuple[list[Floats2d], Callable]:
    """A token that is not read gets zeros."""
    bridge: Any = model.shims[0]
    width = (bridge.module if is_train or bridge.predicts_in_torch else bridge.runtime).width
    layout = layout_of(docs, model.attrs["settings"]["ignore"]) if docs else None
    if not layout:
        return [model.ops.alloc2f(len(doc), width) for doc in docs], lambda gradients: []
    inputs = inputs_of(layout)
    if is_train:
        (rows,), backprop_rows = bridge.trainer.begin_update(inputs, model.ops)
    elif bridge.predicts_in_torch:
        rows = bridge.trainer.predict(inputs, model.ops)
    else:
        rows = model.ops.asarray(bridge.runtime(inputs[0]))

    offsets = layout.offsets.tolist()
    tokens = model.ops.xp.asarray(layout.first_token)
    if len(tokens) < offsets[-1]:
        rows, of_words = model.ops.alloc2f(offsets[-1], width), rows
        rows[tokens] = of_words

    def backprop(gradients: list[Floats2d]) -> list:
        return backprop_rows([model.ops.xp.concatenate(gradients)[tokens]]) if is_train else []

    return [rows[first:stop] for first, stop in pairwise(offsets)], backprop
