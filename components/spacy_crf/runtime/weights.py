import numpy as np

from .. import kernels

# By the names of the torch module's state. Saved weights are flat, so a reader gives the shape.
Weights = dict[str, np.ndarray]


class Linear:
    def __init__(
        self, weights: Weights, name: str, n_inputs: int, n_outputs: int, may_round: bool = False
    ):
        self._n_inputs = n_inputs
        matrix = weights[f"{name}.weight"].reshape(n_outputs, n_inputs).T
        self._bias = weights.get(f"{name}.bias", np.zeros(n_outputs, np.float32)).reshape(n_outputs)
        self.matrix = kernels.pack(matrix, may_round) if kernels.level else matrix

    def __call__(self, inputs: np.ndarray, rows: np.ndarray | None = None) -> np.ndarray:
        """Of all the inputs, or of these rows, which are then not copied first."""
        if not kernels.level:
            result = (inputs if rows is None else inputs[rows]) @ self.matrix
            return np.add(result, self._bias, out=result)
        if inputs.shape[1] != self._n_inputs:
            raise ValueError(f"Rows of width {inputs.shape[1]} do not fit the model's weights.")
        inputs = np.ascontiguousarray(inputs, np.float32)
        rows = np.arange(len(inputs), dtype=np.int64) if rows is None else rows
        result = np.empty((len(rows), len(self._bias)), np.float32)
        rows = np.ascontiguousarray(rows, np.int64)
        kernels.run(kernels.Kernel.PRODUCT, inputs, rows, self.matrix, self._bias, result)
        return result
