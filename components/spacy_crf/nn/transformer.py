"""A Hugging Face encoder over windows of subwords."""

import copy
import json
from functools import cached_property, partial
from typing import Any

import numpy as np
import torch
from torch import nn
from torch.utils.checkpoint import checkpoint

from ..crf.packing import ranges
from ..errors import InputError
from ..text.inputs import Subwords
from ..text.windows import Windows, window_blocks
from .cache import derived

# The most subwords whose inner states are kept at a time, which bounds the memory.
BLOCK_SIZE = 2048
# On a CPU, padding costs more than reading all but the shortest windows one by one.
_CPU_BLOCK_SIZE = 128
# oneDNN compiles and keeps a kernel for each shape, so it is shown only a few.
_LENGTH_STEP = 16


def has_bf16(device: torch.device) -> bool:
    """Emulated, it is three times as slow as float32."""
    if device.type == "cuda":
        return torch.cuda.is_bf16_supported(including_emulation=False)
    found = torch.cpu.get_capabilities()
    return device.type == "cpu" and any(found.get(name) for name in ("avx512_bf16", "amx_bf16"))


def _freeze(network: Any, n_layers: int) -> None:
    """All that lies under them too, so that autograd keeps none of their states."""
    depth = network.config.num_hidden_layers
    stacks = (each for each in network.modules() if isinstance(each, nn.ModuleList))
    layers = next((stack for stack in stacks if len(stack) == depth), None)
    if layers is None:
        raise InputError("The encoder shares its layers' weights; set `frozen_layers` to 0.")
    if n_layers > depth:
        raise InputError(f"`frozen_layers` is {n_layers}, and the encoder has only {depth}.")
    network.requires_grad_(False)
    layers[n_layers:].requires_grad_(True)


class Transformer(nn.Module):
    """Built with no weights: load them. `prefix` and `suffix` are a window's special tokens."""

    def __init__(
        self,
        *,
        config: str,
        prefix: list[int],
        suffix: list[int],
        window: int,
        context: int,
        train_embeddings: bool,
        frozen_layers: int = 0,
    ):
        from transformers import AutoConfig, AutoModel
        from transformers.initialization import no_init_weights

        super().__init__()
        described = AutoConfig.for_model(**json.loads(config))
        with no_init_weights():
            self.network = AutoModel.from_config(
                described, dtype=torch.float32, trust_remote_code=False
            )
        self.network.get_input_embeddings().requires_grad_(train_embeddings)
        if frozen_layers:
            _freeze(self.network, frozen_layers)
        self.width: int = described.hidden_size
        self._padding = getattr(described, "pad_token_id", None) or 0
        self._prefix, self._suffix = prefix, suffix
        self._window, self._context = window, context

    def forward(self, text: Subwords, bf16: bool) -> tuple[torch.Tensor]:
        """(words, width): the state of each word's first subword."""
        device = self.network.device
        bf16 = bf16 and has_bf16(device) and self._runs_in_bf16
        network, block_size = self.network, BLOCK_SIZE
        if device.type == "cpu":
            block_size = _CPU_BLOCK_SIZE
            if bf16 and not self.training:
                # Alone, because a window's neighbours could change its rounding and its entities.
                network, block_size = derived(self, self._with_bf16_weights), 1
        blocks = window_blocks(
            text.lengths, window=self._window, context=self._context, block_size=block_size
        )
        read: Any = self._read
        if self.training and len(text.ids) > BLOCK_SIZE:
            read = partial(checkpoint, read, use_reentrant=False)
        pairs = [(block, block.kept & text.is_first[block.rows]) for block in blocks]
        with torch.autocast(device.type, torch.bfloat16, enabled=bf16):
            states = torch.cat([read(network, text.ids, *pair) for pair in pairs])
        order = np.concatenate([block.rows[chosen] for block, chosen in pairs]).argsort()
        return (states.index_select(0, torch.as_tensor(order, device=device)),)

    def _read(
        self, network: Any, ids: np.ndarray, block: Windows, wanted: np.ndarray
    ) -> torch.Tensor:
        first, n_windows = len(self._prefix), len(block.lengths)
        ends = first + block.lengths
        steps = -(-(ends.max() + len(self._suffix)) // _LENGTH_STEP)
        full = first + self._window + 2 * self._context + len(self._suffix)
        inputs = np.full((n_windows, min(steps * _LENGTH_STEP, full)), self._padding)
        windows, places = np.arange(n_windows).repeat(block.lengths), ranges(first, block.lengths)
        inputs[:, :first] = self._prefix
        inputs[windows, places] = ids[block.rows]
        for offset, special in enumerate(self._suffix):
            inputs[np.arange(n_windows), ends + offset] = special
        mask = np.arange(inputs.shape[1]) < ends[:, None] + len(self._suffix)

        tensor = partial(torch.as_tensor, device=network.device, dtype=torch.long)
        states = network(input_ids=tensor(inputs), attention_mask=tensor(mask))[0]
        return states[tensor(windows[wanted]), tensor(places[wanted])].float()

    @cached_property
    def _runs_in_bf16(self) -> bool:
        """Some architectures, such as DeBERTa v1 and X-MOD, mix number types and fail in it."""
        device = self.network.device
        ids = np.zeros(1, dtype=np.int64)
        (block,) = window_blocks(ids + 1, window=self._window, context=self._context, block_size=1)
        # The trial's dropout must not change what a seed gives.
        same_random = torch.random.fork_rng([device] if device.type == "cuda" else [])
        try:
            with same_random, torch.no_grad(), torch.autocast(device.type, torch.bfloat16):
                self._read(self.network, ids, block, block.kept)
        except RuntimeError:
            return False
        return True

    def _with_bf16_weights(self) -> nn.Module:
        """Autocast alone would convert them again for every window."""
        weights = {id(weight): weight for weight in self.network.parameters()}
        for layer in self.network.modules():
            if isinstance(layer, nn.Linear):
                weights[id(layer.weight)] = nn.Parameter(layer.weight.bfloat16(), False)
        return copy.deepcopy(self.network, weights)
