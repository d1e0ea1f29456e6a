"""Fits grouped into rows over seeds, and the paired differences between rows."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field
from itertools import chain
from statistics import fmean
from typing import Literal

import numpy as np

from evaluation.judge import Judge, Scores, named_lines
from evaluation.names import FIGURES
from evaluation.report.fits import Fit, Results
from evaluation.rouge import rouge1_each
from evaluation.significance import Difference, clusters, paired
from models.recipe import CONTROLS, Recipe

Measure = Literal["bits_per_byte", "rouge1", "named_rouge1"]
MEASURES: dict[Measure, str] = {
    "bits_per_byte": FIGURES["bits_per_byte"],
    "rouge1": FIGURES["rouge1"],
    "named_rouge1": f"named {FIGURES['rouge1']}",
}
PLAIN, SWAPPED = "none", "swapped"
RIVALS = (PLAIN, *CONTROLS, SWAPPED)


@dataclass(eq=False)
class Row:
    name: str
    recipe: Recipe
    fits: dict[int, Fit] = field(default_factory=dict)
    """By seed, as are the results."""
    results: dict[int, Results] = field(default_factory=dict)

    @property
    def first(self) -> Results:
        return self.results[min(self.results)]

    @property
    def validation(self) -> float:
        return fmean(fit.validation for fit in self.fits.values())

    @property
    def title(self) -> str:
        return self.name if self.recipe.role == "model" else f"{self.name} ({self.recipe.role})"

    def mean(self, part: Literal["text", "named", "gates"]) -> Scores:
        each = [getattr(results, part) for results in self.results.values()]
        return {key: fmean(scores[key] for scores in each) for key in each[0]}


class Study:
    def __init__(self, fits: Sequence[Fit], judge: Judge, watch: Callable[[Fit], None]) -> None:
        """A row with the preset `best` is also shown with `fast`, but is tested only once."""
        twins = [(f.hurried, f) if f.recipe.decoding.preset == "best" else (f,) for f in fits]
        self.judge, self.rows = judge, _rows(chain.from_iterable(twins))
        for row in self.rows:
            for seed, fit in row.fits.items():
                watch(fit)
                row.results[seed] = fit.results(judge)
        asked = [fit.recipe for fit in fits]
        traited = [row for row in self.rows if row.recipe.uses_trait and row.recipe in asked]
        self.tested = [row for row in traited if row.recipe.role != "control"]
        self.controls = [row for row in traited if row not in self.tested]
        self.on_papers_data = judge.corpus.public and judge.corpus.name == "masac"
        self._clusters = clusters(judge.examples)

    def rival(self, row: Row, kind: str) -> Row | None:
        """This row without its trait, or as a control. Of several, the best replicated."""
        if kind == SWAPPED:
            return row if any(results.swapped_bits for results in row.results.values()) else None

        def matches(other: Recipe) -> bool:
            if _budget(other) != _budget(row.recipe):
                return False
            if kind == PLAIN:
                return not other.uses_trait
            return other.fusion == row.recipe.fusion and other.personality.source == kind

        found = [o for o in self.rows if matches(o.recipe) and o.fits.keys() & row.fits.keys()]

        def fitness(other: Row) -> tuple[float, ...]:
            alike = other.recipe.decoding.preset == row.recipe.decoding.preset
            return len(other.fits.keys() & row.fits), -other.validation, alike

        return max(found, key=fitness, default=None)

    def difference(self, row: Row, kind: str, measure: Measure) -> Difference | None:
        """The row minus its rival, corrected for all rows of its role that have such a rival."""
        if (rival := self.rival(row, kind)) is None or (kind, measure) == (SWAPPED, "named_rouge1"):
            return None
        peers = self.tested if row in self.tested else self.controls
        family = sum(self.rival(other, kind) is not None for other in peers)
        return self.between(row, rival, measure, max(1, family))

    def between(
        self, row: Row, rival: Row, measure: Measure, comparisons: int
    ) -> Difference | None:
        """Over the seeds that they share. Against itself, a row gets a wrong trait."""
        pairs = [
            (self._each(ours, measure, False), self._each(rival.results[s], measure, rival is row))
            for s, ours in row.results.items()
            if s in rival.results
        ]
        differences = [np.subtract(ours, theirs) for ours, theirs in pairs if theirs]
        weights = row.first.sizes if measure == "bits_per_byte" else [1] * len(self._clusters)
        return paired(differences, weights, self._clusters, comparisons) if differences else None

    def _each(self, results: Results, measure: Measure, swapped: bool) -> list[float]:
        if measure == "bits_per_byte":
            return results.swapped_bits if swapped else results.bits
        if measure == "named_rouge1":
            real = named_lines(self.judge.speakers, self.judge.references)
            return rouge1_each(named_lines(*results.named_lines), real)
        replies = results.swapped_replies if swapped else results.replies
        return rouge1_each(replies, self.judge.references) if replies else []


def _budget(recipe: Recipe) -> object:
    """What rivals must share. Each may have its own learning rate."""
    optim = recipe.optim
    steps = (optim.epochs, optim.max_steps, optim.batch_size * optim.accumulate)
    reading = recipe.context, recipe.recall, recipe.names
    return recipe.backbone, reading, recipe.start, steps


def _rows(fits: Iterable[Fit]) -> list[Row]:
    """Fits that differ only by seed make a row, even across sweeps."""
    rows: dict[str, Row] = {}
    for fit in fits:
        key = fit.recipe.model_dump_json(exclude={"name", "seed", "data"})
        if key not in rows:
            taken = any(row.name == fit.row for row in rows.values())
            rows[key] = Row(f"{fit.row} #{len(rows) + 1}" if taken else fit.row, fit.recipe)
        rows[key].fits[fit.recipe.seed] = fit
    return list(rows.values())
