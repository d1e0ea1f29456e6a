"""What the report on classifiers contains."""

from collections.abc import Sequence
from itertools import zip_longest
from pathlib import Path
from typing import Any, NamedTuple, Self

import numpy as np

from corpora.labelled.passages import Labelled
from evaluation.classify import bootstrap
from evaluation.classify.predictions import Predictions
from evaluation.classify.telling import telling_ngrams
from evaluation.report.page import Page
from evaluation.report.table import Cell, Table
from models.classify.card import ClassifierCard
from models.classify.classifier import arrays_file, load_arrays
from models.classify.crossval import HeldOut
from models.classify.linear import Linear

_NOTE = (
    "Figures are in percent, on the test folds, with 95% intervals from drawing authors or scenes "
    "again. Rows are in the order of their loss on validation data."
)


class Row(NamedTuple):
    name: str
    validation_loss: float
    bundle: Path
    card: ClassifierCard
    predictions: Predictions
    scores: dict[str, Any]

    @classmethod
    def of(cls, name: str, validation_loss: float, bundle: Path, corpus: Labelled) -> Self:
        card = ClassifierCard.load(bundle)
        predictions = Predictions.of(corpus, card.recipe.protocol, HeldOut.load(bundle))
        return cls(name, validation_loss, bundle, card, predictions, predictions.all_scores())


def summarise(rows: Sequence[Row]) -> dict[str, Any]:
    rows = _ranked(rows)
    scores = {row.name: {"protocol": row.card.protocol, **row.scores} for row in rows}
    return {"task": "classify", "verdict": _headline(rows), "rows": scores}


def write(rows: Sequence[Row], title: str, folder: Path, quotes: bool) -> Path:
    """`quotes` lets the report show n-grams of the data."""
    rows = _ranked(rows)
    corpus = rows[0].predictions.corpus
    tables = [
        _overall("texts", "Each text", [(row, row.scores) for row in rows]),
        _overall("authors", "Each author", [(row, row.scores["per_author"]) for row in rows]),
        _labels(rows),
        _lengths(rows),
        _agreement(rows),
        *(_ngrams(rows) if quotes else ()),
    ]
    scope = f"{len(corpus.passages)} texts of {corpus.name}"
    findings = [("Protocol:", f"{rows[0].card.protocol}.")]
    return Page(title, scope, _headline(rows), findings, _NOTE, tables).write(folder)


def _ranked(rows: Sequence[Row]) -> list[Row]:
    """A loss under a leak or shuffled labels says nothing of a model, so such rows come last."""
    return sorted(rows, key=lambda r: (not r.card.recipe.protocol.is_fair, r.validation_loss))


def _headline(rows: Sequence[Row]) -> str:
    best = rows[0]
    beats = best.scores["accuracy_interval"][0] > best.scores["majority"]
    chosen = f"{best.name} is best on validation data. " * (len(rows) > 1)
    control = f" The protocol is {best.card.protocol}." * (not best.card.recipe.protocol.is_fair)
    return (
        f"{chosen}The accuracy, {_shown(best.scores, 'accuracy')}, "
        f"is {'' if beats else 'not clearly '}above the {best.scores['majority']:.1f} "
        f"of always giving the commonest answer.{control}"
    )


def _overall(name: str, title: str, scored: list[tuple[Row, dict[str, Any] | None]]) -> Table:
    header = ["row", "protocol", "validation loss", "accuracy", "calibration error", "log loss"]
    lines: list[list[Cell]] = [
        [
            *(row.name, row.card.protocol, row.validation_loss),
            *(_shown(scores, "accuracy"), _shown(scores, "calibration_error"), scores["log_loss"]),
        ]
        for row, scores in scored
        if scores
    ]
    note = "Calibration error is the mean distance between confidence and accuracy."
    return Table(name, title, note, header, lines, {"validation loss": 4, "log loss": 4})


def _labels(rows: Sequence[Row]) -> Table:
    labels, exclusive = rows[0].card.attribute
    figures = {"f1": "F1"} if exclusive else {"accuracy": "accuracy", "f1": "F1"}
    lines = [
        [row.name, name, *(_shown(row.scores["labels"][label], key) for label in labels)]
        for key, name in figures.items()
        for row in rows
    ]
    return Table("labels", "Each label", "", ["row", "figure", *labels], lines)


def _lengths(rows: Sequence[Row]) -> Table:
    bands = ["{}-{} words".format(*band["words"]) for band in rows[0].scores["by_length"]]
    lines = [
        [row.name, *(_shown(band, "accuracy") for band in row.scores["by_length"])]
        for row in rows
        if _comparable(rows[0], row)
    ]
    return Table("lengths", "Accuracy by length", "", ["row", *bands], lines)


def _agreement(rows: Sequence[Row]) -> Table:
    best, lines = rows[0].predictions, list[list[Cell]]()
    ours, words = best.correct, np.broadcast_to(best.words[:, None], best.correct.shape)
    for row in (row for row in rows[1:] if _comparable(rows[0], row)):
        theirs = row.predictions.correct
        cases = [ours & theirs, ours & ~theirs, ~ours & theirs, ~ours & ~theirs]
        gain, (low, high) = bootstrap.percent((1 * ours - theirs).mean(1), np.ones(1), best.groups)
        lengths = [words[case].mean() if case.any() else None for case in (cases[0], cases[3])]
        shares = [100 * case.mean() for case in cases]
        lines.append([row.name, *shares, f"{gain:+.1f} ({low:+.1f} to {high:+.1f})", *lengths])
    header = ["other row", "both right", "only the best", "only the other", "neither"]
    header += ["the best's lead", "words if both", "words if neither"]
    note = "The lead is paired, and not corrected for the number of rows."
    return Table("agreement", f"Where others agree with {rows[0].name}", note, header, lines)


def _ngrams(rows: Sequence[Row]) -> list[Table]:
    if not (row := next((r for r in rows if arrays_file(r.bundle, "words").exists()), None)):
        return []
    model = Linear(**load_arrays(row.bundle, "words"))
    found = telling_ngrams(model, row.card.recipe, row.predictions.corpus)
    note = f"By their weight in {row.name}, fitted on all the data."
    lines = list(zip_longest(*found.values()))
    return [Table("ngrams", "The most telling n-grams", note, list(found), lines)]


def _comparable(one: Row, other: Row) -> bool:
    return one.card.recipe.protocol == other.card.recipe.protocol


def _shown(scores: dict[str, Any], key: str) -> str:
    low, high = scores[f"{key}_interval"]
    return f"{scores[key]:.1f} ({low:.1f} to {high:.1f})"
