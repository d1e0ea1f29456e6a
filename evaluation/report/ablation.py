"""Every row against the first, with what a reply costs, and whether its overlap can be trusted."""

import math
from statistics import fmean

from evaluation.judge import Scores
from evaluation.names import FIGURES
from evaluation.report.study import MEASURES, Study
from evaluation.report.table import Cell, Table

_CONDITIONS = (
    "Overlap is easy to game, so it counts only if length is within 30% of the real replies', "
    "code-mixing within 20%, distinct-2 at least 55 or 70% of theirs, the copy rate at most "
    "twice theirs, and BERTScore no worse than the first row's. Only the metrics "
    "that were asked for are checked."
)


def failed_conditions(scores: Scores, real: Scores, plain: Scores) -> list[str]:
    holds = {
        "length": lambda: abs(scores["length"] - real["length"]) <= 0.3 * real["length"],
        "cmi": lambda: abs(scores["cmi"] - real["cmi"]) <= 0.2 * real["cmi"],
        "distinct2": lambda: scores["distinct2"] >= min(55, 0.7 * real["distinct2"]),
        "copy_rate": lambda: scores["copy_rate"] <= 2 * real["copy_rate"],
        "bertscore": lambda: scores["bertscore"] >= plain["bertscore"],
    }
    return [FIGURES[key] for key, check in holds.items() if key in scores and not check()]


def table(study: Study) -> Table:
    first, judge, rows = study.rows[0], study.judge, []
    for row in study.rows:
        text, named = row.mean("text"), row.mean("named")
        scores = text | {"named_rouge1": named.get("rouge1", math.nan)}
        cells: list[Cell] = [row.title, len(row.fits)]
        for measure in MEASURES:
            gain = None if row is first else study.between(row, first, measure, len(study.rows) - 1)
            figures = (scores.get(measure, math.nan), *(gain[:2] if gain else [math.nan] * 2))
            cells += [figure if math.isfinite(figure) else None for figure in figures]
        times = [r.milliseconds for r in row.results.values() if r.milliseconds]
        real = judge.real_style(row.recipe.context.turns)
        failed = failed_conditions(text, real, first.mean("text"))
        rows.append([*cells, fmean(times) if times else None, ", ".join(failed) or "none"])
    figures_header = [f"{name}{part}" for name in MEASURES.values() for part in ("", " Δ", " ±")]
    header = ["row", "seeds", *figures_header, "ms a reply", "conditions failed"]
    note = (
        "Each Δ is against the first row, with the margin of a paired 95% interval; those of a "
        f"column hold together. The time is that of writing all replies in batches. {_CONDITIONS}"
    )
    decimals = dict.fromkeys(figures_header[:3], 3) | {"ms a reply": 1}
    return Table("ablation", "Against the first row", note, header, rows, decimals)
