"""A sweep's folder: the record from which it resumes, and each trial's best bundle."""

import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import datetime
from itertools import chain, count
from pathlib import Path
from typing import Any, Literal, Self

from filelock import FileLock, Timeout
from pydantic import BaseModel, ValidationError, model_validator

from corpora.errors import Pa3Error
from corpora.home import home
from models.card import migrated
from models.training.report import BUNDLE_FOLDER, CrossValidation, Report, Validation
from orchestrator import spec
from orchestrator.spec import AnySweep

FORMAT = 3
Status = Literal["running", "finished", "stopped", "failed"]


class SweepRecord(BaseModel):
    format: int = FORMAT
    sweep: dict[str, Any]
    data_fingerprint: str
    run_id: str | None = None
    ended: bool = False

    @model_validator(mode="after")
    def _migrate(self) -> Self:
        if self.format < FORMAT:
            self.format, self.sweep = FORMAT, migrated(self.sweep, self.format)
        return self


class Trial(BaseModel):
    number: int
    name: str
    row: str | None = None
    """The trial's row, in a grid."""
    changes: dict[str, Any]
    status: Status = "running"
    error: str | None = None
    run_id: str | None = None
    checkpoint: str | None = None
    """The newest one, relative to the sweep's folder."""
    reports: list[Report] = []

    @property
    def best(self) -> Validation | CrossValidation | None:
        validations = (report.validation for report in self.reports if report.validation)
        return min(validations, key=lambda validation: validation.loss, default=None)

    @property
    def score(self) -> float | None:
        """The best validation loss. A failed trial has none."""
        return self.best.loss if self.best and self.status != "failed" else None


class Ledger:
    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self.record = _read(folder / "sweep.json", SweepRecord)
        if self.record.format > FORMAT:
            raise Pa3Error(f"{folder} has format {self.record.format}; upgrade pa3 to open it")
        trials = (_read(file, Trial) for file in folder.glob("trials/*/trial.json"))
        self.trials = sorted(trials, key=lambda trial: trial.number)

    @property
    def scratch(self) -> Path:
        """Where Ray writes checkpoints. It is removed when the sweep ends."""
        return self.folder / "ray"

    def trial_folder(self, trial: Trial) -> Path:
        return self.folder / "trials" / f"{trial.number:02}"

    def bundle(self, trial: Trial) -> Path:
        return self.trial_folder(trial) / BUNDLE_FOLDER

    def save(self) -> None:
        _write(self.folder / "sweep.json", self.record)

    def save_trial(self, trial: Trial) -> None:
        if trial.number > len(self.trials):
            self.trials.append(trial)
        _write(self.trial_folder(trial) / "trial.json", trial)

    def add_report(self, trial: Trial, report: Report, checkpoint: Path | None) -> None:
        """The old checkpoint goes only once the record names the new one."""
        old = trial.checkpoint
        trial.reports.append(report.model_copy(update={"samples": []}))
        if checkpoint:
            trial.checkpoint = str(checkpoint.relative_to(self.folder))
        self.save_trial(trial)
        if checkpoint and old:
            shutil.rmtree(self.folder / old, ignore_errors=True)

    def end_trial(self, trial: Trial, status: Status, error: str | None = None) -> None:
        if trial.checkpoint:
            checkpoint = self.folder / trial.checkpoint
            if status != "failed" and not self.bundle(trial).exists():
                (checkpoint / BUNDLE_FOLDER).rename(self.bundle(trial))
            shutil.rmtree(checkpoint, ignore_errors=True)
        trial.status, trial.error, trial.checkpoint = status, error, None
        self.save_trial(trial)

    def end(self) -> None:
        self.record.ended = True
        self.save()
        shutil.rmtree(self.scratch, ignore_errors=True)


@contextmanager
def open_ledger(sweep: AnySweep, data_fingerprint: str, fresh: bool) -> Iterator[Ledger]:
    """Open the unfinished sweep with these settings and data, or else a new one."""
    record = SweepRecord(sweep=sweep.model_dump(mode="json"), data_fingerprint=data_fingerprint)
    root = home() / "sweeps"
    root.mkdir(exist_ok=True)
    with FileLock(root / ".lock"):
        folder = (None if fresh else _unfinished(root, record)) or _create(root, record)
        lock = FileLock(folder / ".lock")
        try:
            lock.acquire(timeout=0)
        except Timeout:
            raise Pa3Error(
                f"this sweep is already running as {folder.name}; pass --fresh to start another"
            ) from None
    try:
        yield Ledger(folder)
    finally:
        lock.release()


def _unfinished(root: Path, wanted: SweepRecord) -> Path | None:
    for file in sorted(root.glob(f"{wanted.sweep['name']}-*/sweep.json"), reverse=True):
        record = _read(file, SweepRecord)
        if not record.ended and record.format == FORMAT and _identity(record) == _identity(wanted):
            return file.parent
    return None


def _identity(record: SweepRecord) -> tuple[object, ...]:
    """The machines do not change a result, and the fingerprint stands for the data."""
    # Parsing fills in the settings that did not exist when the record was written.
    ignored: Any = dict.fromkeys(("resources", "data", "prepare", "share_text"), True)
    ignored["decoding"] = {"true_lengths"}  # Older records lack it, and no fit depends on it.
    return record.data_fingerprint, spec.parse(record.sweep).model_dump(exclude=ignored)


def _create(root: Path, record: SweepRecord) -> Path:
    stem = f"{record.sweep['name']}-{datetime.now():%Y%m%d-%H%M%S}"
    names = chain([stem], (f"{stem}-{n}" for n in count(2)))
    folder = next(root / name for name in names if not (root / name).exists())
    _write(folder / "sweep.json", record)
    return folder


def _read[R: BaseModel](path: Path, kind: type[R]) -> R:
    try:
        return kind.model_validate_json(path.read_bytes())
    except ValidationError:
        raise Pa3Error(f"{path} is damaged; restore it, or delete that sweep's folder") from None


def _write(path: Path, record: BaseModel) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    draft = path.with_suffix(".partial")
    draft.write_text(record.model_dump_json(indent=1), encoding="utf-8")
    draft.replace(path)
