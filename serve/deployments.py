"""The two models, each in a deployment of its own."""

import asyncio
import os
from pathlib import Path

from ray import serve

from models.messages import Task


def _use_all_cores() -> None:
    """Ray gives one thread to a replica that reserves no CPU. The two models take turns."""
    import torch

    torch.set_num_threads(min(8, os.cpu_count() or 1))


@serve.deployment(name="personality", max_ongoing_requests=1)
class PersonalityDeployment:
    def __init__(self, bundle: Path) -> None:
        from models.bot import TraitReader

        _use_all_cores()
        self.read = TraitReader(bundle)

    async def __call__(self, task: Task) -> dict[str, float]:
        return await asyncio.to_thread(self.read, task)


@serve.deployment(name="response", max_ongoing_requests=1)
class ResponseDeployment:
    def __init__(self, bundle: Path) -> None:
        from models.bot import ReplyWriter

        _use_all_cores()
        self.write = ReplyWriter(bundle)

    async def __call__(self, task: Task, trait: str | None) -> str:
        return await asyncio.to_thread(self.write, task, trait)
