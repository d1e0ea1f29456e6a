"""Weights at half their size, for inference on a CPU, which mostly waits for them to arrive.

Sums stay in full precision. Int8 is a little faster, but it rounds the activations too, which
magnifies the noise of a different batch until batch mates change each other's replies.
"""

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
        _replace_linear_layers(network)


def _replace_linear_layers(parent: nn.Module) -> None:
    for name in [name for name, _ in parent.named_children()]:
        layer: Any = getattr(parent, name)
        if hasattr(layer, "lora_A"):
            layer.merge()
            layer = layer.base_layer
        if isinstance(layer, nn.Linear):
            setattr(parent, name, _Halved(layer.weight, layer.bias))
        elif type(layer).__name__ == "Conv1D":  # GPT-2's, which is a linear layer transposed.
            setattr(parent, name, _Halved(layer.weight.T, layer.bias))
        else:
            _replace_linear_layers(layer)
