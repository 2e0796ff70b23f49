"""A transformer in 8 bits, on ONNX Runtime. `nn.quantize` makes its weights."""

import os
from collections.abc import Iterator

import numpy as np

from ..text.inputs import Subwords
from ..text.windows import Windows, window_blocks
from .weights import Weights


class Quantized:
    """The subwords' embeddings stay outside the graph, as the engine would copy them twice."""

    def __init__(
        self,
        weights: Weights,
        *,
        width: int,
        depth: int,
        prefix: list[int],
        suffix: list[int],
        window: int,
        context: int,
    ):
        os.environ["ORT_DISABLE_TELEMETRY"] = "1"  # its first event goes out on import
        import onnxruntime

        self.width, self._window, self._context = width, window, context
        self._depth, self._edges = depth, (len(prefix), len(suffix))
        self._prefix, self._suffix = np.array(prefix, np.int64), np.array(suffix, np.int64)
        self._embeddings = weights["embeddings"].view(np.int8).reshape(-1, width)
        self._scales = weights["scales"].view("<f4").reshape(len(self._embeddings), 1)
        onnxruntime.disable_telemetry_events()  # where another library imported it first
        options = onnxruntime.SessionOptions()
        # A pool of threads would not survive a fork, and whole Docs spread over cores better.
        options.intra_op_num_threads = 1
        # The graph is fused as far as that helps. The engine's fused LayerNorm is 8 times slower.
        options.graph_optimization_level = onnxruntime.GraphOptimizationLevel.ORT_DISABLE_ALL
        options.enable_mem_pattern = False  # it keeps a plan for each length of input
        # Else it could not free the weights that it has repacked.
        options.add_session_config_entry("session.use_device_allocator_for_initializers", "1")
        # The session keeps the bytes that it is given, so it is given no copy.
        graph = weights["graph"]
        data = graph.base if isinstance(graph.base, bytes) else graph.tobytes()
        self._session = onnxruntime.InferenceSession(data, options, ["CPUExecutionProvider"])

    def __call__(self, text: Subwords) -> np.ndarray:
        """(words, width): the state of each word's first subword."""
        row_of = text.is_first.cumsum() - 1
        states = np.empty((row_of[-1] + 1, self.width), np.float32)
        for block in self._windows(text):
            wanted = (block.kept & text.is_first[block.rows]).nonzero()[0]
            if len(wanted):
                found = self._read(text.ids[block.rows], text.depths[block.rows], wanted)
                states[row_of[block.rows[wanted]]] = found
        return states

    def _windows(self, text: Subwords) -> Iterator[Windows]:
        # One by one: numbers are rounded to the range of all that is read at once, so a window's
        # neighbours could change its entities.
        return window_blocks(text.lengths, window=self._window, context=self._context, block_size=1)

    def _read(self, ids: np.ndarray, depths: np.ndarray, wanted: np.ndarray) -> np.ndarray:
        """Each layer attends to the rows that the one before gave, and gives those that go on."""
        ids, edges = np.concatenate([self._prefix, ids, self._suffix]), self._edges
        n_layers = np.pad(np.rint(depths * self._depth), edges, constant_values=self._depth)
        n_layers = n_layers.clip(max=self._depth - 1)
        n_layers[wanted + edges[0]] = self._depth
        inputs = {
            "embedded": (self._embeddings[ids] * self._scales[ids])[None],
            "places": np.arange(len(ids), dtype=np.int64),
        }
        for layer in range(self._depth):
            inputs[f"rows_{layer}"] = rows = np.flatnonzero(n_layers > layer).astype(np.int64)
            n_layers = n_layers[rows]
        return self._session.run(None, inputs)[0][0]
