"""A bar for each running fit on a terminal, and plain lines in a log."""

import time
from typing import Self

from rich.progress import (
    BarColumn,
    MofNCompleteColumn,
    Progress,
    TaskID,
    TextColumn,
    TimeRemainingColumn,
)

from models.training.report import Report
from orchestrator.ledger import Trial
from pa3.console import note, status

_SECONDS_BETWEEN_LINES = 60
_ENDINGS = {"finished": "finished", "stopped": "stopped early by ASHA"}


class FitProgress:
    def __init__(self) -> None:
        self._bars = Progress(
            TextColumn("{task.description}", markup=False),
            BarColumn(),
            MofNCompleteColumn(),
            TimeRemainingColumn(),
            console=status,
            transient=True,
            redirect_stdout=False,
            speed_estimate_period=600,
            disable=not status.is_terminal,
        )
        self._tasks: dict[str, TaskID] = {}
        self._last_line = time.monotonic()

    def __enter__(self) -> Self:
        self._bars.start()
        return self

    def __exit__(self, *_: object) -> None:
        if status.is_terminal:
            self._bars.stop()

    def report(self, name: str, report: Report) -> None:
        self._bars.update(self._task(name), completed=report.step, total=report.total_steps)
        line = f"{name}: step {report.step}/{report.total_steps}"
        line += "" if report.train_loss is None else f", loss {report.train_loss:.3f}"
        if report.validation:
            self._note(f"{line}, validation {report.validation}")
        elif not status.is_terminal and time.monotonic() - self._last_line > _SECONDS_BETWEEN_LINES:
            self._note(line)

    def trial(self, trial: Trial) -> None:
        if trial.status != "running":
            self._bars.remove_task(self._task(trial.name))
            self._note(f"{trial.name}: {_ENDINGS.get(trial.status) or f'failed: {trial.error}'}")
        elif trial.name in self._tasks:
            self.report(trial.name, trial.reports[-1])
        else:
            self._task(trial.name)
            self._note(f"{trial.name}: {'resuming' if trial.checkpoint else 'starting'}")

    def _task(self, name: str) -> TaskID:
        if name not in self._tasks:
            self._tasks[name] = self._bars.add_task(name, total=None)
        return self._tasks[name]

    def _note(self, line: str) -> None:
        self._last_line = time.monotonic()
        note(line)
