"""A frozen model's matrix products in 8-bit integers, which an x86 processor does about twice as fast."""

import platform
from collections.abc import Sequence
from typing import Any

import numpy as np
import torch

from clsi.compiled import kernel

_ZERO = 128  # the byte that stands for 0
_WEIGHT_LEVELS = 63  # without VNNI, two products are summed in 16 bits, which leaves a weight only 7


def suits(model: Any) -> bool:
    x86 = platform.machine().lower() in ("x86_64", "amd64")
    return x86 and model.device.type == "cpu" and torch.backends.mkldnn.is_available()


def quantise(model: Any, sample: Sequence[int], fewest_tokens: int) -> None:
    """Replace the linear layers that the `sample` of tokens passes through."""
    inputs: dict[torch.nn.Module, torch.Tensor] = {}
    hooks = [
        layer.register_forward_pre_hook(lambda layer, given: inputs.update({layer: given[0]}))
        for layer in model.modules()
        if type(layer) is torch.nn.Linear
    ]
    with torch.no_grad():
        model(input_ids=torch.tensor([sample]))
    for hook in hooks:
        hook.remove()
    for parent in list(model.modules()):
        for name, layer in parent.named_children():
            if layer in inputs and inputs[layer].shape[:-1] == (1, len(sample)):
                setattr(parent, name, Int8Linear(layer, inputs[layer][0], fewest_tokens))


class Int8Linear(torch.nn.Module):
    """Each token is rounded on a scale of its own, so its result does not depend on the rest of the batch.

    A few features are huge in every token, and would leave the others no precision. So each feature's mean in
    the `sample` moves into the bias, and part of its spread into the weights.
    """

    def __init__(self, layer: torch.nn.Linear, sample: torch.Tensor, fewest_tokens: int) -> None:
        super().__init__()
        self.exact, self.weight, self.fewest_tokens = layer, layer.weight, fewest_tokens
        spreads, means = torch.std_mean(sample, dim=0)
        spreads = (
            spreads.clamp_min(spreads.median() + 1e-6) / (layer.weight.abs().amax(dim=0) + 1e-6)
        ).sqrt()
        self.means, self.factors, self.bias = means.numpy(), (1 / spreads).numpy(), layer(means)
        weights = layer.weight * spreads
        self.scales = weights.abs().amax(dim=1) / _WEIGHT_LEVELS + 1e-12
        self.zeros = torch.zeros(layer.out_features, dtype=torch.long)
        rounded = weights.div_(self.scales[:, None]).round_().to(torch.int8)
        self.packed = torch.ops.onednn.qlinear_prepack(rounded, None)

    def forward(self, inputs: torch.Tensor) -> torch.Tensor:
        """`inputs` are (texts, tokens, features)."""
        if inputs.shape[1] < self.fewest_tokens:
            return self.exact(inputs)
        rows = inputs.reshape(-1, inputs.shape[-1]).contiguous()
        rounded, steps = torch.empty(rows.shape, dtype=torch.uint8), torch.empty(len(rows))
        _round(rows.numpy(), self.means, self.factors, rounded.numpy(), steps.numpy())
        operands = rounded, 1.0, _ZERO, self.packed, self.scales, self.zeros
        sums = torch.ops.onednn.qlinear_pointwise(*operands, None, 1.0, 0, torch.float32, "none", [], "")
        return torch.addcmul(self.bias, sums, steps[:, None], out=sums).reshape(*inputs.shape[:-1], -1)


@kernel
def _round(
    rows: np.ndarray, means: np.ndarray, factors: np.ndarray, rounded: np.ndarray, steps: np.ndarray
) -> None:
    for row in range(len(rows)):
        largest = np.int32(1 << 23)  # as a float's bits, whose maximum vectorises
        for feature in range(len(means)):
            size = np.float32(abs((rows[row, feature] - means[feature]) * factors[feature]))
            largest = max(largest, size.view(np.int32))
        steps[row] = np.int32(largest).view(np.float32) / (_ZERO - 1) + 1e-12
        levels = np.float32(1) / steps[row]
        for feature in range(len(means)):
            level = (rows[row, feature] - means[feature]) * factors[feature] * levels
            rounded[row, feature] = np.int32(level + np.float32(_ZERO + 0.5))
