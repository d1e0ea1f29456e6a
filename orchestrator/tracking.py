"""A sweep in MLflow: a parent run, and a child for each trial. Only the driver writes."""

import time
from contextlib import suppress

from corpora.catalog import AnyCorpus
from corpora.errors import Pa3Error
from models.training.report import Report
from orchestrator import interrupts, store
from orchestrator.ledger import Ledger, Trial
from orchestrator.provenance import code_version
from orchestrator.registry import model_name
from orchestrator.relevance import relevant
from orchestrator.spec import AnySweep

_MLFLOW_STATUS = {"finished": "FINISHED", "stopped": "KILLED", "failed": "FAILED"}


class Tracker:
    @interrupts.deferred()
    def __init__(self, sweep: AnySweep, corpus: AnyCorpus, ledger: Ledger) -> None:
        self.client = store.connect()
        self.sweep, self.ledger = sweep, ledger
        self.shows_text = store.may_hold_text(corpus.public, sweep.share_text)
        self.experiment = store.experiment(self.client, model_name(corpus))
        self.tags = {"data_fingerprint": corpus.fingerprint(), "code_version": code_version()}
        self.run_id = self._open_run(ledger.record.run_id, ledger.folder.name, {})
        ledger.record.run_id = self.run_id
        ledger.save()
        self.client.log_dict(self.run_id, sweep.model_dump(mode="json"), "sweep.json")
        for trial in ledger.trials:
            if trial.status != "running":  # The driver may have died before it told MLflow.
                self.end_trial(trial)

    @interrupts.deferred()
    def start_trial(self, trial: Trial) -> None:
        from mlflow.entities import Param

        known = trial.run_id
        tags = {"mlflow.parentRunId": self.run_id}
        trial.run_id = self._open_run(known, trial.name, tags)
        self.ledger.save_trial(trial)
        self.client.set_tag(trial.run_id, "outcome", "running")
        if trial.run_id != known:
            with suppress(Pa3Error):  # Settings that clash fail the trial, and not the sweep.
                settings = relevant(self.sweep.recipe(trial.changes))
                params = [Param(key, str(value)) for key, value in settings.items()]
                self.client.log_batch(trial.run_id, params=params)

    @interrupts.deferred()
    def report(self, trial: Trial, report: Report) -> None:
        from mlflow.entities import Metric

        assert trial.run_id
        values = report.validation.metrics() if report.validation else {}
        if report.train_loss is not None:
            values |= {"train_loss": report.train_loss, "epoch": report.epoch}
        now = int(time.time() * 1000)
        metrics = [Metric(key, value, now, report.step) for key, value in values.items()]
        self.client.log_batch(trial.run_id, metrics=metrics)
        if report.samples and self.shows_text:
            self.client.log_dict(
                trial.run_id, report.model_dump(include={"samples"}), "samples.json"
            )

    @interrupts.deferred()
    def end_trial(self, trial: Trial) -> None:
        if trial.run_id and self.client.get_run(trial.run_id).info.status == "RUNNING":
            interrupted = trial.status == "running"
            self.client.set_tag(
                trial.run_id, "outcome", "interrupted" if interrupted else trial.status
            )
            if trial.error:
                self.client.set_tag(trial.run_id, "error", trial.error[:1000])
            self.client.set_terminated(trial.run_id, _MLFLOW_STATUS.get(trial.status, "KILLED"))

    @interrupts.deferred()
    def record_winner(self, trial: Trial) -> None:
        assert trial.best
        self.client.set_tag(self.run_id, "winner", trial.name)
        self.client.log_metric(self.run_id, f"best_{trial.best.loss_name}", trial.best.loss)

    @interrupts.deferred()
    def end(self, status: str) -> None:
        for trial in self.ledger.trials:
            if trial.status == "running":
                self.end_trial(trial)
        self.client.set_terminated(self.run_id, status)

    def _open_run(self, run_id: str | None, name: str, tags: dict[str, str]) -> str:
        if run_id is None:
            run = self.client.create_run(self.experiment, run_name=name, tags=self.tags | tags)
            return run.info.run_id
        self.client.restore_run(run_id)
        self.client.update_run(run_id, status="RUNNING")
        return run_id
