"""A sweep's result."""

from collections import defaultdict
from statistics import fmean, stdev
from typing import Any

from models.training.report import CrossValidation, Validation
from orchestrator.ledger import Ledger, Trial
from orchestrator.registry import CHAMPION, Registration
from orchestrator.spec import AnySweep, Sweep


def ranked(trials: list[Trial]) -> list[Trial]:
    """The best first, and failures last."""
    return sorted(trials, key=lambda trial: (trial.score is None, trial.score or 0))


def summarise(
    sweep: AnySweep, ledger: Ledger, winner: Trial | None, registration: Registration | None
) -> dict[str, Any]:
    """A sweep of controls and oracles has no winner, and registers nothing."""
    trials = ranked(ledger.trials)
    best = winner or trials[0]
    loss = "bits_per_byte" if isinstance(sweep, Sweep) else "validation_log_loss"
    return {
        "sweep": ledger.folder.name,
        "run_id": ledger.record.run_id,
        loss: best.score,
        "bundle": str(ledger.bundle(best)),
        "model": registration and f"{registration.name}@{registration.version}",
        "champion": registration and _champion(registration, loss),
        "trials": [
            {
                **trial.model_dump(include={"number", "name", "changes", "status", "error"}),
                "role": None if trial.error else sweep.recipe(trial.changes).role,
                loss: trial.score,
                **_details(sweep, trial, trial is best),
            }
            for trial in trials
        ],
        "rows": _rows(trials),
    }


def _details(sweep: AnySweep, trial: Trial, won: bool) -> dict[str, Any]:
    best = trial.best
    if isinstance(sweep, Sweep):
        usage = best.trait_usage if isinstance(best, Validation) else {}
        return {"epochs": trial.reports[-1].epoch if trial.reports else 0, "trait_usage": usage}
    if not isinstance(best, CrossValidation):
        return {"validation_accuracy": None, "accuracy": None}
    # The best of a search's test scores would be a choice made on test data.
    accuracy = best.accuracy if won or not sweep.search else None
    return {"validation_accuracy": best.validation_accuracy, "accuracy": accuracy}


def _champion(registration: Registration, loss: str) -> dict[str, Any]:
    return {
        "model": f"{registration.name}@{CHAMPION}",
        "version": registration.champion_version,
        loss: registration.champion_loss,
        "from_this_sweep": registration.champion_version == registration.version,
    }


def _rows(trials: list[Trial]) -> list[dict[str, Any]]:
    """A grid's rows, each over its seeds."""
    scores = defaultdict(list)
    for trial in trials:
        if trial.row and trial.score is not None:
            scores[trial.row].append(trial.score)
    return [
        {
            "row": row,
            "seeds": len(values),
            "mean": fmean(values),
            "sd": stdev(values) if len(values) > 1 else None,
        }
        for row, values in sorted(scores.items(), key=lambda item: fmean(item[1]))
    ]
