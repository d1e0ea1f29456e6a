"""The tables that show what a model does with its traits."""

from collections import Counter
from collections.abc import Iterator, Sequence
from statistics import fmean

from evaluation.matching import best_matching, matched_accuracy
from evaluation.report import paper
from evaluation.report.study import PLAIN, Row, Study
from evaluation.report.table import Cell, Table
from evaluation.rouge import rouge1_each

_SPEAKERS_SHOWN = 5


def traits_by_speaker(study: Study) -> Iterator[Table]:
    for number, row in enumerate((r for r in study.tested if r.recipe.learns_trait), start=1):
        chosen, speakers = row.first.traits, study.judge.speakers
        labels = sorted(set(chosen))
        counts = Counter(zip(speakers, chosen, strict=True))
        rows: list[list[Cell]] = [
            [name, *(100 * counts[name, label] / speakers.count(name) for label in labels)]
            for name in _main_speakers(study)
        ]
        note = (
            f"The percentage of a speaker's replies under each label, with seed {min(row.fits)}. "
            "A latent label's name means nothing: any permutation fits as well."
        )
        header, title = ["speaker", *labels], f"Traits by speaker: {row.name}"
        table = Table(
            f"traits-{number}", title, note, header, rows, dict.fromkeys(header, 0), labels
        )
        yield (_beside_the_paper(table, chosen, speakers) if study.on_papers_data else table)


def _beside_the_paper(table: Table, chosen: Sequence[str], speakers: Sequence[str]) -> Table:
    leads = [(c, s) for c, s in zip(chosen, speakers, strict=True) if s in paper.TABLE_2]
    labels, names = zip(*leads, strict=True)
    annotated = [paper.TABLE_2[name][0] for name in names]
    (pairs, agreement), (_, by_name) = (best_matching(one, annotated) for one in (labels, names))
    matching = ", ".join(f"{ours} → {theirs}" for ours, theirs in pairs.items())
    table.note += (
        f" The best matching to the paper's Table 2 is {matching}. It agrees on {agreement:.0f}% "
        f"of the leads' replies. The speaker's name as the label would on {by_name:.0f}%, so "
        "agreement is no sign of personality."
    )
    table.header = [*table.header, "paper's trait", "paper's share"]
    table.rows = [[*row, *paper.TABLE_2.get(str(row[0]), (None, None))] for row in table.rows]
    return table


def recovery(study: Study) -> Table:
    known = [example.label for example in study.judge.examples]
    rows: list[list[Cell]] = []
    for row in (row for row in study.tested if row.recipe.learns_trait and any(known)):
        found = [matched_accuracy(results.traits, known) or 0.0 for results in row.results.values()]
        rows.append([row.name, fmean(found), min(found), max(found)])
    note = "Percent agreement with the corpus's own labels under the best matching, over seeds."
    return Table("recovery", "Labels recovered", note, ["row", "mean", "worst", "best"], rows)


def rouge_by_speaker(study: Study) -> Table:
    judge = study.judge

    def by_speaker(row: Row | None, swapped: bool) -> dict[str, float]:
        sets = [
            r.swapped_replies if swapped else r.replies
            for r in (row.results.values() if row else ())
        ]
        scores = [
            pair
            for replies in filter(None, sets)
            for pair in zip(judge.speakers, rouge1_each(replies, judge.references), strict=True)
        ]
        shown = _main_speakers(study) if scores else ()
        return {name: fmean(score for who, score in scores if who == name) for name in shown}

    rows: list[list[Cell]] = []
    for row in study.tested:
        columns = (
            by_speaker(row, False),
            by_speaker(row, True),
            by_speaker(study.rival(row, PLAIN), False),
        )
        rows += [
            [row.title, name, *(c.get(name) for c in columns)] for name in _main_speakers(study)
        ]
    note = (
        "Text only, over all seeds. The right trait is the one that the row predicts or is given. "
        "These figures have no intervals, and small gaps are noise."
    )
    bars = ["right trait", "wrong trait", "no trait"]
    return Table(
        "rouge-by-speaker", "ROUGE-1 by speaker", note, ["row", "speaker", *bars], rows, bars=bars
    )


def gates(study: Study) -> Table:
    rows: list[list[Cell]] = [
        [row.title, *row.mean("gates").values()] for row in study.rows if row.first.gates
    ]
    note = (
        "Each gate's mean opening towards the trait, over held-out tokens and seeds. An open gate "
        "does not show that the trait matters: a control's opens too."
    )
    bars = ["keys", "values"]
    return Table("gates", "Gate values", note, ["row", *bars], rows, bars=bars)


def _main_speakers(study: Study) -> list[str]:
    return [name for name, _ in Counter(study.judge.speakers).most_common(_SPEAKERS_SHOWN)]
