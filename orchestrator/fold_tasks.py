"""A classifier's folds as Ray tasks, which share one copy of its features."""

from collections.abc import Callable, Iterator, Sequence
from typing import Any

import ray
from threadpoolctl import threadpool_limits

from models.classify.recipe import ClassifyRecipe
from orchestrator.placement import Placement


def run(
    recipe: ClassifyRecipe,
    placement: Placement,
    fold_cpus: float,
    prepare: Callable[[], Any],
    jobs: Sequence[Callable[[Any], None]],
) -> Iterator[None]:
    """Only a task that runs a network asks for a GPU."""

    def start(cpus: float, runs_network: bool, *call: Any) -> Any:
        task = _work.options(num_cpus=cpus, num_gpus=placement.gpus * runs_network)
        return task.remote(max(1, int(cpus)), runs_network, *call)

    is_network = recipe.classifier.is_network
    examples = start(placement.cpus, bool(recipe.checkpoints) and not is_network, prepare)
    running = [start(fold_cpus, is_network, job, examples) for job in jobs]
    while running:
        (ended,), running = ray.wait(running)
        yield ray.get(ended)


@ray.remote(scheduling_strategy="DEFAULT")  # Outside the trial's own group, which holds no CPU.
def _work(threads: int, runs_network: bool, function: Callable[..., Any], *arguments: Any) -> Any:
    """Ray reuses its processes, so each task sets its own threads."""
    if runs_network:
        import torch

        torch.set_num_threads(threads)
    with threadpool_limits(threads):
        return function(*arguments)
