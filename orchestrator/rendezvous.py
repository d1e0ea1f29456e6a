"""How a trial's workers find each other. Only they import PyTorch, which takes seconds."""

from dataclasses import dataclass
from pathlib import Path
from typing import Any

import ray
from ray import train
from ray.train.backend import Backend, BackendConfig

from orchestrator.placement import Placement


def choose(placement: Placement, file: Path) -> BackendConfig:
    # NCCL refuses two workers on one GPU.
    backend = "nccl" if placement.gpus >= 1 else "gloo"
    if placement.workers == 1 or sum(node["Alive"] for node in ray.nodes()) == 1:
        return _OneMachine(backend, str(file))
    from ray.train.torch import TorchConfig

    return TorchConfig(backend=backend)


@dataclass
class _OneMachine(BackendConfig):
    """PyTorch's usual meeting point listens on every interface, and asks DNS for its own name."""

    backend: str
    file: str

    @property
    def backend_cls(self) -> type[Backend]:
        return _MeetAtFile


class _MeetAtFile(Backend):
    share_cuda_visible_devices = True

    def on_start(self, worker_group: Any, backend_config: Any) -> None:
        if len(worker_group) > 1:
            worker_group.execute(_join, backend_config)


def _join(config: _OneMachine) -> None:
    from torch import distributed

    context = train.get_context()
    rank, size = context.get_world_rank(), context.get_world_size()
    store = distributed.FileStore(config.file, size)
    distributed.init_process_group(config.backend, store=store, rank=rank, world_size=size)
