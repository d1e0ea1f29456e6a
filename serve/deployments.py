"""The models, each kind in a deployment of its own."""

import asyncio
import os
from pathlib import Path

from ray import serve

from models.classify.panel import Panel
from models.lineup import Named
from models.messages import PersonalityRequest, Profile, Task
from serve import replica_port


class _ModelReplica:
    def __init__(self) -> None:
        import torch

        replica_port.keep_on_node_address()
        # Ray gives one thread to a replica that reserves no CPU. The models take turns.
        torch.set_num_threads(min(8, os.cpu_count() or 1))

    async def loaded(self) -> None:
        """Returns once there is a replica to run it."""


@serve.deployment(name="personality", max_ongoing_requests=1)
class PersonalityDeployment(_ModelReplica):
    def __init__(self, bundle: Path) -> None:
        from models.bot import TraitReader

        super().__init__()
        self.read = TraitReader(bundle)

    async def __call__(self, task: Task) -> dict[str, float]:
        return await asyncio.to_thread(self.read, task)


@serve.deployment(name="response", max_ongoing_requests=1)
class ResponseDeployment(_ModelReplica):
    def __init__(self, bundle: Path) -> None:
        from models.bot import ReplyWriter

        super().__init__()
        self.write = ReplyWriter(bundle)

    async def __call__(self, task: Task, trait: str | None) -> list[str]:
        return await asyncio.to_thread(self.write, task, trait)


@serve.deployment(name="classifiers", max_ongoing_requests=1)
class ClassifierDeployment(_ModelReplica):
    def __init__(self, bundles: list[Named]) -> None:
        super().__init__()
        self.panel = Panel(bundles)

    async def profiles(self, request: PersonalityRequest, speaker: str) -> list[Profile]:
        return await asyncio.to_thread(self.panel.profiles, request, speaker)

    async def choose(self, candidates: list[str], label: str) -> str:
        return await asyncio.to_thread(self.panel.choose, candidates, label)
