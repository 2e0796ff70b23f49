"""Turns a transformer into the 8-bit weights and the graph that `runtime.quantized` runs."""

from typing import Any

import numpy as np
import torch
from torch import nn

from .bert import Layer, layers_of, position_rows
from .onnx_graph import Graph

# AVX2 adds pairs of products in 16 bits, which weights of the full 8 bits would overflow.
_LARGEST_WEIGHT, _LARGEST_EMBEDDING = 63, 127
_PROBES, _PROBE_LENGTH = 8, 128
_PRODUCT = "com.microsoft.DynamicQuantizeMatMul"

Inputs = dict[nn.Module, np.ndarray]


@torch.no_grad()
def quantize(
    network: Any, prefix: list[int], suffix: list[int], also_layer: int | None = None
) -> dict[str, np.ndarray]:
    """Every array is bytes. The graph puts the states after `also_layer` before the last ones."""
    table = _array(network.get_input_embeddings().weight)
    centre = table.mean(axis=0)
    embeddings, scales = np.empty(table.shape, np.int8), np.empty(len(table), "<f4")
    for part in np.array_split(np.arange(len(table)), 64):  # whole, it would take gigabytes
        embeddings[part], scales[part] = _rounded(table[part] - centre, _LARGEST_EMBEDDING)

    graph = Graph()
    writer = _Writer(graph, _typical_inputs(network, prefix, suffix), network.config)
    embedded = graph.input("embedded", np.float32, 1, "subwords", table.shape[1])
    positions = _array(position_rows(network)) + centre
    places = graph.add("Gather", positions, graph.input("places", np.int64, "subwords"))
    states = writer.norm(embedded, places, network.embeddings.LayerNorm)
    given = [states]
    for number, layer in enumerate(layers_of(network)):
        rows = graph.input(f"rows_{number}", np.int64, f"rows_{number}")
        given.append(states := writer.layer(states, rows, layer))
    if also_layer is not None:  # of a text of which only the last layer leaves rows out
        states = graph.add(
            "Concat", graph.add("Gather", given[also_layer], rows, axis=1), states, axis=2
        )
    parts: dict[str, Any] = {
        "embeddings": embeddings,
        "scales": scales,
        "graph": graph.to_bytes(states),
    }
    return {name: np.frombuffer(part, np.uint8) for name, part in parts.items()}


class _Writer:
    def __init__(self, graph: Graph, inputs: Inputs, config: Any):
        self._add, self._inputs, self._heads = graph.add, inputs, config.num_attention_heads

    def layer(self, states: str, rows: str, layer: Layer) -> str:
        """Gives only these rows. The others are attended to."""
        both = self._linear(states, layer.key, layer.value)
        key, value = self._add("Split", both, axis=2, num_outputs=2)
        states = self._add("Gather", states, rows, axis=1)
        query = self._linear(states, layer.query)
        attention = "com.microsoft.MultiHeadAttention"
        attended = self._add(attention, query, key, value, num_heads=self._heads)
        states = self.norm(self._linear(attended, layer.attended), states, layer.attended_norm)
        wide = self._add("Gelu", self._linear(states, layer.widen))
        return self.norm(self._linear(wide, layer.narrow, by_row=True), states, layer.output_norm)

    def norm(self, one: str, other: str, norm: nn.LayerNorm) -> str:
        """Of their sum."""
        arguments = self._add("Add", one, other), _array(norm.weight), _array(norm.bias)
        return self._add("LayerNormalization", *arguments, epsilon=norm.eps)

    def _linear(self, states: str, *parts: nn.Linear, by_row: bool = False) -> str:
        """The engine rounds all inputs on one scale, where outliers leave the rest no precision.

        So each channel is centred, and shares its range with its weights (Xiao et al., 2023).
        After the GELU, the outliers belong to single subwords, so that is also scaled `by_row`.
        """
        add, typical = self._add, self._inputs[parts[0]]
        matrix = np.concatenate([_array(part.weight) for part in parts])
        centre = typical.mean(axis=0)
        bias = np.concatenate([_array(part.bias) for part in parts]) + matrix @ centre
        reach = np.abs(typical - centre).max(axis=0) + 1e-3
        share = np.sqrt(reach / (np.abs(matrix).max(axis=0) + 1e-4))
        rounded, scales = _rounded(matrix * share, _LARGEST_WEIGHT)
        weights = np.ascontiguousarray(rounded.T), scales
        states = add("Mul", add("Sub", states, centre), 1 / share)
        if not by_row:
            return add(_PRODUCT, states, *weights, "", bias)
        peaks = add("ReduceMax", add("Abs", states), np.array([-1], np.int64))
        peaks = add("Max", peaks, np.array(1e-12, np.float32))
        return add(
            "Add", add("Mul", add(_PRODUCT, add("Div", states, peaks), *weights), peaks), bias
        )


def _typical_inputs(network: Any, prefix: list[int], suffix: list[int]) -> Inputs:
    """What each product is given. Outliers keep to the same channels, so random subwords serve."""
    seen: dict[nn.Module, list[torch.Tensor]] = {}

    def record(part: nn.Module, given: tuple[torch.Tensor]) -> None:
        seen.setdefault(part, []).append(given[0][0])

    hooks = [
        part.register_forward_pre_hook(record)
        for layer in layers_of(network)
        for part in (layer.query, layer.key, layer.attended, layer.widen, layer.narrow)
    ]
    length = min(_PROBE_LENGTH, len(position_rows(network)) - len(prefix) - len(suffix))
    # A vocabulary lists its common subwords first, and this draws them by Zipf's law.
    size = len(network.get_input_embeddings().weight)
    probes = size ** np.random.default_rng(0).random((_PROBES, length))
    for ids in probes.astype(int).tolist():
        network(torch.tensor([prefix + ids + suffix], device=network.device))
    for hook in hooks:
        hook.remove()
    return {part: _array(torch.cat(rows)) for part, rows in seen.items()}


def _rounded(rows: np.ndarray, largest: int) -> tuple[np.ndarray, np.ndarray]:
    """Whole numbers, and each row's scale."""
    scales = np.abs(rows).max(axis=1).clip(1e-12) / largest
    return np.rint(rows / scales[:, None]).astype(np.int8), scales


def _array(tensor: torch.Tensor) -> np.ndarray:
    return tensor.detach().cpu().numpy()
