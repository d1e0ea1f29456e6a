"""This process's place among the workers of a fit. A fit on its own is a team of one."""

from collections.abc import Sequence
from contextlib import AbstractContextManager, nullcontext

import torch
from torch import Tensor, nn
from torch import distributed as dist
from torch.nn.parallel import DistributedDataParallel


class Workers:
    def __init__(self, device: torch.device) -> None:
        self.device = device
        self.count = dist.get_world_size() if dist.is_initialized() else 1
        self.rank = dist.get_rank() if dist.is_initialized() else 0

    @property
    def leads(self) -> bool:
        return self.rank == 0

    def share[T](self, items: Sequence[T]) -> Sequence[T]:
        return items[self.rank :: self.count]

    def sum(self, values: Tensor) -> Tensor:
        if self.count > 1:
            values = values.to(self.device)
            dist.all_reduce(values)
        return values

    def wrap(self, module: nn.Module) -> nn.Module:
        """Average the module's gradients over the workers."""
        if self.count == 1:
            return module
        return DistributedDataParallel(module, broadcast_buffers=False)

    @staticmethod
    def syncing(module: nn.Module, now: bool) -> AbstractContextManager[None]:
        """Exchange gradients only after the last batch of a step."""
        if isinstance(module, DistributedDataParallel) and not now:
            return module.no_sync()
        return nullcontext()
