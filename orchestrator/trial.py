"""One trial: a Tune function that starts Ray Train workers, or a task for each fold.

A short trial trains in the Tune worker itself, which then takes the next one.
"""

import gc
import shutil
import tempfile
import traceback
import uuid
from collections.abc import Iterator
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple

import ray
from ray import train, tune
from ray.exceptions import OutOfMemoryError, RayActorError, RayTaskError, WorkerCrashedError
from ray.train.v2.api.data_parallel_trainer import DataParallelTrainer
from ray.tune.integration.ray_train import TuneReportCallback

from corpora.errors import one_line
from models.classify.recipe import ClassifyRecipe
from models.training.report import Report
from orchestrator import fold_tasks, rendezvous
from orchestrator.placement import Placement
from orchestrator.spec import AnySweep, ClassifySweep

_DEATHS = (OutOfMemoryError, RayActorError, WorkerCrashedError)


class Job(NamedTuple):
    """What all the trials of a sweep share."""

    sweep: AnySweep
    corpus: ray.ObjectRef
    placement: Placement
    scratch: Path


def run_trial(config: dict[str, Any], job: Job) -> None:
    try:
        if isinstance(job.sweep, ClassifySweep):
            _cross_validate(job.sweep.recipe(config["changes"]), config["number"], job)
        elif job.placement.reuses_workers:
            _fit_here(config, job)
        else:
            _trainer(config, job).fit()
    except Exception as error:
        cause = next(iter(getattr(error, "worker_failures", {}).values()), error)
        cause = cause.cause if isinstance(cause, RayTaskError) else cause
        died = isinstance(getattr(cause, "health_check_failure", cause), _DEATHS)
        failure = "a worker died, perhaps for lack of memory" if died else one_line(cause)
        tune.report({"failure": failure, "traceback": traceback.format_exc()})


def _cross_validate(recipe: ClassifyRecipe, number: int, job: Job) -> None:
    from models.classify import crossval

    folder = job.scratch / f"trial-{number}"
    schedule = partial(fold_tasks.run, recipe, job.placement, job.sweep.resources.cpus or 1)
    for report in crossval.fit(recipe, ray.get(job.corpus), folder, schedule):
        kept = str(folder) if report.last else None
        tune.report({"report": report.model_dump_json(), "checkpoint_path": kept})


def _fit_here(config: dict[str, Any], job: Job) -> None:
    from models.parts import default_device

    gc.collect()  # The last trial's model.
    for report, folder in _fit(_order(config, job), default_device()):
        kept = job.scratch / _unique_name(config) if report.validation else None
        path = kept and str(shutil.copytree(folder, kept))
        tune.report({"report": report.model_dump_json(), "checkpoint_path": path})


def _trainer(config: dict[str, Any], job: Job) -> DataParallelTrainer:
    workers, cpus, gpus, *_ = job.placement
    name = _unique_name(config)
    return DataParallelTrainer(
        _work,
        train_loop_config=_order(config, job),
        backend_config=rendezvous.choose(job.placement, job.scratch / f"{name}.meeting"),
        scaling_config=train.ScalingConfig(
            num_workers=workers, use_gpu=gpus > 0, resources_per_worker={"CPU": cpus, "GPU": gpus}
        ),
        run_config=train.RunConfig(
            name=name,
            storage_path=str(job.scratch),
            callbacks=[TuneReportCallback()],  # type: ignore[list-item]
        ),
    )


def _unique_name(config: dict[str, Any]) -> str:
    return f"trial-{config['number']}-{uuid.uuid4().hex[:8]}"


def _order(config: dict[str, Any], job: Job) -> dict[str, Any]:
    return {
        "recipe": job.sweep.recipe(config["changes"]),
        "corpus": job.corpus,
        "checkpoint": config["checkpoint"],
        "scratch": str(job.scratch),
        "threads": max(1, int(job.placement.cpus)),
    }


def _work(order: dict[str, Any]) -> None:
    from ray.train.torch import get_device

    leads = train.get_context().get_world_rank() == 0
    for report, folder in _fit(order, get_device()):
        saved = train.Checkpoint.from_directory(folder) if leads and report.validation else None
        train.report({"report": report.model_dump_json()}, checkpoint=saved)


def _fit(order: dict[str, Any], device: Any) -> Iterator[tuple[Report, Path]]:
    """Yield each report, with the folder that holds its checkpoint."""
    import torch

    from models.training.loop import fit

    torch.set_num_threads(order["threads"])
    # A stopped trial cannot clean up, so its files lie where the sweep will remove them.
    with tempfile.TemporaryDirectory(dir=order["scratch"]) as name:
        folder = Path(name)
        if order["checkpoint"]:
            shutil.copytree(order["checkpoint"], folder, dirs_exist_ok=True)
        for report in fit(order["recipe"], ray.get(order["corpus"]), folder, device):
            yield report, folder
