"""Large matrix products through oneDNN.

torch gives float32 products to MKL, which leaves AVX-512 unused on AMD processors and is then
half as fast. oneDNN compiles and keeps a kernel for each shape, so it is shown only a few.
"""

from typing import Any

import torch

_ROWS, _MOST_ROWS = 64, 768
_WORTH_IT = 4_000_000  # multiplications
_USE_ONEDNN = torch.backends.cpu.get_cpu_capability() == "AVX512" and hasattr(
    torch.ops.mkldnn, "_linear_pointwise"
)


def linear(inputs: torch.Tensor, weight: torch.Tensor) -> torch.Tensor:
    """`inputs @ weight.T`, as a new tensor."""
    if not _suits_onednn(inputs, weight.numel()):
        return inputs @ weight.T
    return _Linear.apply(inputs, weight) if torch.is_grad_enabled() else _product(inputs, weight)


def summed_outer(left: torch.Tensor, right: torch.Tensor) -> torch.Tensor:
    """`left.T @ right`, with no gradient."""
    if not _suits_onednn(left, left.shape[1] * right.shape[1]):
        return left.T @ right
    cut = len(left) // _ROWS * _ROWS
    return _onednn(left[:cut].T, right[:cut].T).addmm_(left[cut:].T, right[cut:])


def _suits_onednn(inputs: torch.Tensor, work_per_row: int) -> bool:
    return (
        _USE_ONEDNN
        and len(inputs) >= _ROWS
        and len(inputs) * work_per_row >= _WORTH_IT
        and inputs.is_cpu
        and inputs.dtype == torch.float32
    )


def _onednn(inputs: torch.Tensor, weight: torch.Tensor) -> torch.Tensor:
    # Any other layout gets a slow reference kernel.
    dense = weight if weight.T.is_contiguous() else weight.contiguous()
    return torch.ops.mkldnn._linear_pointwise(inputs, dense, None, "none", [], "")


def _product(inputs: torch.Tensor, weight: torch.Tensor) -> torch.Tensor:
    result = inputs.new_empty(len(inputs), len(weight))
    for part, target in zip(inputs.split(_MOST_ROWS), result.split(_MOST_ROWS), strict=True):
        if len(part) < _ROWS:
            torch.mm(part, weight.T, out=target)
            continue
        missing = -len(part) % _ROWS
        padded = torch.nn.functional.pad(part, (0, 0, 0, missing)) if missing else part
        target.copy_(_onednn(padded, weight)[: len(part)])
    return result


class _Linear(torch.autograd.Function):
    @staticmethod
    def forward(context: Any, inputs: torch.Tensor, weight: torch.Tensor) -> torch.Tensor:
        context.save_for_backward(inputs, weight)
        return _product(inputs, weight)

    @staticmethod
    def backward(context: Any, gradient: torch.Tensor) -> tuple:  # type: ignore[override]
        inputs, weight = context.saved_tensors
        d_inputs = _product(gradient, weight.T) if context.needs_input_grad[0] else None
        return d_inputs, summed_outer(gradient, inputs)
