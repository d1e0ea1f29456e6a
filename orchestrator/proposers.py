"""What to try next: Optuna's choice, or the next cell of a table."""

from itertools import product
from typing import Any, Protocol

import optuna
from optuna.distributions import (
    BaseDistribution,
    CategoricalDistribution,
    FloatDistribution,
    IntDistribution,
)
from optuna.trial import TrialState

from orchestrator.dotted import flatten
from orchestrator.ledger import Trial
from orchestrator.spec import AnySweep, Dimension, Grid, Search


class Proposer(Protocol):
    def propose(self, number: int) -> Trial: ...

    def learn(self, trial: Trial) -> None:
        """Take in a trial that has ended."""


def proposer_for(sweep: AnySweep, earlier: list[Trial]) -> Proposer:
    if sweep.search:
        return OptunaProposer(sweep, sweep.search, earlier)
    return GridProposer(sweep.grid or Grid(rows={sweep.name: {}}, seeds=[sweep.seed]))


class GridProposer:
    def __init__(self, grid: Grid) -> None:
        # Seed by seed, so that a sweep cut short has tried every row.
        self.cells = list(product(grid.seeds, grid.rows.items()))

    def propose(self, number: int) -> Trial:
        seed, (row, changes) = self.cells[number - 1]
        name = f"{number:02} {row} seed={seed}"
        return Trial(number=number, name=name, row=row, changes=flatten(changes) | {"seed": seed})

    def learn(self, trial: Trial) -> None:
        """A table does not adapt."""


class OptunaProposer:
    def __init__(self, sweep: AnySweep, search: Search, earlier: list[Trial]) -> None:
        self.space = search.space
        self.fixed = flatten(sweep.settings({}))
        self.asked: dict[int, optuna.Trial] = {}
        optuna.logging.set_verbosity(optuna.logging.ERROR)
        sampler = optuna.samplers.TPESampler(
            # After a resume, the same seed would draw the first trials again.
            seed=(sweep.seed + 1_000_003 * len(earlier)) % 2**32,
            n_startup_trials=min(10, max(2, search.trials // 2)),
        )
        self.study = optuna.create_study(direction="minimize", sampler=sampler)
        for trial in earlier:
            if trial.status != "running":
                self.learn(trial)
        for values in search.first[len(earlier) :]:
            self.study.enqueue_trial(values)

    def propose(self, number: int) -> Trial:
        asked = self.asked[number] = self.study.ask()
        changes: dict[str, Any] = {}
        for key, dimension in self.space.items():
            current = self.fixed | changes
            if all(current.get(other) in values for other, values in dimension.when.items()):
                changes[key] = _suggest(asked, key, _distribution(dimension))
        return Trial(number=number, name=_name(number, changes), changes=changes)

    def learn(self, trial: Trial) -> None:
        state = TrialState.FAIL if trial.score is None else TrialState.COMPLETE
        if asked := self.asked.pop(trial.number, None):
            self.study.tell(asked, trial.score, state)
            return
        distributions = {key: _distribution(self.space[key]) for key in trial.changes}
        self.study.add_trial(
            optuna.create_trial(
                state=state, value=trial.score, params=trial.changes, distributions=distributions
            )
        )


def _distribution(dimension: Dimension) -> BaseDistribution:
    if dimension.integer:
        return IntDistribution(*dimension.integer)
    if bounds := dimension.uniform or dimension.log:
        return FloatDistribution(*bounds, log=bool(dimension.log))
    return CategoricalDistribution(dimension.extremes)


def _suggest(trial: optuna.Trial, key: str, distribution: Any) -> Any:
    if isinstance(distribution, CategoricalDistribution):
        return trial.suggest_categorical(key, distribution.choices)
    draw = trial.suggest_int if isinstance(distribution, IntDistribution) else trial.suggest_float
    return draw(key, distribution.low, distribution.high, log=distribution.log)


def _name(number: int, changes: dict[str, Any]) -> str:
    """Such as `03 pa3 lr=0.0021 gate=token`."""
    parts = [f"{number:02}"]
    for key, value in changes.items():
        label = key.removeprefix("optim.").removeprefix("fusion.")
        shown = f"{value:.2g}" if isinstance(value, float) else str(value)
        parts.append(shown if key == "fusion.kind" else f"{label}={shown}")
    return " ".join(parts)
