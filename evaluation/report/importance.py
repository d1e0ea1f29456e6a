"""Which settings explain the spread of the validation scores."""

import warnings
from collections.abc import Sequence
from typing import Any

import optuna
from optuna.distributions import BaseDistribution, CategoricalDistribution, FloatDistribution
from pydantic import BaseModel

from evaluation.report.fits import Fit
from evaluation.report.table import Table

_MIN_FITS = 4


def importance(fits: Sequence[Fit]) -> Table:
    settings = [_settings(fit) for fit in fits]
    values = {key: list(dict.fromkeys(one[key] for one in settings)) for key in settings[0]}
    space = {key: _distribution(seen) for key, seen in values.items() if len(seen) > 1}
    shares: dict[str, float] = {}
    if space and len({fit.validation for fit in fits}) >= _MIN_FITS:
        optuna.logging.set_verbosity(optuna.logging.ERROR)
        study = optuna.create_study()
        for fit, one in zip(fits, settings, strict=True):
            params = {key: one[key] for key in space}
            study.add_trial(
                optuna.create_trial(params=params, distributions=space, value=fit.validation)
            )
        with warnings.catch_warnings(action="ignore"):
            evaluator = optuna.importance.FanovaImportanceEvaluator(seed=0)
            shares = optuna.importance.get_param_importances(study, evaluator=evaluator)
    note = (
        f"Each setting's share, in percent, of the variance in validation bits per byte (fANOVA on "
        f"{len(fits)} fits). With few fits this is a rough guide."
    )
    rows: Any = [[key, 100 * float(share)] for key, share in shares.items()]
    return Table(
        "importance", "Parameter importance", note, ["setting", "share"], rows, bars=["share"]
    )


def _settings(fit: Fit) -> dict[str, Any]:
    parts = ((part, inner) for part, inner in fit.recipe if isinstance(inner, BaseModel))
    flat = {f"{part}.{key}": value for part, inner in parts for key, value in inner}
    return {key: v if isinstance(v, float) else str(v) for key, v in flat.items()} | {
        "seed": str(fit.recipe.seed)
    }


def _distribution(seen: list[Any]) -> BaseDistribution:
    if all(isinstance(value, float) for value in seen):
        return FloatDistribution(min(seen), max(seen), log=min(seen) > 0)
    return CategoricalDistribution(seen)
