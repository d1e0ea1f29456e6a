"""What the report on models that reply contains."""

import base64
from collections.abc import Sequence
from pathlib import Path
from random import Random

from evaluation.report import ablation, score_tables, trait_tables, voices
from evaluation.report.curves import learning_curves
from evaluation.report.fits import Fit
from evaluation.report.importance import importance
from evaluation.report.page import Page
from evaluation.report.study import Study
from evaluation.report.table import Cell, Table
from evaluation.report.verdict import Verdict

_REPLIES_SHOWN = 20


def write(
    study: Study, verdict: Verdict, fits: Sequence[Fit], title: str, folder: Path, replies: bool
) -> Path:
    """`fits` may be more than the study scored. `replies` lets the report quote the data."""
    tables = [
        score_tables.differences(study, "bits_per_byte"),
        *([ablation.table(study)] if len(study.rows) > 1 else []),
        score_tables.named(study),
        score_tables.differences(study, "named_rouge1"),
        score_tables.text_only(study),
        score_tables.differences(study, "rouge1"),
        voices.table(study),
        trait_tables.recovery(study),
        *trait_tables.traits_by_speaker(study),
        trait_tables.rouge_by_speaker(study),
        trait_tables.gates(study),
        importance(fits),
        *([_replies(study)] if replies else []),
        Table("scorers", "Scorers", "", ["metric", "settings"], list(study.judge.settings.items())),
    ]
    judge, corpus = study.judge, study.judge.corpus
    page = Page(
        title=title,
        scope=f"{len(judge.examples)} {judge.split} replies of {corpus.name}, "
        f"split {corpus.split_method}",
        headline=verdict.headline,
        findings=[(f"{row}: {outcome}.", reason) for row, outcome, reason in verdict.findings],
        note="Bits per byte is what the real replies cost a model, so lower is better.",
        tables=tables,
        curves=base64.b64encode(learning_curves(fits)).decode(),
    )
    return page.write(folder)


def _replies(study: Study) -> Table:
    examples = study.judge.examples
    rows: list[list[Cell]] = []
    for index in Random(0).sample(range(len(examples)), min(_REPLIES_SHOWN, len(examples))):
        example = examples[index]
        context = "\n".join(f"{turn.speaker}: {turn.text}" for turn in example.context[-2:])
        written = (row.first.replies[index] for row in study.rows)
        rows.append([context, example.speaker, example.reply, *written])
    note = "Drawn at random, from each row's first seed."
    header = ["context", "speaker", "real reply", *(row.title for row in study.rows)]
    return Table("replies", "Replies", note, header, rows)
