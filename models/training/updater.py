"""One optimiser step: accumulation, mixed precision, clipping and the learning rate."""

from collections.abc import Sequence
from random import Random
from typing import Any

import torch
from torch import Tensor

from models.recipe import Recipe
from models.training import precision
from models.training.batches import Batch
from models.training.objective import Objective


class Updater:
    def __init__(self, objective: Objective, total_steps: int, reply_tokens: float) -> None:
        workers = objective.workers
        self.objective, self.workers, self.total_steps = objective, workers, total_steps
        self.recipe = objective.model.card.recipe
        optim = self.recipe.optim
        # A constant divisor: the batch's own token count would give short replies more weight.
        self.scale = workers.count / (reply_tokens * optim.batch_size * optim.accumulate)
        self.synced = workers.wrap(objective)
        self.optimiser = torch.optim.AdamW(
            _parameter_groups(objective, self.recipe), betas=(0.9, 0.98), fused=True
        )
        self.dtype = precision.choose(
            self.recipe, objective.model.response.backbone.width, workers.device
        )
        self.scaler = torch.amp.GradScaler(workers.device.type, enabled=self.dtype == torch.float16)

    def step(self, number: int, batches: Sequence[Batch]) -> Tensor:
        """Take step `number`, counted from 1. Return this worker's summed reply loss."""
        # Seeding every step makes dropout the same after a resume.
        torch.manual_seed(
            Random(f"{self.recipe.seed}/{number}/{self.workers.rank}").getrandbits(63)
        )
        nats = torch.zeros((), device=self.workers.device)
        for index, batch in enumerate(batches, start=1):
            with self.workers.syncing(self.synced, now=index == len(batches)):
                with precision.computing_in(self.dtype, self.workers.device):
                    loss, reply_nats = self.synced(batch)
                self.scaler.scale(loss * self.scale).backward()
            nats += reply_nats

        for group in self.optimiser.param_groups:
            group["lr"] = group["peak_lr"] * self._schedule(number)
        self.scaler.unscale_(self.optimiser)
        torch.nn.utils.clip_grad_norm_(self.objective.parameters(), self.recipe.optim.clip)
        self.scaler.step(self.optimiser)
        self.scaler.update()
        self.optimiser.zero_grad()
        return nats

    def stateful_parts(self) -> dict[str, Any]:
        return {"objective": self.objective, "optimiser": self.optimiser, "scaler": self.scaler}

    def _schedule(self, number: int) -> float:
        warmup = max(1, round(self.recipe.optim.warmup * self.total_steps))
        remaining = (self.total_steps - number + 1) / (self.total_steps - warmup + 1)
        return min(number / warmup, remaining)


def _parameter_groups(objective: Objective, recipe: Recipe) -> list[dict[str, Any]]:
    """Each model has its own learning rate, and only matrices decay."""
    model, optim = objective.model, recipe.optim
    rates = ((model.response, optim.lr), (model.personality, recipe.personality.lr or optim.lr))
    return [
        {
            "params": [p for p in module.parameters() if (p.ndim > 1) == decays],
            "peak_lr": rate,
            "weight_decay": optim.weight_decay if decays else 0.0,
        }
        for module, rate in rates
        if module is not None
        for decays in (True, False)
    ]
