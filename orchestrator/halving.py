"""Tune's ASHA scheduler, with rungs that survive a resume."""

from types import SimpleNamespace
from typing import Any

from ray.tune.schedulers import ASHAScheduler

from models.training.report import Report, Validation
from orchestrator.ledger import Trial
from orchestrator.spec import Asha

_NO_LAST_RUNG = 10**6  # A fit ends by its own recipe.


class ResumableAsha(ASHAScheduler):
    """Knows a trial by its number in the sweep; Tune's own ids change on a resume."""

    def __init__(self, settings: Asha, earlier: list[Trial]) -> None:
        super().__init__(
            time_attr="epoch",
            metric="best",
            mode="min",
            max_t=_NO_LAST_RUNG,
            grace_period=settings.grace_epochs,  # type: ignore[arg-type]
            reduction_factor=settings.reduction,
        )
        for trial in earlier:
            if trial.status != "failed":
                for report in trial.reports:
                    self.decide(trial.number, report)

    def decide(self, number: int, report: Report) -> str:
        if not isinstance(report.validation, Validation):
            return self.CONTINUE
        unused: Any = None
        trial: Any = SimpleNamespace(trial_id=number)
        super().on_trial_add(unused, trial)
        result = {"epoch": report.epoch, "best": report.validation.best_bits_per_byte}
        decision = super().on_trial_result(unused, trial, result)
        return self.CONTINUE if report.last else decision

    def on_trial_result(self, tune_controller: Any, trial: Any, result: dict[str, Any]) -> str:
        if "report" not in result:
            return self.CONTINUE
        return self.decide(trial.config["number"], Report.model_validate_json(result["report"]))
