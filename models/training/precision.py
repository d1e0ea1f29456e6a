"""Mixed precision, where the hardware gains from it."""

from collections.abc import Iterator
from contextlib import ExitStack, contextmanager

import torch
from torch.nn.attention import SDPBackend, sdpa_kernel

# On a CPU, narrower networks lose more to casting than they gain from faster products.
_MIN_CPU_WIDTH = 128
_ATTENTION = {
    # The fused kernel's backward pass is several times slower in bf16.
    "cpu": [SDPBackend.MATH],
    # Without cuDNN's, which makes a new plan for every shape of batch.
    "cuda": [SDPBackend.FLASH_ATTENTION, SDPBackend.EFFICIENT_ATTENTION, SDPBackend.MATH],
}


def choose(setting: str, width: int, device: torch.device) -> torch.dtype:
    if setting != "auto":
        return torch.bfloat16 if setting == "bf16" else torch.float32
    if device.type == "cuda":
        native = torch.cuda.is_bf16_supported(including_emulation=False)
        return torch.bfloat16 if native else torch.float16
    return torch.bfloat16 if _cpu_has_bf16() and width >= _MIN_CPU_WIDTH else torch.float32


def _cpu_has_bf16() -> bool:
    return torch.cpu.get_capabilities().get("avx512_bf16", False)


@contextmanager
def computing_in(dtype: torch.dtype, device: torch.device) -> Iterator[None]:
    with ExitStack() as stack:
        if dtype != torch.float32:
            # A cast cached by a pass without gradient would cut the gradient of a later pass.
            stack.enter_context(torch.autocast(device.type, dtype, cache_enabled=False))
            if device.type == "cpu" and not _cpu_has_bf16():  # oneDNN has no such LSTM there.
                stack.enter_context(torch.backends.mkldnn.flags(enabled=False, allow_tf32=None))
            if device.type == "cuda" or torch.is_grad_enabled():
                stack.enter_context(sdpa_kernel(_ATTENTION[device.type]))
        yield
