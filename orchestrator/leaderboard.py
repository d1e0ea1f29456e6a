"""A sweep's result."""

from collections import defaultdict
from statistics import fmean, stdev
from typing import Any

from orchestrator.ledger import Ledger, Trial
from orchestrator.registry import CHAMPION, Registration
from orchestrator.spec import Sweep


def ranked(trials: list[Trial]) -> list[Trial]:
    """The best first, and failures last."""
    return sorted(trials, key=lambda trial: (trial.score is None, trial.score or 0))


def summarise(
    sweep: Sweep, ledger: Ledger, winner: Trial | None, registration: Registration | None
) -> dict[str, Any]:
    """A sweep of controls and oracles has no winner, and registers nothing."""
    trials = ranked(ledger.trials)
    best = winner or trials[0]
    return {
        "sweep": ledger.folder.name,
        "run_id": ledger.record.run_id,
        "bits_per_byte": best.score,
        "bundle": str(ledger.bundle(best)),
        "model": registration and f"{registration.name}@{registration.version}",
        "champion": registration and _champion(registration),
        "trials": [
            {
                **trial.model_dump(include={"number", "name", "changes", "status", "error"}),
                "role": None if trial.error else sweep.recipe(trial.changes).role,
                "bits_per_byte": trial.score,
                "epochs": trial.reports[-1].epoch if trial.reports else 0,
                "trait_usage": trial.best.trait_usage if trial.best else {},
            }
            for trial in trials
        ],
        "rows": _rows(trials),
    }


def _champion(registration: Registration) -> dict[str, Any]:
    return {
        "model": f"{registration.name}@{CHAMPION}",
        "version": registration.champion_version,
        "bits_per_byte": registration.champion_bits_per_byte,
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
