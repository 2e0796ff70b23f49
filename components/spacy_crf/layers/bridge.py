"""The one bridge between thinc and torch.

thinc's own shim leaves a module in train mode, loads pickles and never averages torch weights.
"""

import copy
import functools
import multiprocessing
import os
from collections.abc import Callable
from pathlib import Path
from typing import Any

import numpy as np
import srsly
import torch
from thinc.api import Model, Optimizer, Shim, get_torch_default_device

from ..nn.cache import forget_derived

FORMAT_VERSION = 1


def check_format(version: int) -> None:
    if version > FORMAT_VERSION:
        raise ValueError(
            f"This pipeline is saved in spacy-crf format {version}, and the installed spacy-crf "
            f"reads formats up to {FORMAT_VERSION}. Upgrade spacy-crf to load it."
        )


@functools.cache
def _survive_forks() -> None:
    # A forked worker of `nlp.pipe(n_process=...)` hangs on the thread pool that it inherits.
    if hasattr(os, "register_at_fork"):
        os.register_at_fork(after_in_child=lambda: torch.set_num_threads(1))


def _trainable(module: torch.nn.Module) -> list[torch.nn.Parameter]:
    return [weight for weight in module.parameters() if weight.requires_grad]


class TorchBridge(Shim):
    """Holds a module that predicts and is saved, and a copy of it that trains.

    The first follows the second, as a moving average if the optimizer has `use_averages`.
    Neither ever changes mode, so threads can predict at once.
    """

    def __init__(self, module_class: Callable[..., torch.nn.Module], rate_scale: float = 1.0):
        super().__init__(None)
        _survive_forks()
        self._rate_scale = rate_scale
        self._module_class = module_class
        self._trainee: Any = None
        self._optimizer: Any = None
        self._updates = 0
        self.device = torch.device("cpu")

    def __setstate__(self, state: dict[str, Any]) -> None:
        self.__dict__.update(state)
        _survive_forks()
        # Set while a spawned worker of `nlp.pipe(n_process=...)` reads its arguments.
        if getattr(multiprocessing.current_process(), "_inheriting", False):
            torch.set_num_threads(1)

    def build(self, **arguments: Any) -> None:
        self.cfg = arguments
        self.device = get_torch_default_device()
        self._model = self._module_class(**arguments).to(self.device).eval()
        self._trainee, self._optimizer, self._updates = None, None, 0
        self.weights_changed()

    def weights_changed(self) -> None:
        forget_derived(self.module)

    @property
    def is_built(self) -> bool:
        return self._model is not None

    @property
    def module(self) -> Any:
        if self._model is None:
            raise ValueError("The model has no weights: call nlp.initialize() or load a pipeline.")
        return self._model

    def __call__(self, inputs: tuple, is_train: bool) -> tuple[list[torch.Tensor], Callable]:
        """Give the module's outputs, and a callback that takes the gradient of each."""
        if not is_train:
            with torch.inference_mode():
                return list(self.module(*inputs)), lambda gradients: None
        self._start_training()
        with torch.enable_grad():
            outputs = self._trainee(*inputs)

        def backprop(gradients: list[torch.Tensor]) -> None:
            live = [i for i, output in enumerate(outputs) if output.requires_grad]
            torch.autograd.backward(
                [outputs[i] for i in live], [gradients[i].to(outputs[i]) for i in live]
            )

        return [output.detach() for output in outputs], backprop

    def _start_training(self) -> None:
        if self._trainee is None:
            frozen = {id(w): w for w in self.module.parameters() if not w.requires_grad}
            self._trainee = copy.deepcopy(self.module, frozen).train()
            self._optimizer = torch.optim.Adam(_trainable(self._trainee), fused=True)

    def training_state(self) -> dict[str, Any] | None:
        """What `to_bytes` leaves out: the weights before averaging, and Adam's moments."""
        if self._trainee is None:
            return None
        weights = [weight.detach() for weight in _trainable(self._trainee)]
        return {"weights": weights, "adam": self._optimizer.state_dict(), "updates": self._updates}

    def resume_training(self, state: dict[str, Any] | None) -> None:
        if state is not None:
            self._start_training()
            for weight, saved in zip(_trainable(self._trainee), state["weights"], strict=True):
                weight.data.copy_(saved)
            self._optimizer.load_state_dict(state["adam"])
            self._updates = state["updates"]

    def finish_update(self, optimizer: Optimizer) -> None:
        """Step torch's fused Adam, with the settings that thinc's optimizer has now."""
        weights = [] if self._trainee is None else _trainable(self._trainee)
        if all(weight.grad is None for weight in weights):
            return
        self._optimizer.param_groups[0].update(
            lr=float(optimizer.learn_rate * self._rate_scale),
            betas=(optimizer.b1, optimizer.b2),
            eps=optimizer.eps,
            weight_decay=optimizer.L2,
            decoupled_weight_decay=optimizer.L2_is_weight_decay,
        )
        if optimizer.grad_clip:
            torch.nn.utils.clip_grad_norm_(weights, optimizer.grad_clip)
        self._optimizer.step()
        self._optimizer.zero_grad()

        self._updates += 1
        # thinc's own rate of averaging.
        share = 1.0 if optimizer.averages is None else max(9 / (10 + self._updates), 1e-4)
        with torch.no_grad():
            for average, weight in zip(_trainable(self.module), weights, strict=True):
                average.lerp_(weight, share)
        self.weights_changed()

    def to_device(self, device_type: str, device_id: int) -> None:
        if self.is_built:
            self.device = torch.device("cpu" if device_type == "cpu" else f"cuda:{device_id}")
            self.module.to(self.device)
            self._trainee = self._optimizer = None
            self.weights_changed()

    def to_bytes(self) -> bytes:
        state = None
        if self.is_built:
            state = {
                name: tensor.cpu().numpy().astype("<f4", copy=False).ravel().view(np.uint8).data
                for name, tensor in self.module.state_dict().items()
            }
        return srsly.msgpack_dumps({"format": FORMAT_VERSION, "args": self.cfg, "state": state})

    def from_bytes(self, data: bytes | dict[str, Any]) -> "TorchBridge":
        """Also takes, and empties, what `load_weights` has unpacked."""
        saved = data if isinstance(data, dict) else srsly.msgpack_loads(data)
        check_format(saved["format"])
        if saved["state"] is not None:
            self.build(**saved["args"])
            for name, tensor in self.module.state_dict().items():
                staged = tensor.cpu()
                staged.numpy()[...] = np.frombuffer(saved["state"].pop(name), "<f4").reshape(
                    tensor.shape
                )
                tensor.copy_(staged)
        return self


def load_weights(model: Model, path: Path) -> None:
    """As `model.from_disk`, which would hold a transformer in memory four times and not twice."""
    saved = srsly.msgpack_loads(path.read_bytes())
    for node, shims in zip(model.walk(), saved["shims"], strict=False):  # `from_dict` checks
        for place, shim in enumerate(node.shims[: len(shims)]):
            if isinstance(shim, TorchBridge):
                shims[place] = srsly.msgpack_loads(shims[place])
    model.from_dict(saved)
