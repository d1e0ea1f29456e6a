"""A sweep: a recipe, what to vary in it, and what to run it on."""

import math
from abc import abstractmethod
from collections.abc import Iterator, Mapping
from typing import Any, ClassVar, Self

from pydantic import Field, PositiveFloat, PositiveInt, model_validator

from corpora.errors import Pa3Error, suggest
from corpora.settings import Settings
from models.checking import validate
from models.classify.recipe import ClassifyRecipe
from models.recipe import AnyRecipe, Name, Recipe, Seed
from orchestrator.dotted import flatten, merge

Value = bool | int | float | str | None
Changes = dict[str, Any]

MAX_TRIALS = 10_000


class Dimension(Settings):
    """One searched setting. Give exactly one of `choice`, `uniform`, `log` and `integer`."""

    choice: list[Value] | None = Field(None, min_length=1)
    uniform: tuple[float, float] | None = None
    log: tuple[PositiveFloat, PositiveFloat] | None = None
    integer: tuple[int, int] | None = None
    when: dict[str, list[Value]] = {}
    """Search this only in trials where other settings have one of these values."""

    @model_validator(mode="after")
    def _one_range(self) -> Self:
        ranges = [bounds for bounds in (self.uniform, self.log, self.integer) if bounds]
        if len(ranges) + bool(self.choice) != 1:
            raise ValueError("give exactly one of choice, uniform, log and integer")
        if ranges and ranges[0][0] > ranges[0][1]:
            raise ValueError("the lower bound comes first")
        return self

    @property
    def extremes(self) -> list[Value]:
        return list(self.choice or self.uniform or self.log or self.integer or ())

    @property
    def probes(self) -> list[Value]:
        """The extremes, and a value just inside a range."""
        if self.integer:
            return [*self.integer, min(self.integer[0] + 1, self.integer[1])]
        if bounds := self.uniform or self.log:
            return [*bounds, bounds[0] + (bounds[1] - bounds[0]) / math.pi]
        return self.extremes

    def holds(self, value: Any) -> bool:
        if self.choice:
            return value in self.choice
        low, high = self.uniform or self.log or self.integer or (0, 0)
        return isinstance(value, int | float) and low <= value <= high


class Asha(Settings):
    grace_epochs: PositiveFloat = 2
    reduction: float = Field(2, gt=1)
    """At each rung, one trial in this many goes on."""


class Search(Settings):
    trials: int = Field(8, ge=1, le=MAX_TRIALS)
    space: dict[str, Dimension]
    first: list[dict[str, Value]] = []
    """Values for the first trials, so that no rival is left out by chance."""
    asha: Asha | None = Asha()


class Grid(Settings):
    rows: dict[Name, Changes] = Field(min_length=1)
    seeds: list[Seed] = Field([0, 1, 2], min_length=1)

    @model_validator(mode="after")
    def _distinct_seeds(self) -> Self:
        if len(set(self.seeds)) < len(self.seeds):
            raise ValueError("a seed is repeated")
        return self


class Resources(Settings):
    workers: PositiveInt = 1
    """For each trial."""
    cpus: PositiveFloat | None = None
    """For each worker; by default the cluster's CPUs are shared out."""
    gpus: float | None = Field(None, ge=0)
    """For each worker, possibly a fraction; by default 1 if the cluster has any."""
    concurrent: PositiveInt | None = None
    """The most trials at once; by default as many as fit."""

    @model_validator(mode="after")
    def _whole_above_one(self) -> Self:
        for name, amount in (("cpus", self.cpus), ("gpus", self.gpus)):
            if amount and amount > 1 and not amount.is_integer():
                raise ValueError(f"{name} above 1 must be a whole number")
        return self


class AnySweep(AnyRecipe):
    shared: ClassVar[tuple[str, ...]]
    """The settings on which trials are compared, and which therefore cannot vary."""

    search: Search | None = None
    grid: Grid | None = None
    resources: Resources = Resources()
    share_text: bool = False
    """Send sample replies from your own data to a remote MLflow server."""

    @property
    def trial_count(self) -> int:
        if self.grid:
            return len(self.grid.rows) * len(self.grid.seeds)
        return self.search.trials if self.search else 1

    def settings(self, changes: Mapping[str, Any]) -> dict[str, Any]:
        own = {"search", "grid", "resources", "share_text", "minutes"}
        return merge(self.model_dump(exclude=own), changes)

    @abstractmethod
    def recipe(self, changes: Mapping[str, Any]) -> Any:
        """The recipe of this sweep's task."""

    def variants(self) -> Iterator[Any]:
        """Each grid row, and each searched setting at a few values."""
        yield self.recipe({})
        for row in self.grid.rows.values() if self.grid else ():
            yield self.recipe(row)
        for key, dimension in self.search.space.items() if self.search else ():
            for value in dimension.probes:
                yield self.recipe({key: value})
            for other, values in dimension.when.items():
                yield from (self.recipe({other: value}) for value in values)

    @model_validator(mode="after")
    def _every_trial_is_a_recipe(self) -> Self:
        if self.search and self.grid:
            raise ValueError("give `search` or `grid`, not both")
        try:
            recipes = list(self.variants())
        except Pa3Error as error:
            raise ValueError(f"in the {'grid' if self.grid else 'search space'}, {error}") from None
        for key in self.shared:
            if any(getattr(recipe, key) != getattr(self, key) for recipe in recipes):
                raise ValueError(f"trials are compared on one data set, so `{key}` cannot vary")
        if self.search:
            _check_search(self.search)
        elif self.grid and any("seed" in flatten(row) for row in self.grid.rows.values()):
            raise ValueError("a grid's seeds belong in grid.seeds, not in its rows")
        return self


class Sweep(AnySweep, Recipe):
    shared = ("data", "prepare", "start")

    minutes: PositiveFloat | None = None
    """Choose the model, the epochs and the messages so that a fit takes about this at most."""

    def recipe(self, changes: Mapping[str, Any]) -> Recipe:
        return validate(Recipe, self.settings(changes))


class ClassifySweep(AnySweep, ClassifyRecipe):
    shared = ("data", "unit", "protocol")

    def recipe(self, changes: Mapping[str, Any]) -> ClassifyRecipe:
        return validate(ClassifyRecipe, self.settings(changes))


def parse(fields: Mapping[str, Any]) -> Sweep | ClassifySweep:
    match task := fields.get("task", "respond"):
        case "respond":
            return validate(Sweep, fields)
        case "classify":
            return validate(ClassifySweep, fields)
    raise Pa3Error(f"task: {task!r} is unknown; {suggest(str(task), ['respond', 'classify'])}")


def _check_search(search: Search) -> None:
    keys = list(search.space)
    for index, (key, dimension) in enumerate(search.space.items()):
        if later := set(dimension.when) & set(keys[index:]):
            raise ValueError(f"search.space: {later.pop()} must come before {key}, which needs it")
    for values in search.first:
        for key, value in values.items():
            if key not in search.space or not search.space[key].holds(value):
                raise ValueError(f"search.first: {key}={value} is not in the search space")
