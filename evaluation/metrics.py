"""Overlap between replies and references. Every score runs from 0 to 100."""

from collections.abc import Callable, Iterable, Sequence
from typing import Protocol

from corpora.errors import Pa3Error, suggest
from evaluation.bertscore import MULTILINGUAL, ROBERTA, BertScore
from evaluation.bleu import Bleu, Chrf
from evaluation.rouge import Rouge


class Metric(Protocol):
    settings: str
    """Enough to compute the same figure elsewhere."""

    def __call__(
        self, hypotheses: Sequence[str], references: Sequence[str]
    ) -> dict[str, float]: ...


METRICS: dict[str, Callable[[], Metric]] = {
    "rouge": Rouge,
    "bleu": Bleu,
    "chrf": Chrf,
    "bertscore": lambda: BertScore(*MULTILINGUAL),
    "bertscore-roberta": lambda: BertScore(*ROBERTA),
}


def check_names(names: Iterable[str], known: Iterable[str]) -> None:
    for name in names:
        if name not in known:
            raise Pa3Error(f"unknown metric {name!r}; {suggest(name, known)}")


class Overlap:
    def __init__(self, names: Sequence[str]) -> None:
        check_names(names, METRICS)
        if {"bertscore", "bertscore-roberta"} <= set(names):
            raise Pa3Error("choose one of bertscore and bertscore-roberta")
        self.metrics = {name: METRICS[name]() for name in names}
        self.settings = {name: metric.settings for name, metric in self.metrics.items()}

    def __call__(self, hypotheses: Sequence[str], references: Sequence[str]) -> dict[str, float]:
        if len(hypotheses) != len(references):
            raise Pa3Error(
                f"there are {len(hypotheses)} hypotheses but {len(references)} references; "
                "the files must have the same number of lines"
            )
        if not references:
            raise Pa3Error("there is nothing to score: both files are empty")
        scores: dict[str, float] = {}
        for metric in self.metrics.values():
            scores |= metric(hypotheses, references)
        # Rounding takes off the noise that puts a perfect BLEU just above 100.
        return {key: round(value, 10) for key, value in scores.items()}
