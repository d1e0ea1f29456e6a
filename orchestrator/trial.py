"""One trial: a Tune function that starts Ray Train workers, each running the training loop."""

import shutil
import tempfile
import traceback
import uuid
from pathlib import Path
from typing import Any, NamedTuple

import ray
from ray import train, tune
from ray.exceptions import RayActorError
from ray.train.v2.api.data_parallel_trainer import DataParallelTrainer
from ray.tune.integration.ray_train import TuneReportCallback

from corpora.errors import one_line
from orchestrator import rendezvous
from orchestrator.placement import Placement
from orchestrator.spec import Sweep


class Job(NamedTuple):
    """What all the trials of a sweep share."""

    sweep: Sweep
    corpus: ray.ObjectRef
    placement: Placement
    scratch: Path


def run_trial(config: dict[str, Any], job: Job) -> None:
    try:
        _trainer(config, job).fit()
    except Exception as error:
        cause = next(iter(getattr(error, "worker_failures", {}).values()), error)
        died = isinstance(getattr(cause, "health_check_failure", cause), RayActorError)
        failure = "a worker died, perhaps for lack of memory" if died else one_line(cause)
        tune.report({"failure": failure, "traceback": traceback.format_exc()})


def _trainer(config: dict[str, Any], job: Job) -> DataParallelTrainer:
    workers, cpus, gpus, _ = job.placement
    name = f"trial-{config['number']}-{uuid.uuid4().hex[:8]}"
    return DataParallelTrainer(
        _work,
        train_loop_config={
            "recipe": job.sweep.recipe(config["changes"]),
            "corpus": job.corpus,
            "checkpoint": config["checkpoint"],
            "scratch": str(job.scratch),
            "threads": max(1, int(cpus)),
        },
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


def _work(config: dict[str, Any]) -> None:
    import torch
    from ray.train.torch import get_device

    from models.training.loop import fit

    torch.set_num_threads(config["threads"])
    leads = train.get_context().get_world_rank() == 0
    # A stopped trial cannot clean up, so its files lie where the sweep will remove them.
    with tempfile.TemporaryDirectory(dir=config["scratch"]) as name:
        folder = Path(name)
        if config["checkpoint"]:
            shutil.copytree(config["checkpoint"], folder, dirs_exist_ok=True)
        for report in fit(config["recipe"], ray.get(config["corpus"]), folder, get_device()):
            saved = train.Checkpoint.from_directory(folder) if leads and report.validation else None
            train.report({"report": report.model_dump_json()}, checkpoint=saved)
