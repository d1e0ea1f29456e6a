"""The tables that compare rows."""

import math
from collections.abc import Iterable, Mapping

from evaluation.names import FIGURES
from evaluation.report import paper
from evaluation.report.study import MEASURES, PLAIN, RIVALS, SWAPPED, Measure, Study
from evaluation.report.table import Cell, Table
from evaluation.significance import LEVEL, POWER

Line = tuple[str, Cell, Mapping[str, float]]


def differences(study: Study, measure: Measure) -> Table:
    rows: list[list[Cell]] = []
    pairs = [(row, kind) for row in study.tested for kind in RIVALS]
    for row, kind in pairs + [(row, PLAIN) for row in study.controls]:
        if (rival := study.rival(row, kind)) and (found := study.difference(row, kind, measure)):
            mean, margin, detectable, seeds = found
            bounds = [mean - margin, mean + margin, detectable]
            against = "itself, with a wrong trait" if kind == SWAPPED else rival.title
            rows.append(
                [
                    row.title,
                    against,
                    seeds,
                    mean,
                    *(b if math.isfinite(b) else None for b in bounds),
                ]
            )
    figures = ["difference", "from", "to", "detectable"]
    lower = measure == "bits_per_byte"
    note = (
        f"{'Below' if lower else 'Above'} zero is better. The {1 - LEVEL:.0%} intervals are paired "
        "over seeds and dialogues, and hold together for all models, or all controls, that meet "
        "one kind of rival. A true difference as large as the last column shows about "
        f"{POWER:.0%} of the time; with few seeds that size is itself rough. With one seed, an "
        "interval leaves out the luck of training."
    )
    title, header = f"Differences in {MEASURES[measure]}", ["row", "against", "seeds", *figures]
    decimals = dict.fromkeys(figures, 4 if lower else 2)
    return Table(f"differences-{measure}", title, note, header, rows, decimals)


def text_only(study: Study) -> Table:
    judge = study.judge
    contexts = judge.corpus.examples(judge.split, study.rows[0].recipe.context.turns)
    lines: list[Line] = [(row.title, len(row.fits), row.mean("text")) for row in study.rows]
    lines += _floors(judge.text_floors(contexts))
    # A copy rate grows with the context that it is measured against.
    seen = list(dict.fromkeys(row.recipe.context.turns for row in study.rows))
    for turns in seen:
        name = "real replies" + f", after {turns} turns" * (len(seen) > 1)
        lines.append((name, None, judge.real_style(turns)))
    note = (
        "The speaker is given, and only the words are scored; means over seeds. A floor takes no "
        "model, so an overlap score below one is no evidence of a good reply."
    )
    return _scores("text-only", "Text only", note, lines)


def named(study: Study) -> Table:
    published = dict(paper.TABLE_3) if study.on_papers_data else {}
    lines: list[Line] = []
    for row in study.rows:
        lines.append((row.title, len(row.fits), row.mean("named")))
        if (key := paper.row_of(row.recipe)) in published:
            lines.append(_paper_line(key, published.pop(key), None))
    lines += _floors(study.judge.named_floors())
    lines += [_paper_line(key, figures, "not measured") for key, figures in published.items()]
    note = (
        "The model also predicts who speaks, and “Name: text” is scored. The floor names the "
        "speaker before last and says nothing."
    )
    if study.on_papers_data:
        note += " The paper's Table 3 probably scores names too. It does not name its scorers, "
        note += "and three of its rows have ROUGE-L above ROUGE-1, which one scorer cannot give."
    return _scores("named", "Named", note, lines)


def _paper_line(key: tuple[str, str], figures: Iterable[float], ours: Cell) -> Line:
    scores = dict(zip(paper.METRICS, map(float, figures), strict=True))
    return f"paper: {key[0]}, {key[1]}", ours, scores


def _floors(floors: Mapping[str, Mapping[str, float]]) -> list[Line]:
    return [(f"floor: {name.replace('_', ' ')}", None, scores) for name, scores in floors.items()]


def _scores(name: str, title: str, note: str, lines: list[Line]) -> Table:
    keys = [key for key in FIGURES if any(key in scores for _, _, scores in lines)]
    rows = [[label, seeds, *map(scores.get, keys)] for label, seeds, scores in lines]
    header = ["row", "seeds", *(FIGURES[key] for key in keys)]
    return Table(name, title, note, header, rows, {FIGURES["bits_per_byte"]: 4})
