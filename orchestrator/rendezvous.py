"""How a trial's workers find each other when they share a machine: through a file.

PyTorch's usual meeting point listens on every interface, and asks DNS for its own name.
"""

from dataclasses import dataclass
from typing import Any

from ray import train
from ray.train.backend import Backend
from ray.train.torch import TorchConfig
from torch import distributed


@dataclass
class OneMachineConfig(TorchConfig):
    file: str = ""

    @property
    def backend_cls(self) -> type[Backend]:
        return _MeetAtFile


class _MeetAtFile(Backend):
    share_cuda_visible_devices = True

    def on_start(self, worker_group: Any, backend_config: Any) -> None:
        if len(worker_group) > 1:
            worker_group.execute(_join, backend_config)


def _join(config: OneMachineConfig) -> None:
    context = train.get_context()
    rank, size = context.get_world_rank(), context.get_world_size()
    store = distributed.FileStore(config.file, size)
    distributed.init_process_group(config.backend, store=store, rank=rank, world_size=size)
