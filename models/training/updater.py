"""One optimiser step: accumulation, mixed precision, clipping and the learning rate."""

from collections.abc import Sequence
from random import Random
from typing import Any

import torch
from torch import Tensor, nn

from models.recipe import Optim
from models.training import precision
from models.training.workers import Workers


class Loss(nn.Module):
    """Called on a batch, it gives two sums over this worker's share: to minimise, and to report."""

    workers: Workers
    optim: Optim
    seed: int
    width: int
    rates: list[tuple[nn.Module, float]]
    """Each model, with its learning rate."""


class Updater:
    def __init__(self, objective: Loss, total_steps: int, terms: float) -> None:
        """An example adds `terms` terms to the loss on average, such as its reply's tokens."""
        workers, optim = objective.workers, objective.optim
        self.objective, self.workers, self.total_steps = objective, workers, total_steps
        # A constant divisor: the batch's own token count would give short replies more weight.
        self.scale = workers.count / (terms * optim.batch_size * optim.accumulate)
        self.synced = workers.wrap(objective)
        self.optimiser = torch.optim.AdamW(
            _parameter_groups(objective), betas=(0.9, 0.98), fused=True
        )
        self.dtype = precision.choose(optim.precision, objective.width, workers.device)
        self.scaler = torch.amp.GradScaler(workers.device.type, enabled=self.dtype == torch.float16)

    def step(self, number: int, batches: Sequence[Sequence[Any]]) -> Tensor:
        """Take step `number`, counted from 1. Return this worker's summed loss."""
        # Seeding every step makes dropout the same after a resume.
        torch.manual_seed(
            Random(f"{self.objective.seed}/{number}/{self.workers.rank}").getrandbits(63)
        )
        nats = torch.zeros((), device=self.workers.device)
        for index, batch in enumerate(batches, start=1):
            with self.workers.syncing(self.synced, now=index == len(batches)):
                with precision.computing_in(self.dtype, self.workers.device):
                    loss, reported = self.synced(batch)
                self.scaler.scale(loss * self.scale).backward()
            nats += reported

        for group in self.optimiser.param_groups:
            group["lr"] = group["peak_lr"] * self._schedule(number)
        self.scaler.unscale_(self.optimiser)
        torch.nn.utils.clip_grad_norm_(self.objective.parameters(), self.objective.optim.clip)
        self.scaler.step(self.optimiser)
        self.scaler.update()
        self.optimiser.zero_grad()
        return nats

    def stateful_parts(self) -> dict[str, Any]:
        return {"objective": self.objective, "optimiser": self.optimiser, "scaler": self.scaler}

    def _schedule(self, number: int) -> float:
        warmup = max(1, round(self.objective.optim.warmup * self.total_steps))
        remaining = (self.total_steps - number + 1) / (self.total_steps - warmup + 1)
        return min(number / warmup, remaining)


def _parameter_groups(objective: Loss) -> list[dict[str, Any]]:
    """Only matrices decay."""
    return [
        {
            "params": [p for p in module.parameters() if (p.ndim > 1) == decays],
            "peak_lr": rate,
            "weight_decay": objective.optim.weight_decay if decays else 0.0,
        }
        for module, rate in objective.rates
        for decays in (True, False)
    ]
