"""A BiLSTM layer whose input gates are looked up, so that a batch computes them once a word."""

import numpy as np

from .. import kernels
from ..crf.packing import Packing
from .weights import Linear, Weights


class BiLSTM:
    def __init__(self, weights: Weights, name: str, input_width: int, width: int, may_round: bool):
        self._width = width
        # What each input adds to the four gates of both directions, wherever it stands.
        self.gates = Linear(weights, f"{name}.input", input_width, 8 * width, may_round)
        self._recurrent = weights[f"{name}.recurrent"].reshape(2, width, 4 * width)
        self._packed = [kernels.pack(way, may_round) for way in self._recurrent if kernels.level]

    def __call__(self, gates: np.ndarray, rows: np.ndarray, packing: Packing) -> np.ndarray:
        """The state at each place of consecutive sequences, whose inputs are `gates[rows]`."""
        states = np.empty((len(rows), 2, self._width), np.float32)
        if kernels.level:
            for backward, matrix in zip((False, True), self._packed, strict=True):
                arguments = gates, rows.astype(np.int64, copy=False), matrix, states
                kernels.run(kernels.Kernel.RECUR, *packing.walk(backward), *arguments)
        else:
            self._recur(gates.reshape(len(gates), 2, -1), rows, packing, states)
        return states.reshape(len(rows), -1)

    def _recur(
        self, table: np.ndarray, rows: np.ndarray, packing: Packing, states: np.ndarray
    ) -> None:
        """Both directions step together. A sigmoid is a scaled tanh, so one call serves all."""
        width, ways = self._width, np.arange(2)[:, None]
        places = np.array([packing.forward, packing.backward])
        scale = np.array([0.5, 0.5, 1, 0.5], np.float32).repeat(width)
        looked_up, shift = rows[places], 1 - scale
        packed = np.empty((2, len(rows), width), np.float32)
        cell = state = np.zeros((2, packing.sizes[0], width), np.float32)
        for step in packing.steps():
            gates, size = table[looked_up[:, step], ways], step.stop - step.start
            if step.start:
                gates += state[:, :size] @ self._recurrent
            gates *= scale
            np.tanh(gates, out=gates)
            gates *= scale
            gates += shift
            input_gate, forget_gate, candidate, output_gate = gates.reshape(
                2, size, 4, width
            ).transpose(2, 0, 1, 3)
            cell = forget_gate * cell[:, :size] + input_gate * candidate
            state = np.multiply(output_gate, np.tanh(cell), out=packed[:, step])
        states[places, ways] = packed
