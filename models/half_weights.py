"""Weights at half their size, for inference on a CPU, which mostly waits for them to arrive.

Sums stay in full precision. Int8 is a little faster, but it rounds the activations too, which
magnifies the noise of a different batch until batch mates change each other's replies.
"""

from collections.abc import Callable
from typing import Any

import torch
from torch import Tensor, nn

_MIN_WIDTH = 256  # A narrower network fits in the processor's cache as it is.


class _Halved(nn.Module):
    weight = None  # T5 looks for it.

    def __init__(self, weight: Tensor, bias: Tensor | None) -> None:
        super().__init__()
        self._packed = torch.ops.quantized.linear_prepack_fp16(weight, bias)
        self._multiply = torch.ops.quantized.linear_dynamic_fp16.default._op

    def __call__(self, states: Tensor) -> Tensor:
        """Straight to the kernel: a reply calls it a thousand times."""
        return self._multiply(states, self._packed)


@torch.no_grad()
def halve(network: nn.Module, width: int) -> None:
    """It can no longer be trained or saved. Only x86 processors have the kernel."""
    is_x86 = torch.backends.quantized.engine in ("x86", "fbgemm")
    if is_x86 and width >= _MIN_WIDTH and next(network.parameters()).is_cpu:
        _replace(network, _without_adapter)
        for module in network.modules():
            if join_projections := getattr(module, "join_projections", None):
                join_projections()
        _replace(network, _halved)


def _replace(parent: nn.Module, change: Callable[[Any], nn.Module]) -> None:
    """One layer at a time, so that its old weights are freed before the next is copied."""
    for name in [name for name, _ in parent.named_children()]:
        setattr(parent, name, layer := change(getattr(parent, name)))
        _replace(layer, change)


def _without_adapter(layer: Any) -> nn.Module:
    if hasattr(layer, "lora_A"):
        layer.merge()
        return layer.base_layer
    return layer


def _halved(layer: Any) -> nn.Module:
    if type(layer).__name__ == "Conv1D":  # GPT-2's, which is a linear layer transposed.
        return _Halved(layer.weight.T, layer.bias)
    return _Halved(layer.weight, layer.bias) if isinstance(layer, nn.Linear) else layer
