"""Voice accuracy with intervals, and what it owes to the speakers' names."""

import math
from typing import Any

import numpy as np

from evaluation.report.study import Row, Study
from evaluation.report.table import Cell, Table
from evaluation.significance import clusters, paired


def summary(study: Study) -> dict[str, dict[str, Any]]:
    """For each row: its `accuracy`, and its `gain` over a row that is told no names."""
    if not (voice := study.judge.voice):
        return {}
    heard = {
        row: {seed: voice.hits(r.replies, study.judge.speakers) for seed, r in row.results.items()}
        for row in study.rows
    }
    control = next((row for row in study.rows if not row.recipe.context.names), None)
    groups = clusters(study.judge.examples)

    def estimate(name: str, hits: list[np.ndarray], comparisons: int) -> dict[str, Any]:
        mean, margin, *_ = paired(100 * np.array(hits), np.ones(len(groups)), groups, comparisons)
        bounds = [mean - margin, mean + margin] if math.isfinite(margin) else [None, None]
        return {name: mean, f"{name}_interval": bounds}

    def gain(row: Row) -> dict[str, Any]:
        theirs = heard[control] if control and row is not control else {}
        leads = [hits - theirs[seed] for seed, hits in heard[row].items() if seed in theirs]
        return estimate("gain", leads, len(study.rows) - 1) if leads else {}

    return {r.name: estimate("accuracy", [*heard[r].values()], 1) | gain(r) for r in study.rows}


def table(study: Study) -> Table:
    found = summary(study)
    keys = ["accuracy", *["gain"] * any("gain" in figures for figures in found.values())]
    header, rows = ["row"], [list[Cell]([name]) for name in found]
    for key in keys:
        header += [key, f"{key} from", f"{key} to"]
        for row, figures in zip(rows, found.values(), strict=True):
            row += [figures.get(key), *figures.get(f"{key}_interval", [None, None])]
    note = (
        "How often a classifier of real lines hears the intended speaker, in percent, with 95% "
        "intervals."
    )
    if "gain" in keys:
        note += " A gain is over the row that is told no names; those intervals hold together."
    return Table("voices", "Voice accuracy", note, header, rows)
