"""Running a sweep's remaining trials under Ray Tune."""

import os
from collections.abc import Callable
from pathlib import Path
from typing import Any

import ray
from ray import tune
from ray.tune.search import Searcher

from corpora.catalog import AnyCorpus
from corpora.errors import Pa3Error, one_line
from models.training.report import Report
from orchestrator.halving import ResumableAsha
from orchestrator.ledger import Ledger, Status, Trial
from orchestrator.placement import Placement
from orchestrator.proposers import Proposer, proposer_for
from orchestrator.spec import AnySweep
from orchestrator.tracking import Tracker
from orchestrator.trial import Job, run_trial

Watcher = Callable[[Trial], None]

# A trial's driver only waits for its workers. If it held a CPU, they might never get one.
_DRIVER_RESOURCES = {"cpu": 0, "memory": 2**20}
_TUNE_SETTINGS = {
    "TUNE_DISABLE_AUTO_CALLBACK_LOGGERS": "1",  # MLflow is the record.
    "TUNE_DISABLE_STRICT_METRIC_CHECKING": "1",  # Not every report has a validation.
    "TUNE_DISABLE_SIGINT_HANDLER": "1",  # The ledger is always up to date.
}


def run_trials(
    sweep: AnySweep, corpus: AnyCorpus, placement: Placement, tracker: Tracker, watch: Watcher
) -> None:
    ledger = tracker.ledger
    proposer = proposer_for(sweep, ledger.trials)
    recorder = _Recorder(tracker, proposer, watch)
    for trial in ledger.trials:
        if trial.status == "running" and trial.reports and trial.reports[-1].last:
            recorder.end(trial, "finished")
    remaining = sweep.trial_count - sum(trial.status != "running" for trial in ledger.trials)
    if not remaining:
        return
    asha = sweep.search and sweep.search.asha
    ledger.scratch.mkdir(exist_ok=True)
    job = Job(sweep, ray.put(corpus), placement, ledger.scratch)
    own = {"cpu": placement.cpus, "gpu": placement.gpus}
    os.environ.update(_TUNE_SETTINGS)
    try:
        tune.run(
            lambda config: run_trial(config, job),
            name="tune",
            storage_path=str(ledger.scratch),
            resources_per_trial=own if placement.reuses_workers else _DRIVER_RESOURCES,
            reuse_actors=placement.reuses_workers,
            num_samples=remaining,
            max_concurrent_trials=placement.concurrent,
            search_alg=_Searcher(ledger, proposer),
            scheduler=ResumableAsha(asha, ledger.trials) if asha else None,
            callbacks=[recorder],
            raise_on_failed_trial=False,
            verbose=0,
        )
    except tune.TuneError as error:  # It wraps a fault of the driver's, such as a full disk.
        cause = one_line(error.__context__ or error)
        raise Pa3Error(f"the sweep broke off, and the same command resumes it: {cause}") from error


class _Searcher(Searcher):
    """Hands out the trials that were interrupted, then new ones."""

    def __init__(self, ledger: Ledger, proposer: Proposer) -> None:
        super().__init__()
        self.ledger, self.proposer = ledger, proposer
        self.interrupted = [trial for trial in ledger.trials if trial.status == "running"]

    def suggest(self, trial_id: str) -> dict[str, Any]:
        if self.interrupted:
            trial = self.interrupted.pop(0)
        else:
            trial = self.proposer.propose(len(self.ledger.trials) + 1)
            self.ledger.save_trial(trial)
        checkpoint = trial.checkpoint and str(self.ledger.folder / trial.checkpoint)
        return {"number": trial.number, "changes": trial.changes, "checkpoint": checkpoint}

    def on_trial_complete(self, trial_id: str, result: Any = None, error: bool = False) -> None:
        """The recorder tells the proposer."""

    def save(self, checkpoint_path: str) -> None:
        """The ledger is the only state, so Tune's snapshot is empty."""
        Path(checkpoint_path).touch()


class _Recorder(tune.Callback):
    """Writes what happens to the ledger first, and then to MLflow."""

    def __init__(self, tracker: Tracker, proposer: Proposer, watch: Watcher) -> None:
        self.ledger, self.tracker, self.proposer = tracker.ledger, tracker, proposer
        self.watch = watch

    def end(self, trial: Trial, status: Status, error: str | None = None) -> None:
        if trial.status == "running":
            self.ledger.end_trial(trial, status, error)
            self.tracker.end_trial(trial)
            self.proposer.learn(trial)
            self.watch(trial)

    def on_trial_start(self, iteration: int, trials: Any, trial: Any, **info: Any) -> None:
        self.tracker.start_trial(self._ours(trial))
        self.watch(self._ours(trial))

    def on_trial_result(
        self, iteration: int, trials: Any, trial: Any, result: dict[str, Any], **info: Any
    ) -> None:
        ours = self._ours(trial)
        if "failure" in result:
            (self.ledger.trial_folder(ours) / "error.txt").write_text(result["traceback"])
            self.end(ours, "failed", result["failure"])
            return
        report = Report.model_validate_json(result["report"])
        # A resumed trial repeats the steps that followed its checkpoint.
        if ours.status != "running" or (ours.reports and report.step <= ours.reports[-1].step):
            return
        checkpoint = result.get("checkpoint_path")
        self.ledger.add_report(ours, report, checkpoint and Path(checkpoint))
        self.tracker.report(ours, report)
        self.watch(ours)
        if report.last:
            self.end(ours, "finished")

    def on_trial_complete(self, iteration: int, trials: Any, trial: Any, **info: Any) -> None:
        self.end(self._ours(trial), "stopped")

    def on_trial_error(self, iteration: int, trials: Any, trial: Any, **info: Any) -> None:
        error = trial.get_pickled_error()
        self.end(self._ours(trial), "failed", one_line(error) if error else "its process died")

    def _ours(self, trial: Any) -> Trial:
        return self.ledger.trials[trial.config["number"] - 1]
