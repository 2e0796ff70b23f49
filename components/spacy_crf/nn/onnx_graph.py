"""Writes an ONNX graph one operator at a time."""

from typing import Any

import numpy as np
from onnx import helper, numpy_helper

# Those of ONNX Runtime 1.22. Its fused operators lie in a domain of its own.
_OPSETS, _IR_VERSION = {"": 20, "com.microsoft": 1}, 9


class Graph:
    """Values go by their names, and an array among an operator's inputs becomes a constant."""

    def __init__(self) -> None:
        self._proto = helper.make_graph([], "encoder", [], [])

    def input(self, name: str, dtype: type, *shape: int | str) -> str:
        self._proto.input.append(_declared(name, dtype, shape))
        return name

    def add(self, operator: str, *inputs: str | np.ndarray, **attributes: Any) -> Any:
        """Gives the name of its output, or a list of `num_outputs`."""
        domain, _, operator = operator.rpartition(".")
        number = len(self._proto.node)
        outputs = [f"{operator}_{number}_{i}" for i in range(attributes.get("num_outputs", 1))]
        names = [each if isinstance(each, str) else self._constant(each) for each in inputs]
        node = helper.make_node(operator, names, outputs, domain=domain, **attributes)
        self._proto.node.append(node)
        return outputs if "num_outputs" in attributes else outputs[0]

    def to_bytes(self, output: str) -> bytes:
        self._proto.output.append(_declared(output, np.float32, None))
        opsets = [helper.make_opsetid(*pair) for pair in _OPSETS.items()]
        model = helper.make_model(self._proto, opset_imports=opsets, ir_version=_IR_VERSION)
        return model.SerializeToString()

    def _constant(self, values: np.ndarray) -> str:
        name = f"constant_{len(self._proto.initializer)}"
        self._proto.initializer.append(numpy_helper.from_array(values, name))
        return name


def _declared(name: str, dtype: type, shape: tuple | None) -> Any:
    kind = helper.np_dtype_to_tensor_dtype(np.dtype(dtype))
    return helper.make_tensor_value_info(name, kind, shape)
